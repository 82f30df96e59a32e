package acctest

import (
	"context"
	"encoding/json"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"

	"terraform-provider-rancher2/internal/bridge"
)

// InProcess has the CLI attach to a provider in this process, where the race detector sees it.
func (w *Workspace) InProcess() *Workspace {
	w.t.Helper()
	server, err := bridge.New(w.t.Context(), bridge.Options{Version: "test", Getenv: func(name string) string { return w.Env[name] }})
	Must(w.t, err)
	ctx, stop := context.WithCancel(w.t.Context())
	ready, closed, failed := make(chan *plugin.ReattachConfig), make(chan struct{}), make(chan error, 1)
	go func() {
		failed <- tf6server.Serve(bridge.Address, func() tfprotov6.ProviderServer { return server },
			tf6server.WithDebug(ctx, ready, closed), tf6server.WithGoPluginLogger(hclog.NewNullLogger()),
			tf6server.WithLoggingSink(pluginT{w.t}), tf6server.WithoutLogStderrOverride())
	}()
	w.t.Cleanup(func() {
		stop()
		Must(w.t, <-failed)
	})
	config := <-ready
	reattach, err := json.Marshal(Values{bridge.Address: Values{
		"Protocol": config.Protocol, "ProtocolVersion": config.ProtocolVersion, "Pid": config.Pid, "Test": true,
		"Addr": Values{"Network": config.Addr.Network(), "String": config.Addr.String()},
	}})
	Must(w.t, err)
	w.Env["TF_REATTACH_PROVIDERS"] = string(reattach)
	return w
}
