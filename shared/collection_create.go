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
)

// createMarker is an annotation with a random value that each create carries,
// so that an object whose answer was lost is found again without a guess. Like
// any cattle.io/ key it is no drift to anyone, and it is kept out of the state.
const createMarker = "terraform.cattle.io/create-id"

func (col Collection) annotationsPath() string {
	if col.steve {
		return "metadata.annotations"
	}
	return "annotations"
}

func (col Collection) withoutMarker(object Object) Object {
	delete(object.Object(col.annotationsPath()), createMarker)
	return object
}

// Create implements Store.
func (col Collection) Create(ctx context.Context, body Object) (Object, error) {
	object, err := col.post(ctx, body)
	if err != nil {
		return nil, err
	}
	return col.await(ctx, object, col.ready)
}

// post makes the object exactly once, and does not wait for it.
func (col Collection) post(ctx context.Context, body Object) (Object, error) {
	marker := randomMarker()
	body = body.Clone()
	annotations := body.StringMap(col.annotationsPath())
	annotations[createMarker] = marker
	body.Set(col.annotationsPath(), annotations)

	find := func(ctx context.Context) (Object, error) {
		candidates, err := col.namesakes(ctx, body)
		for _, candidate := range candidates {
			if candidate.StringMap(col.annotationsPath())[createMarker] == marker {
				return candidate, nil
			}
		}
		return nil, err
	}
	rules := rest.Rules{
		Lagging: func(e *Error) bool {
			if col.settled != nil && col.settled(e) {
				return false
			}
			return e.LateRights() || col.steve && e.UnknownType() || col.busy != nil && col.busy(e)
		},
		Pending: func(e *Error) bool {
			// A new downstream cluster gets its types some time after it connects.
			return col.steve && col.cluster != "local" && e.UnknownType() ||
				e.Status == http.StatusConflict && strings.Contains(e.Message, "object is being deleted")
		},
	}
	r := rest.Request{Method: http.MethodPost, Path: col.path, Body: body, Expect: hasID}
	object, err := col.clients.callOnce(ctx, r, col.rules(ctx, rules), find)
	if e := AsError(err); e.Code == "AlreadyExists" || e.Code == "NotUnique" {
		return nil, col.alreadyExists(ctx, body, err)
	}
	return object, err
}

// namesakes returns the objects that a create with this body made or collided with.
func (col Collection) namesakes(ctx context.Context, body Object) ([]Object, error) {
	if !col.steve {
		filter := url.Values{}
		for _, field := range col.unique {
			if value := body.String(field); value != "" {
				filter.Set(field, value)
			}
		}
		return col.list(ctx, filter)
	}
	namespace, name := body.String("metadata.namespace"), body.String("metadata.name")
	if name == "" {
		return col.list(ctx, nil)
	}
	object, err := col.get(ctx, strings.TrimPrefix(namespace+"/"+name, "/"), rest.Rules{Lagging: (*Error).LateRights})
	switch {
	case errors.Is(err, ErrGone), AsError(err).NotFound():
		return nil, nil
	case err != nil:
		return nil, err
	}
	return []Object{object}, nil
}

// alreadyExists adds the import id to a refused create, when Rancher will show the object.
func (col Collection) alreadyExists(ctx context.Context, body Object, err error) error {
	existing, findErr := col.namesakes(ctx, body)
	if findErr != nil || len(existing) != 1 {
		return fmt.Errorf("it already exists: import it, or choose another name: %w", err)
	}
	id := col.importPrefix + col.ID(existing[0])
	if col.importID != nil {
		id = col.importID(existing[0])
	}
	return fmt.Errorf("it already exists: import it with the id %q, or choose another name: %w", id, err)
}

func randomMarker() string { return strings.ToLower(rand.Text()) }
