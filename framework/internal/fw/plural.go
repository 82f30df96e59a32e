package fw

import (
	"context"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/mapvalidator"
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-rancher2/shared/inventory"
)

// Plural is a data source that returns every object that matches its filters, each as a Row.
type Plural[Row any] struct {
	DataSource
	// Noun names both the type, after "rancher2_", and its list of rows.
	Noun, Description string
	Filters           Filters
	Inventory         inventory.Lister
	// Columns are the attributes of a Row. A schema cannot describe them one by one, so RowDescription explains them.
	Columns        map[string]attr.Type
	RowDescription string
	Row            func(inventory.Entry) Row
}

// Metadata implements datasource.DataSource.
func (p *Plural[Row]) Metadata(_ context.Context, _ datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = "rancher2_" + p.Noun
}

// Schema implements datasource.DataSource.
func (p *Plural[Row]) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	attributes := map[string]schema.Attribute{
		"labels": schema.MapAttribute{
			Description: labelsDescription, Optional: true, ElementType: types.StringType,
			Validators: []validator.Map{mapvalidator.NoNullValues()},
		},
		"ids": schema.ListAttribute{
			Description: "Ids of the objects, in the order of `" + p.Noun + "`.",
			Computed:    true,
			ElementType: types.StringType,
		},
		p.Noun: schema.ListAttribute{
			Description: strings.TrimSpace("The " + p.Noun + ", in the order of their names and then their ids. " +
				p.RowDescription),
			Computed: true, ElementType: types.ObjectType{AttrTypes: p.Columns},
		},
	}
	for name, f := range p.Filters {
		attributes[name] = schema.StringAttribute{
			Description: f.Description, Required: f.Required, Optional: !f.Required, Validators: f.validators(),
		}
	}
	resp.Schema = schema.Schema{Description: p.Description + " Finding none is no error.", Attributes: attributes}
}

// Read implements datasource.DataSource.
func (p *Plural[Row]) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	query := p.Filters.query(ctx, req.Config, &resp.Diagnostics)
	if resp.Diagnostics.HasError() {
		return
	}
	Call(ctx, &resp.Diagnostics, "look up", "rancher2_"+p.Noun, func(ctx context.Context) error {
		entries, err := p.Inventory(ctx, p.Clients, query)
		if err != nil {
			return err
		}
		ids, rows := make([]string, len(entries)), make([]Row, len(entries))
		for i, entry := range entries {
			ids[i], rows[i] = entry.String("id"), p.Row(entry)
		}
		resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("ids"), ids)...)
		resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root(p.Noun), rows)...)
		return nil
	})
}

// Common is embedded in every row.
type Common struct {
	ID          string            `tfsdk:"id"`
	Name        string            `tfsdk:"name"`
	BuiltIn     bool              `tfsdk:"builtin"`
	Labels      map[string]string `tfsdk:"labels"`
	Annotations map[string]string `tfsdk:"annotations"`
}

// CommonOf reads the common part of a v3 object's row.
func CommonOf(entry inventory.Entry) Common {
	return Common{
		entry.String("id"), entry.String("name"), entry.BuiltIn, entry.StringMap("labels"),
		entry.StringMap("annotations"),
	}
}

// Columns returns the columns of Common, and a string column for each of the names.
func Columns(texts ...string) map[string]attr.Type {
	keys := types.MapType{ElemType: types.StringType}
	columns := map[string]attr.Type{
		"id":          types.StringType,
		"name":        types.StringType,
		"builtin":     types.BoolType,
		"labels":      keys,
		"annotations": keys,
	}
	for _, name := range texts {
		columns[name] = types.StringType
	}
	return columns
}
