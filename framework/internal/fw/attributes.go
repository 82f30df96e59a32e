package fw

import (
	"context"
	"reflect"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-rancher2/internal/mapping"
)

// Metadata is embedded in the model of a v3 object whose schema has WithMetadata.
type Metadata struct {
	ID          types.String `tfsdk:"id"`
	Labels      types.Map    `tfsdk:"labels" wire:",Metadata"`
	Annotations types.Map    `tfsdk:"annotations" wire:",Metadata"`
}

// KubernetesMetadata is Metadata for a v1 object.
type KubernetesMetadata struct {
	ID          types.String `tfsdk:"id"`
	Labels      types.Map    `tfsdk:"labels" wire:"metadata.labels,Metadata"`
	Annotations types.Map    `tfsdk:"annotations" wire:"metadata.annotations,Metadata"`
}

const idDescription = "Id of the object. Rancher or the provider sets it."

// WithID adds `id` to a resource's attributes.
func WithID(attributes map[string]schema.Attribute) map[string]schema.Attribute {
	attributes["id"] = schema.StringAttribute{Description: idDescription, Computed: true}
	return attributes
}

// WithMetadata adds `id`, `labels` and `annotations`. The state holds only the keys that the configuration has.
func WithMetadata(attributes map[string]schema.Attribute) map[string]schema.Attribute {
	for name, title := range map[string]string{"labels": "Labels", "annotations": "Annotations"} {
		attributes[name] = schema.MapAttribute{
			Description: title + " to give the object. Those that Rancher or anyone else adds are left alone, and " +
				"are not in the state. Unset by default.",
			ElementType: types.StringType, Optional: true,
		}
	}
	return WithID(attributes)
}

// WithPortedMetadata is WithMetadata for a port, whose state holds everybody's keys, as the incumbent's does.
func WithPortedMetadata(attributes map[string]schema.Attribute) map[string]schema.Attribute {
	for name, title := range map[string]string{"labels": "Labels", "annotations": "Annotations"} {
		attributes[name] = schema.MapAttribute{
			Description: mapping.Keys(title).FullDescription(),
			ElementType: types.StringType,
			Optional:    true,
			Computed:    true,
		}
	}
	return WithID(attributes)
}

// ObjectOf is the ElementType of a computed list whose elements have this model. Its own lists and maps hold strings.
func ObjectOf[M any]() attr.Type { return objectOf(reflect.TypeFor[M]()) }

func objectOf(model reflect.Type) attr.Type {
	members := map[string]attr.Type{}
	for name, member := range membersOf(model) {
		switch value := reflect.Zero(member.Type).Interface().(type) {
		case types.List:
			members[name] = types.ListType{ElemType: types.StringType}
		case types.Map:
			members[name] = types.MapType{ElemType: types.StringType}
		case types.Set:
			members[name] = types.SetType{ElemType: types.StringType}
		case attr.Value:
			members[name] = value.Type(context.Background())
		default:
			members[name] = types.ListType{ElemType: objectOf(member.Type.Elem())}
		}
	}
	return types.ObjectType{AttrTypes: members}
}
