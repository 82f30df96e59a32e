package shared

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// CreateMarker is an annotation to which each create gives a random value. If the reply is lost, the object is found
// again by that value. Like any cattle.io/ key, no plan counts it as drift, and it is kept out of the state.
const CreateMarker = "terraform.cattle.io/create-id"

func (col Collection) annotationsPath() string {
	if col.IsV1 {
		return "metadata.annotations"
	}
	return "annotations"
}

// WithoutMarker removes the CreateMarker from an object, and returns that object.
func (col Collection) WithoutMarker(object wire.Object) wire.Object {
	delete(object.Object(col.annotationsPath()), CreateMarker)
	return object
}

// Create implements Store.
func (col Collection) Create(ctx context.Context, body wire.Object) (wire.Object, error) {
	object, err := col.Post(ctx, body)
	if err != nil {
		return nil, err
	}
	return col.AwaitReady(ctx, object, col.Ready)
}

// Post creates the object exactly once, and does not wait for it to become ready.
// The body of a v1 object must have a name, by which the object is found if Rancher's answer is lost.
func (col Collection) Post(ctx context.Context, body wire.Object) (wire.Object, error) {
	marker := RandomMarker()
	body = body.Clone()
	annotations := body.StringMap(col.annotationsPath())
	annotations[CreateMarker] = marker
	body.Set(col.annotationsPath(), annotations)

	find := func(ctx context.Context) (wire.Object, error) {
		candidates, err := col.namesakes(ctx, body)
		for _, candidate := range candidates {
			if candidate.StringMap(col.annotationsPath())[CreateMarker] == marker {
				return candidate, nil
			}
		}
		return nil, err
	}
	rules := rest.Rules{
		Lagging: func(e *rest.Error) bool {
			if col.FinalRefusal != nil && col.FinalRefusal(e) {
				return false
			}
			return e.LateRights() || col.IsV1 && e.UnknownType() || col.Busy != nil && col.Busy(e)
		},
		Pending: func(e *rest.Error) bool {
			// A new downstream cluster gets its types some time after it connects.
			typeIsLate := col.IsV1 && col.ClusterID != "local" && e.UnknownType()
			nameIsHeld := e.Status == http.StatusConflict && strings.Contains(e.Message, "object is being deleted")
			return typeIsLate || nameIsHeld
		},
	}
	r := rest.Request{Method: http.MethodPost, Path: col.Path, Body: body, Expect: HasAnyID}
	object, err := col.Clients.CallOnce(ctx, r, col.Rules(ctx, rules), find)
	if e := rest.AsError(err); e.Code == "AlreadyExists" || e.Code == "NotUnique" {
		return nil, col.ExplainExisting(ctx, body, err)
	}
	return object, err
}

// namesakes returns the objects that a create with this body made or collided with.
func (col Collection) namesakes(ctx context.Context, body wire.Object) ([]wire.Object, error) {
	if !col.IsV1 {
		filter := url.Values{}
		for _, field := range col.UniqueFields {
			if value := body.String(field); value != "" {
				filter.Set(field, value)
			}
		}
		return col.ReadList(ctx, filter)
	}
	id := strings.TrimPrefix(body.String("metadata.namespace")+"/"+body.String("metadata.name"), "/")
	object, err := col.Read(ctx, id, rest.Rules{Lagging: (*rest.Error).LateRights})
	switch {
	case err == nil:
		return []wire.Object{object}, nil
	case errors.Is(col.ClassifyFailure(ctx, id, err), ErrGone):
		return nil, nil
	}
	return nil, err
}

// ExplainExisting adds the import id to a refused create, when Rancher will show the object.
func (col Collection) ExplainExisting(ctx context.Context, body wire.Object, err error) error {
	existing, findErr := col.namesakes(ctx, body)
	if findErr != nil || len(existing) != 1 {
		return fmt.Errorf("the object already exists: import it, or choose another name: %w", err)
	}
	id := col.ImportPrefix + col.ID(existing[0])
	if col.ImportID != nil {
		id = col.ImportID(existing[0])
	}
	return fmt.Errorf("the object already exists: import it with the id %q, or choose another name: %w", id, err)
}

// RandomMarker returns a text that no other call will use.
func RandomMarker() string { return strings.ToLower(rand.Text()) }
