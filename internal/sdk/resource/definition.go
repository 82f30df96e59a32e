// Package resource turns declarations into SDKv2 resources and data sources.
package resource

import (
	"context"
	"sync"
	"time"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-rancher2/internal/sdk/fields"
	"terraform-provider-rancher2/shared"
)

// Area is the types of one package of the SDK half.
type Area struct {
	Resources   []Definition
	DataSources []Lookup
}

// Step is one of a resource's operations, or a part of one.
type Step func(ctx context.Context, call *Call) error

// Definition declares a resource. Name, Description, Fields and Store are
// enough for plain CRUD.
type Definition struct {
	// Name is the type, such as "rancher2_user".
	Name        string
	Description string
	Deprecated  string
	Fields      fields.Object
	Timeouts    Timeouts
	// Store says where the object lives, given its attribute values.
	Store  func(clients *shared.Clients, values fields.Values) shared.Store
	Import *Import

	// Encode adjusts the request after the mapper has written it.
	Encode func(ctx context.Context, call *Call, object shared.Object) error
	// View adjusts Rancher's object before the mapper reads it.
	View func(call *Call, object shared.Object)
	// Decode adjusts the values after the mapper has read them, and may make
	// more requests. The values are stored even if it fails.
	Decode func(ctx context.Context, call *Call, object shared.Object, values fields.Values) error

	// Validate checks what spans several attributes. A value may be fields.Unknown.
	Validate func(config fields.Values) diag.Diagnostics
	// Unchanged names the attributes whose difference from the configuration is
	// no change, given what earlier calls put in Call.Notes. One in a single block is "<block>.0.<name>".
	Unchanged func(prior, config, notes fields.Values) []string
	// Plan changes a plan. It may use shared.Warn.
	Plan schema.CustomizeDiffFunc
	// PlanDestroy runs when a destroy or a replacement is planned, in order to warn. Any error but a Refusal is ignored.
	PlanDestroy Step

	// Create, Read, Update and Delete replace the plain operations. They can
	// call them, as Call.CreateObject and its siblings.
	Create, Read, Update, Delete Step

	// NeedsTolerance says how the resource relies on Terraform forgiving the SDK an inconsistent result. It blocks a port.
	NeedsTolerance string

	SchemaVersion int
	// Upgraders convert a stored state from the version that is their key to the next.
	Upgraders map[int]func(state fields.Values) error

	// served gives the fields as they are served. A run uses few of the types, so each is prepared on first use.
	served func() fields.Object
}

// Timeouts are the defaults of a `timeouts` block. Without any there is no block.
type Timeouts struct{ Create, Update, Delete time.Duration }

// Minutes gives all three operations the same default.
func Minutes(n time.Duration) Timeouts {
	return Timeouts{n * time.Minute, n * time.Minute, n * time.Minute}
}

// Import says how an import id names an object.
type Import struct {
	// Form is what an import id looks like, such as "<cluster_id>.<name>".
	Form string
	// Parse gives the state's id, and the attributes that Store needs to find
	// the object. Without it the import id is the state's id.
	Parse func(importID string) (id string, values fields.Values, ok bool)
}

// Management is the Store of a plain collection of the v3 API.
func Management(plural string) func(*shared.Clients, fields.Values) shared.Store {
	return func(clients *shared.Clients, _ fields.Values) shared.Store { return clients.Management(plural) }
}

func (def Definition) trimmedFields() fields.Object {
	return def.Fields.Trimmed(def.Store != nil && def.Store(shared.New(), nil).Merges())
}

// prepared is the definition as it is served. Every call from Terraform starts with it.
func (def Definition) prepared() Definition {
	if def.served != nil {
		def.Fields = def.served()
	}
	return def
}

