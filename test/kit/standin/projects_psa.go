package standin

import (
	"net/http"
	"regexp"
	"slices"
)

const psaResource = "podsecurityadmissionconfigurationtemplates.management.cattle.io"

var psaVersion = regexp.MustCompile(`^(|latest|v1\.(0|[1-9]\d*))$`)

func registerPSATemplates(w *world) {
	w.add("podSecurityAdmissionConfigurationTemplate", rules{admit: admitPSATemplate, admitDelete: admitPSATemplateDelete})
}

func admitPSATemplate(_ *call, _, next object) *reply {
	invalid := func(path, value, reason string) *reply {
		return deniedAs(http.StatusUnprocessableEntity, "BadRequest", psaResource, "%s: Invalid value: %q: %s", path, value, reason)
	}
	defaults := child(next, "configuration", "defaults")
	for _, mode := range []string{"enforce", "audit", "warn"} {
		if level := text(defaults, mode); !slices.Contains([]string{"", "privileged", "baseline", "restricted"}, level) {
			return invalid("defaults."+mode, level, "must be one of privileged, baseline, restricted")
		}
		if version := text(defaults, mode+"-version"); !psaVersion.MatchString(version) {
			return invalid("defaults."+mode+"-version", version, `must be "latest" or "v1.x"`)
		}
	}
	for name, form := range map[string]*regexp.Regexp{"usernames": nil, "runtimeClasses": dnsSubdomain, "namespaces": dnsLabel} {
		list := texts(next, "configuration", "exemptions", name)
		for i, item := range list {
			switch {
			case item == "" || form != nil && !form.MatchString(item):
				return invalid("exemptions."+name, item, "is not a valid name")
			case slices.Contains(list[:i], item):
				return invalid("exemptions."+name, item, "Duplicate value")
			}
		}
	}
	return nil
}

func admitPSATemplateDelete(c *call, r *record) *reply {
	if r.id == "rancher-privileged" || r.id == "rancher-restricted" {
		return deniedAs(http.StatusForbidden, "Forbidden", psaResource, "Cannot delete built-in template '%s'", r.id)
	}
	const field = "defaultPodSecurityAdmissionConfigurationTemplateName"
	for _, users := range []struct {
		kind string
		n    int
	}{{"management", len(c.find("", "cluster", field, r.id))}, {"provisioning", len(c.find("local", "v1:provisioning.cattle.io.cluster", "spec."+field, r.id))}} {
		if users.n == 1 {
			return denied(psaResource, "Cannot delete template '%s' as it is being used by a %s cluster", r.id, users.kind)
		} else if users.n > 1 {
			return denied(psaResource, "Cannot delete template '%s' as it is being used by %d %s clusters", r.id, users.n, users.kind)
		}
	}
	return nil
}
