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

// CallOnce sends a request that is not safe to repeat. When an attempt may
// have been carried out, find looks for its result: only if there is none
// (nil, nil) is the request sent again.
func (c Client) CallOnce(ctx context.Context, r Request, rules Rules, find func(context.Context) (wire.Object, error)) (wire.Object, error) {
	if err := context.Cause(ctx); err != nil {
		return nil, err
	}
	// After Ctrl-C the answer, or the search for it, gets a moment more.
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
		if doubt = doubt || InDoubt(err); !doubt {
			return err
		}
		var findErr error
		switch made, findErr = find(finding); {
		case findErr != nil:
			return Final{Err: fmt.Errorf("%w. Rancher may have carried the request out, so something may be left over: %s", err, findErr.Error())}
		case made != nil:
			return nil
		}
		return err
	})
	return made, err
}

// persist retries an attempt, for as long as the cluster that it goes into is worth asking.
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
