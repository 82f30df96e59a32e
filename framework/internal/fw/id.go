package fw

import (
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
)

// ID declares `id`, which the SDK gave every resource.
func ID() schema.StringAttribute {
	return schema.StringAttribute{
		Description:   "Id of the object. Rancher or the provider sets it.",
		Computed:      true,
		PlanModifiers: []planmodifier.String{stringplanmodifier.UseStateForUnknown()},
	}
}
