package shared

import (
	"context"
	"fmt"
	"time"

	"terraform-provider-rancher2/shared/rest"
)

// send makes one attempt at a request.
func (c *Clients) send(ctx context.Context, r rest.Request) (*rest.Reply, error) {
	s, err := c.authorized()
	if err != nil {
		return nil, err
	}
	if cluster := reroutableCluster(r.Path); cluster != "" && !r.Guarded {
		return c.sendToOwnCluster(ctx, cluster, r)
	}
	return rest.Client{Server: s.Server, Token: c.token().Token, Source: c.token().Source}.Send(ctx, r)
}

func (c *Clients) retry(ctx context.Context, rules rest.Rules, attempt func() error) error {
	return rest.Retry(ctx, c.config().Timeout, rules, attempt)
}

func (c *Clients) patience(ctx context.Context) time.Duration {
	return rest.Patience(ctx, c.config().Timeout)
}

// call sends a request that is safe to repeat, with retries.
func (c *Clients) call(ctx context.Context, r rest.Request, rules rest.Rules) (*rest.Reply, error) {
	var got *rest.Reply
	err := c.retry(ctx, rules, func() (err error) {
		got, err = c.send(ctx, r)
		return err
	})
	return got, err
}

// fetch is call for a caller that wants only the object.
func (c *Clients) fetch(ctx context.Context, r rest.Request) (Object, error) {
	got, err := c.call(ctx, r, rest.Rules{})
	if err != nil {
		return nil, err
	}
	return got.Object, nil
}

// callOnce sends a request that is not safe to repeat. When an attempt may
// have been carried out, find looks for its result: only if there is none
// (nil, nil) is the request sent again.
func (c *Clients) callOnce(ctx context.Context, r rest.Request, rules rest.Rules, find func(context.Context) (Object, error)) (Object, error) {
	if err := context.Cause(ctx); err != nil {
		return nil, err
	}
	// After Ctrl-C the answer, or the search for it, gets a moment more.
	sending, stopSending := rest.Outliving(ctx, rest.InterruptGrace/2)
	defer stopSending()
	finding, stopFinding := rest.Outliving(ctx, rest.InterruptGrace)
	defer stopFinding()

	var made Object
	doubt := false
	err := c.retry(ctx, rules, func() error {
		got, err := c.send(sending, r)
		if err == nil {
			made = got.Object
			return nil
		}
		// An earlier attempt may land late, and then shows as a name that is taken.
		if doubt = doubt || rest.InDoubt(err); !doubt {
			return err
		}
		var findErr error
		switch made, findErr = find(finding); {
		case findErr != nil:
			return rest.Final{Err: fmt.Errorf("%w. Rancher may have carried the request out, so something may be left over: %s", err, findErr.Error())}
		case made != nil:
			return nil
		}
		return err
	})
	return made, err
}
