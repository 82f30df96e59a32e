package shared_test

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"time"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/test/kit/acctest"
)

func TestACoalescedReadBeginsAfterEachOfItsCalls(t *testing.T) {
	onStandIn(t, func(t *testing.T, r *acctest.Rancher) {
		c := r.Admin()
		var reads atomic.Int32
		acctest.TenAtATime(100, func(i int) {
			time.Sleep(time.Duration(i%7) * time.Millisecond)
			asked := time.Now()
			began, err := shared.Coalesce(t.Context(), c, "key", func() (time.Time, error) {
				reads.Add(1)
				defer time.Sleep(100 * time.Millisecond)
				return time.Now(), nil
			})
			if err != nil || began.Before(asked) {
				t.Errorf("call %d got a read from %s before it: %v", i, asked.Sub(began), err)
			}
		})
		if reads.Load() > 25 {
			t.Errorf("100 calls made %d reads", reads.Load())
		}
	})
}

func TestACallOutlivesTheInterruptedCallThatItJoined(t *testing.T) {
	onStandIn(t, func(t *testing.T, r *acctest.Rancher) {
		c := r.Admin()
		ask := func(ctx context.Context) error {
			_, err := shared.Coalesce(ctx, c, "key", func() (int, error) { return 0, ctx.Err() })
			return err
		}
		acctest.Must(t, ask(t.Context()))
		interrupted, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
		defer cancel()
		first := make(chan error)
		go func() { first <- ask(interrupted) }()
		time.Sleep(time.Millisecond)
		acctest.Must(t, ask(t.Context()))
		acctest.Equal(t, "whether the first call failed", errors.Is(<-first, context.DeadlineExceeded), true)
	})
}

func TestACallDoesNotShareTheReadOfOneThatGivesUpSooner(t *testing.T) {
	onStandIn(t, func(t *testing.T, r *acctest.Rancher) {
		c := r.Admin()
		acctest.TenAtATime(10, func(i int) {
			ctx := t.Context()
			if i%2 == 0 {
				ctx = shared.ForRefresh(ctx, false)
			}
			purpose, _ := shared.Coalesce(ctx, c, "key", func() (shared.Purpose, error) { return shared.PurposeOf(ctx), nil })
			acctest.Equal(t, "the purpose of the read", purpose, shared.PurposeOf(ctx))
		})
	})
}

func TestOnceRemembersOnlyASuccessOfTheSameCredential(t *testing.T) {
	onStandIn(t, func(t *testing.T, r *acctest.Rancher) {
		c, runs := r.Admin(), 0
		ask := func(c *shared.Clients, failure error) int {
			result, _ := shared.Once(t.Context(), c, "key", func() (int, error) {
				runs++
				return runs, failure
			})
			return result
		}
		results := []int{ask(c, errors.New("refused")), ask(c, nil), ask(c, nil), ask(c.As("other:secret", "the test"), nil)}
		acctest.Equal(t, "the results", results, []int{1, 2, 2, 3})
	})
}