func (def Definition) resource() *schema.Resource {
	// The deadline-free forms, since each wait has the whole of the timeout.
	r := &schema.Resource{
		Description: def.Description, DeprecationMessage: def.Deprecated,
		SchemaVersion:        def.SchemaVersion,
		CreateWithoutTimeout: def.operation(OpCreate, def.Create, (*Call).CreateObject),
		ReadWithoutTimeout:   def.operation(OpRead, def.Read, (*Call).ReadObject),
		DeleteWithoutTimeout: def.operation(OpDelete, def.Delete, (*Call).DeleteObject),

		ValidateRawResourceConfigFuncs: []schema.ValidateRawResourceConfigFunc{def.validate},
	}
	// The SDK copies the whole schema in each plan that has this.
	if def.customizesDiff() {
		r.CustomizeDiff = def.customizeDiff
	}
	if def.updatable() {
		r.UpdateWithoutTimeout = def.operation(OpUpdate, def.Update, (*Call).UpdateObject)
	}
	if t := def.Timeouts; t != (Timeouts{}) {
		r.Timeouts = &schema.ResourceTimeout{Create: &t.Create, Update: &t.Update, Delete: &t.Delete}
	}
	if def.Import != nil {
		r.Importer = &schema.ResourceImporter{StateContext: def.importState}
	}
	for version := range def.SchemaVersion {
		r.StateUpgraders = append(r.StateUpgraders, def.upgrader(version))
	}
	r.SchemaFunc = sync.OnceValue(func() map[string]*schema.Schema {
		attributes := withID(def.Fields)
		for i := range r.StateUpgraders {
			// The type serves only the flat states of Terraform 0.11, and the SDK asks for the schema first.
			r.StateUpgraders[i].Type = (&schema.Resource{Schema: attributes, Timeouts: r.Timeouts}).CoreConfigSchema().ImpliedType()
		}
		return attributes
	})
	return r
}

// withID declares `id`, or generated configuration would hold an invalid one.
func withID(object fields.Object) map[string]*schema.Schema {
	attributes := object.Schema()
	attributes["id"] = &schema.Schema{Type: schema.TypeString, Optional: true, Computed: true, Description: "Id of the object. Rancher or the provider sets it."}
	return attributes
}

func (def Definition) updatable() bool {
	for _, f := range def.Fields {
		if spec := f.Spec(); (spec.Required || spec.Optional) && !spec.ForceNew {
			return true
		}
	}
	return false
}

func (def Definition) validate(_ context.Context, req schema.ValidateResourceConfigFuncRequest, resp *schema.ValidateResourceConfigFuncResponse) {
	def = def.prepared()
	config := def.Fields.Values(req.RawConfig)
	resp.Diagnostics = def.Fields.Validate(config)
	if def.Validate != nil {
		resp.Diagnostics = append(resp.Diagnostics, def.Validate(config)...)
	}
}

func (def Definition) customizesDiff() bool {
	for _, f := range def.Fields {
		if spec := f.Spec(); spec.NeededToCreate || spec.ForceNewWhile != "" || spec.Volatile {
			return true
		}
	}
	return def.Plan != nil
}

func (def Definition) customizeDiff(ctx context.Context, diff *schema.ResourceDiff, meta any) error {
	def = def.prepared()
	// When the SDK plans a replacement it comes here once more, with no configuration.
	if config := diff.GetRawConfig(); diff.Id() == "" && !config.IsNull() {
		if err := def.Fields.CheckCreate(def.Fields.Values(config)); err != nil {
			return err
		}
	}
	if def.Plan != nil {
		if err := def.Plan(ctx, diff, meta); err != nil {
			return err
		}
	}
	if diff.Id() == "" || len(diff.GetChangedKeysPrefix("")) == 0 {
		return nil
	}
	for name, f := range def.Fields {
		if while := f.Spec().ForceNewWhile; while != "" && diff.HasChange(name) {
			if frozen, _ := diff.GetChange(while); frozen == true {
				if err := diff.ForceNew(name); err != nil {
					return err
				}
			}
		}
		if f.Spec().Volatile {
			if err := diff.SetNewComputed(name); err != nil {
				return err
			}
		}
	}
	return nil
}

func (def Definition) upgrader(version int) schema.StateUpgrader {
	return schema.StateUpgrader{
		Version: version,
		Upgrade: func(_ context.Context, state map[string]any, _ any) (map[string]any, error) {
			if upgrade := def.Upgraders[version]; upgrade != nil {
				return state, upgrade(state)
			}
			return state, nil
		},
	}
}
