package rest

import "testing"

func TestRedactBlanksAShortSecretWhereItStandsAlone(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ secret, text, want string }{
		{"pin", `bad value "pin" in ping, spin`, `bad value "(hidden)" in ping, spin`},
		{"pin\n", `{"a":"x\npin","b":"cGluCg=="}`, `{"a":"x\n(hidden)","b":"(hidden)"}`},
		{"1", `PUT https://127.0.0.1:1/v1/a: "1" is not 12`, `PUT https://127.0.0.1:1/v1/a: "(hidden)" is not 12`},
		{"a$b", "cannot reach https://me:a$b@host", "cannot reach https://me:(hidden)@host"},
		{"$", "a$b", "a(hidden)b"},
		{"cGlu", "pin is wrong", "(hidden) is wrong"},
		{" ", "a b", "a b"},
	} {
		ctx := WithSecrets(t.Context(), c.secret)
		if got := Redact(ctx, Redact(ctx, c.text)); got != c.want {
			t.Errorf("with the secret %q, %q becomes %q, want %q", c.secret, c.text, got, c.want)
		}
	}
}

func TestRedactBlanksEverySpellingOfASecret(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ secret, spelling string }{
		{"4815162342", "4815162342"},
		{"4815162342", "4.815162342e+09"},
		{"1e+21", "1000000000000000000000"},
		{`SEKRET"a&1`, `SEKRET\"a&1`},
		{`SEKRET"a&1`, `SEKRET\"a\u00261`},
		{`SEKRET"a&1`, `SEKRET\\\"a&1`},
		{"SEKRET\x01<1", `SEKRET\x01<1`},
		{"SEKRET\x01<1", `SEKRET\u0001<1`},
	} {
		const want = `Invalid value: "(hidden)"`
		if got := Redact(WithSecrets(t.Context(), c.secret), `Invalid value: "`+c.spelling+`"`); got != want {
			t.Errorf("the secret %q, spelt %s, becomes %s", c.secret, c.spelling, got)
		}
	}
}
