package rest

import (
	"context"
	"fmt"

	"terraform-provider-rancher2/shared/wire"
)

// Call sends a request that is safe to repeat, with retries.
func (c Client) Call(ctx context.Context, r Request, rules Rules) (got *Reply, err error) {
	err = c.persist(ctx, rules, func(ctx context.Context) (err error) {
		got, err = c.Send(ctx, r)
		return err
	})
	return got, err
}

// CallOnce sends a request that is not safe to repeat. When an attempt may have been carried out, find looks for its
// result. The request is sent again only if find returns no object and no error.
func (c Client) CallOnce(
	ctx context.Context, r Request, rules Rules, find func(context.Context) (wire.Object, error),
) (wire.Object, error) {
	if err := context.Cause(ctx); err != nil {
		return nil, err
	}
	// After Ctrl-C, the reply and the search for a lost reply each get a grace period.
	sending, stopSending := Outliving(ctx, InterruptGrace/2)
	defer stopSending()
	finding, stopFinding := Outliving(ctx, InterruptGrace)
	defer stopFinding()

	var made wire.Object
	doubt := false
	err := c.persist(ctx, rules, func(context.Context) error {
		got, err := c.Send(sending, r)
		if err == nil {
			made = got.Object
			return nil
		}
		// An earlier attempt may land late, and then shows as a name that is taken.
		doubt = doubt || InDoubt(err)
		if !doubt {
			return err
		}
		var findErr error
		made, findErr = find(finding)
		switch {
		case findErr != nil:
			return Final{
				Err: fmt.Errorf("%w. Rancher may have carried the request out, so check for a leftover object before "+
					"you apply again. The search for that object failed too: %s", err, findErr.Error()),
			}
		case made != nil:
			return nil
		}
		return err
	})
	return made, err
}

// persist retries an attempt. For a downstream cluster, it stops once the cluster has been unreachable for too long.
func (c Client) persist(ctx context.Context, rules Rules, attempt func(context.Context) error) error {
	rules.lag = c.Server.rightsLag
	if rules.Downstream == nil {
		return Retry(ctx, c.Server.Timeout, rules, func() error { return attempt(ctx) })
	}
	way := route{*rules.Downstream, &c.Server.outages}
	ctx, leave, err := way.enter(ctx)
	if err != nil {
		return err
	}
	defer leave()
	rules.Review = way.timing(rules.Review)
	if err := Retry(ctx, c.Server.Timeout, rules, func() error { return attempt(ctx) }); err != nil {
		return err
	}
	way.passed()
	return nil
}
