package standin

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"
)

var (
	reservedClusterName = regexp.MustCompile(`^(c-[a-z0-9]{5}|local|.)$`)
	semanticVersion     = regexp.MustCompile(`^v\d+\.\d+\.\d+`)
)

func admitProvisioning(c *call, old, next object) *reply {
	if refusal := c.admitCreator(provisioningResource, old, next); refusal != nil {
		return refusal
	}
	name, spec := text(next, "metadata", "name"), child(next, "spec")
	endpoint, rke, oldRKE := child(spec, "localClusterAuthEndpoint"), child(spec, "rkeConfig"), child(old, "spec", "rkeConfig")
	s3Credential := text(rke, "etcd", "s3", "cloudCredentialName")
	switch {
	case old == nil && (!dnsLabel.MatchString(name) || reservedClusterName.MatchString(name)):
		return deniedAs(http.StatusUnprocessableEntity, "Invalid", provisioningResource, "cluster name must be 63 characters or fewer, must not begin with a hyphen, cannot be \"local\" nor of the form \"c-xxxxx\"")
	case flag(endpoint, "enabled") && text(endpoint, "caCerts") != "" && text(endpoint, "fqdn") == "":
		return deniedAs(http.StatusUnprocessableEntity, "Invalid", provisioningResource, "CACerts defined but FQDN is not defined")
	case old != nil && rke != nil && oldRKE == nil:
		return denied(provisioningResource, "RKEConfig cannot be changed from null after cluster creation")
	case rke == nil && oldRKE != nil:
		return denied(provisioningResource, "RKEConfig cannot be made null after cluster creation")
	case s3Credential != "" && s3Credential != text(oldRKE, "etcd", "s3", "cloudCredentialName") && c.get("", "cloudCredential", s3Credential) == nil:
		return denied(provisioningResource, "etcd S3 cloud credential %q does not exist", s3Credential)
	}
	for _, directory := range []string{"k8sDistro", "provisioning", "systemAgent"} {
		title := map[string]string{"k8sDistro": "Distro", "provisioning": "Provisioning", "systemAgent": "System Agent"}[directory]
		switch value := text(rke, "dataDirectories", directory); {
		case directory == "systemAgent" && value != "" && value == agentDirectory(child(old, "spec")) && agentDirectory(spec) == "":
			// The move from the variable: provisioning.cattle.io/v1/cluster/validator.go.
		case old != nil && value != text(oldRKE, "dataDirectories", directory):
			return denied(provisioningResource, "%s data directory cannot be changed after cluster creation", title)
		case value != "" && !path.IsAbs(value):
			return denied(provisioningResource, "%s data directory must be an absolute path", title)
		case value != "" && path.Clean(value) != value:
			return denied(provisioningResource, "%s data directory is not clean", title)
		}
	}
	if refusal := c.admitScheduling(provisioningResource, child(old, "spec"), spec); refusal != nil || rke == nil {
		return refusal
	}
	for _, pool := range poolsOf(next) {
		for _, before := range poolsOf(old) {
			if before["name"] == pool["name"] && pool["dynamicSchemaSpec"] == nil && before["dynamicSchemaSpec"] != nil {
				pool["dynamicSchemaSpec"] = before["dynamicSchemaSpec"]
			}
		}
	}
	return c.admitPodSecurity(name, spec, rke)
}

func agentDirectory(spec object) string {
	for _, variable := range children(spec, "agentEnvVars") {
		if variable["name"] == "CATTLE_AGENT_VAR_DIR" {
			return text(variable, "value")
		}
	}
	return ""
}

// admitPodSecurity adds a template's argument and file on every write, and takes them away when there is no template.
func (c *call) admitPodSecurity(cluster string, spec, rke object) *reply {
	const key = "kube-apiserver-arg"
	version, secret := text(spec, "kubernetesVersion"), cluster+"-admission-configuration-psact"
	file := "/etc/rancher/rke2/config/rancher-psact.yaml"
	if strings.Contains(version, "k3s") {
		file = "/etc/rancher/k3s/config/rancher-psact.yaml"
	}
	own, args := "admission-control-config-file="+file, texts(rke, "machineGlobalConfig", key)
	single := text(rke, "machineGlobalConfig", key)
	if single != "" {
		args = []string{single}
	}
	files := slices.DeleteFunc(children(rke, "machineSelectorFiles"), func(entry object) bool {
		return slices.ContainsFunc(children(entry, "fileSources"), func(source object) bool { return text(source, "secret", "name") == secret })
	})
	name := text(spec, podSecurityTemplateKey)
	switch template := c.get("", "podSecurityAdmissionConfigurationTemplate", name); {
	case name == "" && !slices.Contains(args, own):
	case name == "":
		if args = slices.DeleteFunc(args, func(arg string) bool { return arg == own }); len(args) == 0 {
			delete(child(rke, "machineGlobalConfig"), key)
		} else {
			child(rke, "machineGlobalConfig")[key] = args
		}
	case template == nil:
		return denied(provisioningResource, "PodSecurityAdmissionConfigurationTemplate %q not found", name)
	case !semanticVersion.MatchString(version):
		return webhookFailed(provisioningResource, "%q is not a valid version", version)
	default:
		if !slices.Contains(args, own) {
			args = append([]string{own}, args...)
		}
		ensure(rke, "machineGlobalConfig")[key] = args
		hash := sha256.Sum256(fmt.Append(nil, template.obj["configuration"]))
		files = append(files, object{
			"machineLabelSelector": object{"matchLabels": object{"rke.cattle.io/control-plane-role": "true"}},
			"fileSources": []any{object{"secret": object{
				"name": secret, "items": []any{object{"key": "admission-config-psact", "path": file, "hash": base64.StdEncoding.EncodeToString(hash[:])}},
			}}},
		})
	}
	if delete(rke, "machineSelectorFiles"); len(files) > 0 {
		rke["machineSelectorFiles"] = files
	}
	return nil
}
