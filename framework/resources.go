package framework

import (
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-rancher2/framework/identity"
)

// resources lists this half's resources. `make port` adds to it.
func resources() []func() resource.Resource {
	return []func() resource.Resource{
		identity.NewServiceAccountToken,
	}
}
