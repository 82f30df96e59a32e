package shared

import (
	"context"
	"net/url"

	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// Watch follows an object that exists, until done accepts the object or about half a minute has passed. It returns the
// last state that it saw, which may be nil. After an error the caller should poll instead: see rest.Client.Watch.
func (api KubernetesAPI) Watch(
	ctx context.Context, t KubernetesType, namespace, name string, done func(wire.Object) bool,
) (last wire.Object, err error) {
	client, err := api.Collection.Clients.transport()
	if err != nil {
		return nil, err
	}
	request := rest.Request{Path: api.Path(t, namespace), Query: url.Values{"fieldSelector": {"metadata.name=" + name}}}
	err = client.Watch(ctx, request, func(object wire.Object) bool {
		last = object
		return done(object)
	})
	return last, err
}
