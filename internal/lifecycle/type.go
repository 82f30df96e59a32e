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
	// Name is such as "rancher2_user", and Area the package that declares it.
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
	// NeedsTolerance says how the type relies on Terraform forgiving the SDK a result that differs from the plan.
	NeedsTolerance string
}

// Types are those of a half, or some of them.
type Types struct{ Resources, DataSources []Type }

// Step is one of a resource's operations.
type Step func(ctx context.Context, call *Call) error

// Behaviour is all that a type does beyond its fields. Store is enough for plain CRUD.
type Behaviour struct {
	// Store says where the object lives, given Call.Values.
	Store  func(call *Call) shared.Store
	Import *Import

	// Validate checks what spans several arguments. A value may be mapping.Unknown.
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
	// Parse gives the state's id, and the attributes that Store needs to find
	// the object. Without it the import id is the state's id.
	Parse func(importID string) (id string, values mapping.Values, ok bool)
}

// OnV3 reports whether the type's objects live in the API that merges an update and trims every string.
func (t Type) OnV3() bool {
	return t.Store != nil && t.Store(&Call{Clients: shared.New(), Fields: t.Fields}).Merges()
}

// Served returns the type with the space around its values taken care of. Every call from Terraform goes to this.
func (t Type) Served() Type {
	t.Fields = t.Fields.Trimmed(t.OnV3())
	return t
}

// CheckConfig finds what is wrong between the arguments of a configuration. Each half checks single values in its own way.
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
	// importedNote stands from an import until the read that follows it.
	importedNote = "imported"
	// adoptedNote lists the secrets that an import found and no apply has set. Terraform generates null for them, which must not clear them.
	adoptedNote = "adopted"
)

// Adopt gives the state with which an import starts. It makes no request: Terraform reads the object next.
func (t Type) Adopt(ctx context.Context, importID string) (id string, values mapping.Values, err error) {
	importID = strings.TrimSpace(importID)
	id, known, ok := importID, mapping.Values{}, importID != ""
	if t.Import.Parse != nil {
		id, known, ok = t.Import.Parse(importID)
	}
	if !ok {
		// The id is not quoted: a token's holds its secret.
		return "", nil, fmt.Errorf("that is not an import id of %s: the form is %s", t.Name, t.Import.Form)
	}
	values = t.Fields.Blank()
	maps.Copy(values, known)
	applied.From(ctx).Notes[importedNote] = true
	return id, values, nil
}
