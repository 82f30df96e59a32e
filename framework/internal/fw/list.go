package fw

import (
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework-validators/mapvalidator"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/list/schema"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-rancher2/internal/catalog"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/inventory"
)

// Lister is a list resource. It returns identities alone. The bridge adds each object's state, so a list works alike
// whichever half serves the resource.
type Lister struct {
	Resource
	// Type must have an entry in catalog.Identities.
	Type, Description string
	Filters           Filters
	// BuiltIn says what `include_builtin` adds, besides the objects that Helm or Fleet has deployed. It is empty for
	// a type with no built-in objects.
	BuiltIn   string
	Inventory inventory.Lister
}

// New returns a copy of the list resource. The provider lists this method as the constructor.
func (l Lister) New() list.ListResource { return &l }

// Metadata implements list.ListResource.
func (l *Lister) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = l.Type
}

// ListResourceConfigSchema implements list.ListResource.
func (l *Lister) ListResourceConfigSchema(
	_ context.Context, _ list.ListResourceSchemaRequest, resp *list.ListResourceSchemaResponse,
) {
	attributes := map[string]schema.Attribute{"labels": schema.MapAttribute{
		Description: labelsDescription, Optional: true, ElementType: types.StringType,
		Validators: []validator.Map{mapvalidator.NoNullValues()},
	}}
	more := "Also list the objects that Helm, Fleet, Flux or Argo CD has deployed"
	if l.BuiltIn != "" {
		more += ", and " + l.BuiltIn
	}
	attributes["include_builtin"] = schema.BoolAttribute{Description: more + ". Defaults to `false`.", Optional: true}
	for name, f := range l.Filters {
		attributes[name] = schema.StringAttribute{
			Description: f.Description, Required: f.Required, Optional: !f.Required, Validators: f.validators(),
		}
	}
	resp.Schema = schema.Schema{Description: l.Description + " Needs Terraform 1.14 or later.", Attributes: attributes}
}

func (l *Lister) identity() catalog.Identity {
	identity, _ := catalog.IdentityOf(l.Type)
	return identity
}

// RawV6Schemas gives an empty schema for the resource, since no result here carries one.
func (l *Lister) RawV6Schemas(_ context.Context, _ list.RawV6SchemaRequest, resp *list.RawV6SchemaResponse) {
	resp.ProtoV6Schema, resp.ProtoV6IdentitySchema = &tfprotov6.Schema{Block: &tfprotov6.SchemaBlock{}},
		l.identity().Schema()
}

// RawV5Schemas is RawV6Schemas for protocol 5.
func (l *Lister) RawV5Schemas(_ context.Context, _ list.RawV5SchemaRequest, resp *list.RawV5SchemaResponse) {
	resp.ProtoV5Schema, resp.ProtoV5IdentitySchema = &tfprotov5.Schema{Block: &tfprotov5.SchemaBlock{}},
		&tfprotov5.ResourceIdentitySchema{}
	for _, attribute := range l.identity().Schema().IdentityAttributes {
		resp.ProtoV5IdentitySchema.IdentityAttributes = append(resp.ProtoV5IdentitySchema.IdentityAttributes,
			(*tfprotov5.ResourceIdentitySchemaAttribute)(attribute))
	}
}

// List implements list.ListResource.
func (l *Lister) List(ctx context.Context, req list.ListRequest, stream *list.ListResultsStream) {
	var diags diag.Diagnostics
	var results []list.ListResult
	for _, entry := range l.entries(ctx, req, &diags) {
		value, whole := l.identity().Value(entry.ImportID)
		if !whole {
			diags.AddError("Cannot list "+l.Type,
				fmt.Sprintf("Rancher lists an object with the id %q, which lacks a part that the object's identity "+
					"needs. Narrow the list so that it leaves this object out.", entry.ImportID))
			break
		}
		result := req.NewListResult(ctx)
		result.DisplayName, result.Identity.Raw = entry.Name, value
		results = append(results, result)
	}
	switch {
	case len(results) > 0 && !diags.HasError():
		// Terraform stops at a result that is only a warning.
		results[0].Diagnostics = diags
	case len(diags) > 0:
		results = []list.ListResult{{Diagnostics: diags}}
	}
	stream.Results = slices.Values(results)
}

func (l *Lister) entries(
	ctx context.Context, req list.ListRequest, diags *diag.Diagnostics,
) (entries []inventory.Entry) {
	var builtIn types.Bool
	if !req.Config.Raw.IsNull() {
		diags.Append(req.Config.GetAttribute(ctx, path.Root("include_builtin"), &builtIn)...)
	}
	query := l.Filters.query(ctx, req.Config, diags)
	if diags.HasError() {
		return nil
	}
	Call(ctx, diags, "list", l.Type, func(ctx context.Context) (err error) {
		entries, err = l.Inventory(ctx, l.Clients, query)
		entries = slices.DeleteFunc(entries, func(entry inventory.Entry) bool {
			return entry.OwnedElsewhere() && !builtIn.ValueBool()
		})
		if req.Limit > 0 && int64(len(entries)) > req.Limit {
			shared.Warn(ctx, "The list is cut short",
				"There are %d objects of the type %s, and this block's limit is %d. "+
					"Set `limit` in the list block to get them all.", len(entries), l.Type, req.Limit)
			entries = entries[:req.Limit]
		}
		return err
	})
	return entries
}
