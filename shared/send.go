package shared

import (
	"context"
	"time"

	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// Every request goes through one of these methods. Each adds the credential, and the guard of cluster_removal.go.

func (c *Clients) transport() (rest.Client, error) {
	s, err := c.authorized()
	if err != nil {
		return rest.Client{}, err
	}
	cred := c.Credential()
	return rest.Client{Server: s.Server, Token: cred.Token, Source: cred.Source}, nil
}

// noteWrite drops the cached lists after a write, whether or not the write succeeded.
func (c *Clients) noteWrite(r rest.Request) {
	if r.Writes() {
		c.server.Load().listCaches.clear()
	}
}

// Send makes one attempt at a request.
func (c *Clients) Send(ctx context.Context, r rest.Request) (*rest.Reply, error) {
	client, err := c.transport()
	if err != nil {
		return nil, err
	}
	defer c.noteWrite(r)
	return client.Send(ctx, c.guarded(r))
}

// Call sends a request that is safe to repeat, with retries.
func (c *Clients) Call(ctx context.Context, r rest.Request, rules rest.Rules) (*rest.Reply, error) {
	client, err := c.transport()
	if err != nil {
		return nil, err
	}
	defer c.noteWrite(r)
	return client.Call(ctx, c.guarded(r), rules)
}

// Fetch is Call for a caller that wants only the object.
func (c *Clients) Fetch(ctx context.Context, r rest.Request) (wire.Object, error) {
	got, err := c.Call(ctx, r, rest.Rules{})
	if err != nil {
		return nil, err
	}
	return got.Object, nil
}

// CallOnce sends a request that is not safe to repeat: see rest.Client.CallOnce.
func (c *Clients) CallOnce(
	ctx context.Context, r rest.Request, rules rest.Rules, find func(context.Context) (wire.Object, error),
) (wire.Object, error) {
	client, err := c.transport()
	if err != nil {
		return nil, err
	}
	defer c.noteWrite(r)
	return client.CallOnce(ctx, c.guarded(r), rules, find)
}

// List returns the objects of all pages.
func (c *Clients) List(
	ctx context.Context, r rest.Request, paging rest.Paging, rules rest.Rules,
) ([]wire.Object, error) {
	client, err := c.transport()
	if err != nil {
		return nil, err
	}
	return client.List(ctx, c.guarded(r), paging, rules)
}

// Retry repeats work of several requests as a whole.
func (c *Clients) Retry(ctx context.Context, rules rest.Rules, attempt func() error) error {
	return rest.Retry(ctx, c.Config().Timeout, rules, attempt)
}

// WaitTimeout is how long each wait under ctx may take.
func (c *Clients) WaitTimeout(ctx context.Context) time.Duration {
	return rest.WaitTimeout(ctx, c.Config().Timeout)
}
