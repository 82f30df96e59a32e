package clusters

import (
	"errors"
	"fmt"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/legacy/internal/clusterparts"
	"terraform-provider-rancher2/legacy/internal/fields"
	"terraform-provider-rancher2/shared/wire"
)

func eks() fields.Object {
	// A setting of an imported cluster that the configuration omits must not be cleared.
	leftAlone := func(name string) func(prior, planned mapping.Values) bool {
		return func(prior, planned mapping.Values) bool { return prior.Bool("imported") && planned[name] == nil }
	}
	return fields.Object{
		"cloud_credential_id": fields.String("Id of an Amazon cloud credential.").Required().Check(check.ID).
			Wire("amazonCredentialSecret"),
		"name": fields.String("Name in EKS. When omitted, it is the cluster's name.").Computed().
			CreateOnly().Wire("displayName"),
		"region": fields.String("Region of the cluster.").Default("us-west-2").CreateOnly(),
		"imported": fields.Bool("Whether the cluster already exists in EKS. " +
			"Then only what is configured is sent.").Default(false).CreateOnly(),
		"kubernetes_version": fields.String("Kubernetes version, such as `1.33`, of the cluster and all its " +
			"node groups.").Computed().OmitEmpty(),
		"ip_family": fields.String("IP version of pods and services: `ipv4` or `ipv6`.").Computed().
			CreateOnly().Since("2.14"),
		"kms_key": fields.String("KMS key that encrypts secrets.").CreateOnly().
			KeepWhen(leftAlone("kms_key")),
		"secrets_encryption": fields.Bool("Whether secrets are encrypted with `kms_key`. " +
			"When omitted, a new cluster gets false.").Computed().CreateOnly(),
		"logging_types": fields.List("Control plane logs to send to CloudWatch, such as `audit`.").Sorted().
			KeepWhen(leftAlone("logging_types")),
		"private_access": fields.Bool("Whether the API is reachable from within the VPC. " +
			"When omitted, the current value is kept, which starts as false.").Computed(),
		"public_access": fields.Bool("Whether the API is reachable from the internet. When omitted, the " +
			"current value is kept, which starts as false. This or `private_access` must be true.").Computed(),
		"public_access_sources": fields.List("Address ranges from which the API is reachable, with `public_access`.").
			Clearable().Sorted(),
		"security_groups": fields.List("Security groups of the control plane. When omitted, Rancher makes one.").
			Sorted().CreateOnly().KeepWhen(clusterparts.Omitted("security_groups")),
		"service_role": fields.String("IAM role of the control plane. When omitted, Rancher makes one.").
			CreateOnly().KeepWhen(clusterparts.Omitted("service_role")),
		"subnets": fields.List("Subnets of the cluster. When omitted, Rancher makes a VPC.").Sorted().
			CreateOnly().KeepWhen(clusterparts.Omitted("subnets")),
		"tags": fields.Map("Tags of the cluster.").KeepWhen(leftAlone("tags")),
		"node_groups": fields.Blocks("Managed node group, matched with Rancher's by name. "+
			"A new cluster needs one. An imported one keeps the groups that no block has named.",
			eksNodeGroup()).Clearable().MatchBy("name"),
	}
}

func eksNodeGroup() fields.Object {
	template := fields.Object{
		"id":      fields.String("Id of the template.").Required(),
		"name":    fields.String("Name of the template.").Required(),
		"version": fields.Int("Version of the template.").Required(),
	}
	return fields.Object{
		"name": fields.String("Name of the group.").Required().Wire("nodegroupName"),
		"arm": fields.Bool("Whether the nodes use the ARM image, for a Graviton `instance_type` " +
			"such as `t4g.medium`. EKS takes this only for a new group. " +
			"When omitted, the current value is kept, which starts as false.").Computed(),
		"desired_size": fields.Int("Number of nodes. It can be 0 only once the cluster exists.").Default(2),
		"min_size":     fields.Int("Fewest nodes.").Default(2),
		"max_size":     fields.Int("Most nodes.").Default(2),
		"disk_size":    fields.Int("Size of each node's disk, in GiB.").Default(20),
		"ec2_ssh_key":  fields.String("EC2 key pair for SSH."),
		"gpu":          fields.Bool("Whether the nodes use the GPU image.").Default(false),
		"image_id":     fields.String("AMI, in place of the one that EKS chooses."),
		"instance_type": fields.String("Instance type. Give an empty string for spot instances, or with a " +
			"launch template.").Default("t3.medium"),
		"labels":                 fields.Map("Kubernetes labels of the nodes."),
		"launch_template":        fields.Blocks("Launch template, in place of Rancher's own.", template).One(),
		"node_role":              fields.String("IAM role of the nodes. With none, Rancher makes one.").Default(""),
		"request_spot_instances": fields.Bool("Whether the nodes are spot instances.").Default(false),
		"spot_instance_types":    fields.List("Instance types for spot instances.").Sorted(),
		"resource_tags":          fields.Map("Tags of the instances."),
		"tags":                   fields.Map("Tags of the group."),
		"subnets": fields.List("Subnets of the nodes. When omitted, the current value is kept; a new " +
			"group uses the cluster's.").Computed().Sorted(),
		"user_data": fields.String("User data of the nodes.").Clearable(),
		"version":   fields.String("Kubernetes version of the group.").ReadOnly(),
	}
}

func encodeEKS(h hosted) error {
	if h.isNew() {
		clusterparts.Fill(h.config, wire.Object{"displayName": h.clusterName})
		if h.imported() {
			return nil
		}
		if err := checkFirstNodeGroups(h.config.Objects("nodeGroups")); err != nil {
			return err
		}
		clusterparts.Fill(h.config, wire.Object{
			"privateAccess": false, "publicAccess": false, "secretsEncryption": false, "serviceRole": "",
			"tags":         wire.Object{},
			"loggingTypes": []any{}, "publicAccessSources": []any{}, "securityGroups": []any{}, "subnets": []any{},
		})
	}
	following := h.newPools("node_groups", "nodeGroups", "nodegroupName")
	for _, group := range following {
		clusterparts.Fill(group, wire.Object{
			"ec2SshKey": "", "imageId": "", "nodeRole": "", "userData": "", "spotInstanceTypes": []any{},
			"subnets": []any{},
			"labels":  wire.Object{}, "resourceTags": wire.Object{}, "tags": wire.Object{},
		})
	}
	// Only a new kubernetes_version upgrades existing groups, since somebody may have held a group back on purpose.
	version := h.config.String("kubernetesVersion")
	if version != h.prior.String("kubernetes_version") {
		following = h.ownPools("node_groups", "nodeGroups", "nodegroupName")
	}
	for _, group := range following {
		if version != "" {
			group["version"] = version
		}
	}
	return nil
}

func checkFirstNodeGroups(groups []wire.Object) error {
	if len(groups) == 0 {
		return errors.New("a new EKS cluster needs a node_groups block: Rancher's agent must have a node to run on")
	}
	for _, group := range groups {
		if group.Int("desiredSize") == 0 {
			return fmt.Errorf("node group %q of a new EKS cluster has desired_size = 0: "+
				"give it a node, and scale it down once the cluster exists", group.String("nodegroupName"))
		}
	}
	return nil
}
