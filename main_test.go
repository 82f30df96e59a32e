package main

import (
	"os"
	"testing"
)

func TestLoggersAreSilencedOnlyWhenTerraformKeepsNoLog(t *testing.T) {
	for _, c := range []struct{ all, provider, sdk, want string }{
		{want: "off"},
		{all: "OFF", want: "off"},
		{all: "trace", provider: "off", want: "off"},
		{all: "info"},
		{provider: "debug"},
		{sdk: "warn", want: "warn"},
	} {
		t.Setenv("TF_LOG", c.all)
		t.Setenv("TF_LOG_PROVIDER", c.provider)
		t.Setenv("TF_LOG_SDK", c.sdk)
		if err := silenceUnreadLogs(); err != nil {
			t.Fatal(err)
		}
		if got := os.Getenv("TF_LOG_SDK"); got != c.want {
			t.Errorf("with %+v, TF_LOG_SDK is %q", c, got)
		}
	}
}
