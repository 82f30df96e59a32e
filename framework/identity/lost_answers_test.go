package identity_test

import (
	"slices"
	"strings"
	"sync"
	"testing"

	"terraform-provider-rancher2/shared/identity"
	"terraform-provider-rancher2/shared/wire"
	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

func TestALostLoginLeavesNoSession(t *testing.T) {
	t.Parallel()
	eachVersion(t, func(t *testing.T, version string) {
		r := newRobot(t, standin.Options{Version: version})
		r.Inject(standin.Fault{Match: acctest.On("POST", map[bool]string{true: "v3-public", false: "v1-public"}[version == "2.12"]), Times: 1, Reset: true, After: true})
		token := r.provider.Create(tokenType, r.config(nil))
		acctest.Equal(t, "the tokens and sessions", r.Tokens(r.id), []string{token.ID()})
	})
}

// loseAMint fails the next request for a token, while another pipeline of the same user mints its twin.
func (r robot) loseAMint(t *testing.T, version string, description any, carriedOut bool) (twin *string) {
	t.Helper()
	pipeline, twin := r.Admin().As(r.NewToken(r.account, ""), "the other pipeline"), new(string)
	mint := acctest.On("POST", map[bool]string{true: "ext.cattle.io/v1/tokens?", false: "/v3/tokens?"}[version == standin.ExtOnly])
	var first sync.Mutex
	r.Inject(standin.Fault{Reset: true, After: carriedOut, Match: func(request acctest.Request) bool {
		if !mint(request) || request.Query != "" || !first.TryLock() {
			return false
		}
		token, err := identity.Tokens(pipeline).Create(t.Context(), wire.Object{"description": description})
		if err != nil {
			t.Error(err)
		}
		*twin = token.String("id")
		return true
	}})
	return twin
}

func TestALostTokenIsRevokedOnlyWhenProvablyOurs(t *testing.T) {
	t.Parallel()
	eachVersion(t, func(t *testing.T, version string) {
		for _, tc := range []struct {
			admin, carriedOut bool
			description       any
		}{{true, true, "ci"}, {true, true, nil}, {true, false, "ci"}, {false, true, "ci"}, {false, false, "ci"}} {
			r := newRobot(t, standin.Options{Version: version})
			if tc.admin {
				r.provider = r.Provider()
			}
			twin := r.loseAMint(t, version, tc.description, tc.carriedOut)
			config, token, before := r.config(acctest.Values{"description": tc.description}), r.provider.Resource(tokenType), r.Tokens(r.id)
			warnings := token.Apply(config).Warnings()
			token.Converged(config)
			acctest.Equal(t, "the description in Rancher", r.Objects()["token/"+token.ID()]["description"], wire.AsString(tc.description))

			left := r.Tokens(r.id)
			if !slices.Contains(left, *twin) {
				t.Errorf("%+v: the other pipeline's token was revoked", tc)
			}
			left = slices.DeleteFunc(left, func(id string) bool { return id == *twin || id == token.ID() || slices.Contains(before, id) })
			if provable := tc.admin || version == standin.ExtOnly; provable {
				acctest.Equal(t, "what is left over, and the warnings", []any{left, warnings}, []any{[]string{}, ""})
			} else {
				// v3 has no place for a marker but the description, which only an admin can mend afterwards.
				acctest.Equal(t, "whether one token is left over", len(left) == 1, tc.carriedOut)
				acctest.Contains(t, warnings, append(left, "left over")...)
			}
		}
	})
}

func TestALostEphemeralTokenIsRevokedWithNoAdmin(t *testing.T) {
	t.Parallel()
	eachVersion(t, func(t *testing.T, version string) {
		r := newRobot(t, standin.Options{Version: version})
		twin := r.loseAMint(t, version, "Terraform ephemeral token", true)
		before := r.Tokens(r.id)
		r.provider.Open(tokenType, r.config(nil)).Close()
		acctest.Equal(t, "the tokens and sessions", r.Tokens(r.id), slices.Sorted(slices.Values(append(before, *twin))))
	})
}

func TestAnswersThatKeepGettingLostMakeFewTokens(t *testing.T) {
	t.Parallel()
	r := newRobot(t)
	r.Inject(standin.Fault{Reset: true, After: true, Match: func(request acctest.Request) bool {
		return request.Method == "POST" && strings.HasSuffix(request.Path, "/tokens") && request.Query == ""
	}})
	errors := r.provider.Resource(tokenType).TryApply(r.config(nil)).Errors()
	acctest.Equal(t, "the number of tokens", len(r.Tokens(r.id)), 3)
	acctest.Contains(t, errors, r.Tokens(r.id)...)
}
