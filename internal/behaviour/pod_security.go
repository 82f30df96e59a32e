package behaviour

import (
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/clusters"
)

// PodSecurityAdmissionConfigurationTemplate returns the behaviour of
// rancher2_pod_security_admission_configuration_template.
func PodSecurityAdmissionConfigurationTemplate() lifecycle.Behaviour {
	return lifecycle.Behaviour{
		Store: func(call *lifecycle.Call) shared.Store {
			return clusters.PodSecurityTemplates(call.Clients)
		},
		Import: &lifecycle.Import{Form: "<name>"},
		Lookup: byName(),
	}
}
