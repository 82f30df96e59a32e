package framework

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	lookupschema "github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"

	"terraform-provider-rancher2/internal/lifecycle"
)

// describer is a type whose schema and model describe it to package mapping.
type describer[S any] interface {
	Describe(ctx context.Context, own S) (lifecycle.Type, diag.Diagnostics)
}

// Types returns the types of this half that are a schema and a model, including the ports. The other types are plain
// code.
func Types(ctx context.Context) (all lifecycle.Types, err error) {
	add := func(to *[]lifecycle.Type, t lifecycle.Type, diags diag.Diagnostics) {
		*to = append(*to, t)
		for _, d := range diags.Errors() {
			err = errors.Join(err, fmt.Errorf("%s: %s", d.Summary(), d.Detail()))
		}
	}
	for _, build := range resources() {
		if r, is := build().(describer[schema.Schema]); is {
			var own resource.SchemaResponse
			build().Schema(ctx, resource.SchemaRequest{}, &own)
			t, diags := r.Describe(ctx, own.Schema)
			add(&all.Resources, t, diags)
		}
	}
	for _, build := range dataSources() {
		if d, is := build().(describer[lookupschema.Schema]); is {
			var own datasource.SchemaResponse
			build().Schema(ctx, datasource.SchemaRequest{}, &own)
			t, diags := d.Describe(ctx, own.Schema)
			add(&all.DataSources, t, diags)
		}
	}
	return all, err
}
