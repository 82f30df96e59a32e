package behaviour

import (
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/shared"
)

// PodSecurityAdmissionConfigurationTemplate is that of rancher2_pod_security_admission_configuration_template.
func PodSecurityAdmissionConfigurationTemplate() lifecycle.Behaviour {
	return lifecycle.Behaviour{
		Store: func(call *lifecycle.Call) shared.Store {
			return call.Clients.PodSecurityTemplates()
		},
		Import: &lifecycle.Import{Form: "<name>"},
		Lookup: byName(),
	}
}
