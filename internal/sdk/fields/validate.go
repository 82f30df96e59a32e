package fields

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/shared"
)

// Validate checks a configuration. Unknown values pass: Terraform validates again once it knows them.
func (o Object) Validate(config Values) diag.Diagnostics { return o.validate(config, nil) }

func (o Object) validate(config Values, parent cty.Path) diag.Diagnostics {
	var diags diag.Diagnostics
	for _, name := range o.Names() {
		f, value := o[name], config[name]
		if value == nil || value == (Unknown{}) {
			continue
		}
		path := parent.GetAttr(name)
		diags = append(diags, o.validateTwin(name, config, path)...)
		if f.spec.Kind == KindBlock {
			diags = append(diags, f.validateBlocks(name, blocks(value), path)...)
		} else if err := f.validate(value); err != nil {
			// A rule may quote the value.
			hiding := shared.WithSecrets(context.Background(), Object{name: f}.Secrets(config)...)
			diags = append(diags, diag.Diagnostic{
				Severity: diag.Error, AttributePath: path,
				Summary: "Invalid " + name, Detail: fmt.Sprintf("%s %s.", name, shared.Redact(hiding, err.Error())),
			})
		}
	}
	return diags
}

// AllRules returns every rule that the field's strings must pass.
func (f Field) AllRules() []check.Rule {
	if len(f.spec.OneOf) == 0 {
		return f.spec.Rules
	}
	return append(slices.Clone(f.spec.Rules), check.OneOf(f.spec.OneOf))
}

func (f Field) validate(value any) error {
	if n, isInt := value.(int); isInt && f.spec.Range != nil {
		return check.Between(n, f.spec.Range[0], f.spec.Range[1])
	}
	entries := shared.AsObject(value)
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if err := f.validate(entries[key]); err != nil {
			return fmt.Errorf("at key %q %w", key, err)
		}
	}
	for i, item := range shared.AsList(value) {
		if err := f.validate(item); err != nil {
			return fmt.Errorf("at index %d %w", i, err)
		}
	}
	if s, isText := value.(string); isText {
		return check.All(s, f.AllRules()...)
	}
	return nil
}

func (f Field) validateBlocks(name string, all []Values, path cty.Path) diag.Diagnostics {
	var diags diag.Diagnostics
	if one := f.spec.Shape == ShapeFirst || f.spec.Shape == ShapeLast; one && len(all) > 1 && f.spec.MaxItems != 1 {
		which := map[Shape]string{ShapeFirst: "first", ShapeLast: "last"}[f.spec.Shape]
		diags = append(diags, diag.Diagnostic{
			Severity: diag.Warning, AttributePath: path,
			Summary: fmt.Sprintf("Only the %s %s block counts", which, name),
			Detail:  fmt.Sprintf("There are %d %s blocks, and Rancher holds one. The %s is sent and the others are ignored: merge them into one.", len(all), name, which),
		})
	}
	seen := map[string]bool{}
	for i, block := range all {
		at := path
		if !f.spec.Set {
			at = path.IndexInt(i)
		}
		if key, known := block[f.spec.Key].(string); known {
			if seen[key] {
				diags = append(diags, f.duplicate(name, key, at))
			}
			seen[key] = true
		}
		inner := f.spec.Fields.validate(block, at)
		for j := range inner {
			if f.spec.Set {
				// A path cannot lead into a set.
				inner[j].AttributePath = path
			}
		}
		diags = append(diags, inner...)
	}
	return diags
}

func (f Field) duplicate(name, key string, path cty.Path) diag.Diagnostic {
	d := diag.Diagnostic{
		Severity: diag.Error, AttributePath: path, Summary: "Duplicate " + name + " block",
		Detail: fmt.Sprintf("Two %s blocks have the %s %q, and Rancher holds one for each: merge them.", name, f.spec.Key, key),
	}
	if !f.spec.Once && f.spec.Shape == ShapeKeyed {
		d.Severity = diag.Warning
		d.Detail += " The last one counts."
	}
	return d
}
