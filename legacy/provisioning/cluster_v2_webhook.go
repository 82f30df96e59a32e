package provisioning

import (
	"regexp"
	"slices"
	"strings"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/legacy/internal/fields"
	"terraform-provider-rancher2/shared/provisioning"
	"terraform-provider-rancher2/shared/wire"
)

// For a pod security template, Rancher's webhook adds an argument of the API server and a file on every write. Without
// a template the webhook removes both, so they never belong to the user. Existing states and configurations may hold
// them.

const apiServerArgs = "kube-apiserver-arg"

var podSecurityArg = regexp.MustCompile(
	`^admission-control-config-file=/etc/rancher/(rke2|k3s)/config/rancher-psact\.yaml$`)

// ownArgs returns the API server's arguments without the webhook's. The configuration may give one string for a list.
func ownArgs(config wire.Object) []string {
	args := config.Strings(apiServerArgs)
	if arg, single := config[apiServerArgs].(string); single {
		args = []string{arg}
	}
	return slices.DeleteFunc(args, podSecurityArg.MatchString)
}

func setArgs(config wire.Object, args []string) {
	delete(config, apiServerArgs)
	if len(args) > 0 {
		config.Set(apiServerArgs, args)
	}
}

func flagOf(arg string) string {
	flag, _, _ := strings.Cut(arg, "=")
	return flag
}

// byFlag sorts arguments by flag. The values of a repeated flag keep their order, which matters.
func byFlag(args []string) []string {
	return slices.SortedStableFunc(slices.Values(args), func(a, b string) int {
		return strings.Compare(flagOf(a), flagOf(b))
	})
}

func sameGlobalConfig(a, b string) bool {
	x, errX := check.ParseYAML(a)
	y, errY := check.ParseYAML(b)
	setArgs(x, byFlag(ownArgs(x)))
	setArgs(y, byFlag(ownArgs(y)))
	return errX == nil && errY == nil && wire.SameJSON(x, y)
}

// asOldWebhookWrites returns the arguments that Rancher up to 2.12.2 keeps: each flag's last value, and no flag without
// a value.
func asOldWebhookWrites(args []string) []string {
	var kept []string
	for _, arg := range args {
		if strings.Contains(arg, "=") {
			kept = append(slices.DeleteFunc(kept, func(earlier string) bool { return flagOf(earlier) == flagOf(arg) }),
				arg)
		}
	}
	return kept
}

// hideWebhookChanges removes the webhook's changes from Rancher's rkeConfig. knownConfig is the state's
// machine_global_config.
func hideWebhookChanges(rke wire.Object, knownConfig string) {
	if config := rke.Object("machineGlobalConfig"); config != nil {
		args := ownArgs(config)
		known, err := check.ParseYAML(knownConfig)
		if err == nil && slices.Equal(byFlag(args), byFlag(asOldWebhookWrites(ownArgs(known)))) {
			args = ownArgs(known)
		}
		setArgs(config, args)
	}
	if files := rke.Objects("machineSelectorFiles"); files != nil {
		rke.Set("machineSelectorFiles", slices.DeleteFunc(files, func(f wire.Object) bool {
			return provisioning.IsPodSecurityFile(f.String("fileSources.0.secret.name"))
		}))
	}
}

func sameOwnFiles(prior, planned mapping.Values) bool {
	const name = "machine_selector_files"
	own := func(values mapping.Values) mapping.Values {
		return mapping.Values{name: slices.DeleteFunc(slices.Clone(wire.AsList(values[name])), func(f any) bool {
			return provisioning.IsPodSecurityFile(wire.AsObject(f).String("file_sources.0.secret.0.name"))
		})}
	}
	return !fields.Object{name: selectorFiles()}.Mapping().Changed(name, own(prior), own(planned))
}
