package fw

import (
	"context"
	"fmt"
	"reflect"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"

	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared/wire"
)

// The framework runs a schema's plan modifiers before Stored.ModifyPlan, which makes the plan anew.
// This file carries what those modifiers chose over into the new plan.

// choice is a value that the framework planned for an attribute that has a plan modifier.
type choice struct {
	// path has indexes, as in "rules.0.verb".
	path  string
	value any
	// onlyInUpdate marks an unknown that the framework put there, as it does in every update, and no modifier asked
	// for.
	onlyInUpdate bool
}

func hasPlanModifier(fields mapping.Object) bool {
	for _, f := range fields {
		if f.HasPlanModifier || hasPlanModifier(f.Fields) {
			return true
		}
	}
	return false
}

// choices finds where the framework's plan, for an attribute with a modifier, is not simply what was proposed.
func (d described) choices(
	ctx context.Context, req resource.ModifyPlanRequest, prior, proposed, modified mapping.Raw,
) []choice {
	var found []choice
	var walk func(fields mapping.Object, dotted, at string, inModifiedBlock bool)
	walk = func(fields mapping.Object, dotted, at string, inModifiedBlock bool) {
		for name, f := range fields {
			path, hasModifier := at+name, f.HasPlanModifier || inModifiedBlock
			attribute := d.attributes[dotted+name]
			value := modified.Get(path)
			switch {
			case attribute != nil:
				if hasModifier && !reflect.DeepEqual(value, proposed.Get(path)) {
					marked := value == mapping.Unknown{} && prior != nil &&
						!modifiersWantUnknown(ctx, req, attribute, path)
					found = append(found, choice{path, value, marked})
				}
			case f.Set:
				// All that Terraform lets a modifier do to a set of blocks is to keep it as it was.
				if hasModifier && reflect.DeepEqual(value, prior.Get(path)) {
					found = append(found, choice{path: path, value: value})
				}
			default:
				for i := range wire.AsList(value) {
					walk(f.Fields, dotted+name+".", fmt.Sprint(path, ".", i, "."), hasModifier)
				}
			}
		}
	}
	walk(d.Fields, "", "", false)
	return found
}

// modifiersWantUnknown asks an attribute's modifiers again, as if nothing had changed, whether they make it unknown.
// The framework sees a change wherever the configuration's text differs from the state's, and then makes every computed
// attribute unknown before any modifier runs. Believing that would turn another spelling into an update in every plan.
func modifiersWantUnknown(ctx context.Context, req resource.ModifyPlanRequest, attribute any, dotted string) bool {
	at := attributePath(dotted)
	var configured, prior attr.Value
	if req.Config.GetAttribute(ctx, at, &configured).HasError() || req.State.GetAttribute(ctx, at, &prior).HasError() {
		return true
	}
	modifiers := reflect.Indirect(reflect.ValueOf(attribute)).FieldByName("PlanModifiers")
	// Each type has its own interface, request and response, which differ only in this word, such as "String".
	kind, withContext := modifiers.Type().Elem().Name(), reflect.ValueOf(ctx)
	plain := func(value attr.Value) any {
		return reflect.ValueOf(value).MethodByName("To" + kind + "Value").
			Call([]reflect.Value{withContext})[0].Interface()
	}
	planned := plain(prior)
	for _, modifier := range modifiers.Seq2() {
		method := modifier.MethodByName("PlanModify" + kind)
		request := newStruct(method.Type().In(1), map[string]any{
			"Path": at, "PathExpression": at.Expression(), "Private": req.Private,
			"Config": req.Config, "State": req.State, "Plan": tfsdk.Plan(req.State),
			"ConfigValue": plain(configured), "StateValue": plain(prior), "PlanValue": planned,
		})
		response := newStruct(method.Type().In(2).Elem(), map[string]any{"PlanValue": planned, "Private": req.Private})
		method.Call([]reflect.Value{withContext, request, response.Addr()})
		planned = response.FieldByName("PlanValue").Interface()
	}
	value, is := planned.(attr.Value)
	return is && value.IsUnknown()
}

func newStruct(of reflect.Type, members map[string]any) reflect.Value {
	made := reflect.New(of).Elem()
	for name, value := range members {
		made.FieldByName(name).Set(reflect.ValueOf(value))
	}
	return made
}

// withChoices returns a copy of a plan that has the modifiers' choices in it.
func (d described) withChoices(prior, plan mapping.Raw, chosen []choice) mapping.Raw {
	plan = plan.Clone()
	if len(chosen) == 0 {
		return plan
	}
	updates := false
	for _, c := range chosen {
		if !c.onlyInUpdate {
			c.putIn(plan)
			updates = updates || !reflect.DeepEqual(c.value, prior.Get(c.path))
		}
	}
	before, after := d.Fields.Values(prior), d.Fields.Values(plan)
	for name := range d.Fields {
		updates = updates || d.Fields.Changed(name, before, after)
	}
	for _, c := range chosen {
		if c.onlyInUpdate && updates {
			c.putIn(plan)
		}
	}
	return plan
}

// putIn sets the value, unless the plan lacks the block that holds it.
func (c choice) putIn(plan mapping.Raw) {
	holder, name := plan, c.path
	if dot := strings.LastIndexByte(c.path, '.'); dot >= 0 {
		holder, name = plan.Object(c.path[:dot]), c.path[dot+1:]
	}
	if holder != nil {
		holder[name] = c.value
	}
}
