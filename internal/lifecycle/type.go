// Package lifecycle runs a type's operations and decides its plans, in the same way for both halves.
// A half declares a Type in its own manner, hands over Terraform's values, and stores what comes back.
package lifecycle

import (
	"context"
	"fmt"
	"maps"
	"strings"
	"time"

	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/internal/mapping/applied"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/wire"
)

// Type is a resource or a data source, whichever half declares it.
type Type struct {
	// Name is the type's name, such as "rancher2_user". Area is the package that declares the type.
	Name, Area              string
	Description, Deprecated string
	Fields                  mapping.Object
	Timeouts                Timeouts
	Behaviour

	// FindBy names the arguments of a data source that filter the store's list, unless it has a Lookup.
	FindBy []string

	SchemaVersion int
	// Upgraders convert a stored state from the version that is their key to the next.
	Upgraders map[int]func(state mapping.Values) error
	// NeedsTolerance says why the type's result can differ from its plan. Terraform accepts that only from the SDK.
	NeedsTolerance string
}

// Types is a collection of resources and data sources, such as all those of one half.
type Types struct{ Resources, DataSources []Type }

// Step is one of a resource's operations.
type Step func(ctx context.Context, call *Call) error

// Behaviour is all that a type does beyond its fields. For plain CRUD, Store is enough.
type Behaviour struct {
	// Store says where the object lives, given Call.Values.
	Store  func(call *Call) shared.Store
	Import *Import

	// Validate checks rules that span several arguments. A value may be mapping.Unknown.
	Validate func(config mapping.Values) mapping.Problems
	// Plan sees the plan of a create or an update before anything is compared. It may use shared.Warn.
	Plan func(ctx context.Context, plan *Plan) error
	// PlanDestroy runs when a destroy or a replacement is planned, to warn or to refuse.
	PlanDestroy Step

	// Encode adjusts the request after the mapper has written it.
	Encode func(ctx context.Context, call *Call, object wire.Object) error
	// View adjusts Rancher's object before the mapper reads it.
	View func(call *Call, object wire.Object)
	// Decode adjusts the values after the mapper has read them, and may make
	// more requests. The values are stored even if it fails.
	Decode func(ctx context.Context, call *Call, object wire.Object, values mapping.Values) error

	// Create, Read, Update and Delete replace the plain operations, which they can
	// call as Call.CreateObject and its siblings. Lookup is the data source's.
	Create, Read, Update, Delete, Lookup Step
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
	// Parse returns the state's id, and the attributes that Store needs to find the object. Without Parse, the import
	// id is the state's id.
	Parse func(importID string) (id string, values mapping.Values, ok bool)
}

// OnV3 reports whether the type's objects live in the API that merges an update and trims every string.
func (t Type) OnV3() bool {
	return t.Store != nil && t.Store(&Call{Clients: shared.New(), Fields: t.Fields}).Merges()
}

// Served returns the type as every call from Terraform uses it: with fields that ignore the space around their values.
func (t Type) Served() Type {
	t.Fields = t.Fields.Trimmed(t.OnV3())
	return t
}

// CheckConfig finds the conflicts between the arguments of a configuration. Each half checks single values itself.
func (t Type) CheckConfig(config mapping.Raw) mapping.Problems {
	values := t.Fields.Values(config)
	problems := t.Fields.CheckShape(values)
	if t.Validate != nil {
		t.Fields.Supply(values, values)
		problems = append(problems, t.Validate(values)...)
	}
	return problems
}

const (
	// importedNote is set by an import, and removed by the read that follows.
	importedNote = "imported"
	// adoptedNote lists the secrets that an import found and that no apply has set since. Terraform generates null for
	// a secret, and that null must not clear it.
	adoptedNote = "adopted"
)

// Adopt returns the state with which an import starts. It makes no request, since Terraform reads the object next.
func (t Type) Adopt(ctx context.Context, importID string) (id string, values mapping.Values, err error) {
	importID = strings.TrimSpace(importID)
	id, known, ok := importID, mapping.Values{}, importID != ""
	if t.Import.Parse != nil {
		id, known, ok = t.Import.Parse(importID)
	}
	if !ok {
		// The error does not quote the id, since a token's import id holds its secret.
		return "", nil, fmt.Errorf("the given id is not an import id of %s: the form is %s", t.Name, t.Import.Form)
	}
	values = t.Fields.Blank()
	maps.Copy(values, known)
	applied.From(ctx).Notes[importedNote] = true
	return id, values, nil
}
