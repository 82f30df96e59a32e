package identity

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"strings"
	"sync"
	"time"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/rest"
)

const (
	maxTTLSetting     = "auth-token-max-ttl-minutes"
	defaultTTLSetting = "auth-token-default-ttl-minutes"
	// initialTTL is the value of both settings until an admin changes them.
	initialTTL = 90 * 24 * time.Hour
)

// LongestTTL is the most seconds that a token's lifetime can be written as: about 290 years.
const LongestTTL = int64(math.MaxInt64 / time.Second)

// TTLStands reports whether replacing a token would gain nothing: the token lives for have seconds, and Rancher would
// grant the same if asked for want. If the provider's credential may not read the settings, the token itself is tried.
func TTLStands(ctx context.Context, c *shared.Clients, have, want int64, token string) (bool, error) {
	if have == 0 || want != 0 && want <= have {
		return false, nil
	}
	lifetime := time.Duration(have) * time.Second
	most, err := ttlSetting(ctx, c, maxTTLSetting, token)
	switch {
	case errors.Is(err, shared.ErrHidden):
		// Neither credential may read the maximum. A lifetime of exactly the initial maximum was most likely cut to it.
		if lifetime == initialTTL && want != 0 {
			shared.Warn(ctx, "ttl is taken to be above Rancher's maximum",
				"The token lives for 90 days, and neither the token nor the provider may read the setting %s. "+
					"The provider assumes that Rancher cut ttl to that maximum, and keeps the token. If the setting "+
					"has been raised, get a longer-lived token with `terraform apply -replace`.", maxTTLSetting)
		}
		return lifetime == initialTTL, nil
	case err != nil:
		return false, err
	case most > 0 && lifetime >= most:
		return true, nil
	case want != 0:
		return false, nil
	}
	usual, err := ttlSetting(ctx, c, defaultTTLSetting, token)
	if errors.Is(err, shared.ErrHidden) {
		return false, nil
	}
	// A token from before the default was lowered keeps the initial one.
	return usual > 0 && (lifetime == usual || lifetime == initialTTL && usual < initialTTL), err
}

// ttlSettings holds the settings on token lifetimes that this run has read.
type ttlSettings struct{ byName sync.Map }

// ttlSetting reads a setting on lifetimes, once in a run. It returns 0 for a setting that this Rancher lacks.
func ttlSetting(ctx context.Context, c *shared.Clients, name, token string) (time.Duration, error) {
	if c.RequireServer() != nil {
		return 0, shared.ErrHidden
	}
	limits := &shared.RunState[ttlSettings](c).byName
	if known, read := limits.Load(name); read {
		limit, _ := known.(time.Duration)
		return limit, nil
	}
	for _, reader := range []*shared.Clients{c, c.As(token, "the state")} {
		if reader.RequireCredential() != nil {
			continue
		}
		var limit time.Duration
		setting, err := Settings(reader).Read(ctx, name, rest.Rules{})
		e := rest.AsError(err)
		switch {
		case e.Refused(http.StatusForbidden), e.Refused(http.StatusUnauthorized):
			continue
		case e.NotFound() && name == defaultTTLSetting:
			err = nil
		case err == nil:
			limit, err = time.ParseDuration(strings.TrimSpace(setting.String("value")) + "m")
		}
		if err != nil {
			return 0, fmt.Errorf("reading the setting %s, which decides whether the token must be replaced for "+
				"its ttl: %s", name, err.Error())
		}
		limits.Store(name, limit)
		return limit, nil
	}
	return 0, shared.ErrHidden
}
