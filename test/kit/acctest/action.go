package acctest

import (
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

// TryInvoke validates, plans and invokes an action. It returns the lines of its progress.
func (p *Provider) TryInvoke(typeName string, config Values) (progress string, diags Diagnostics) {
	p.t.Helper()
	declared, found := p.Schema.ActionSchemas[typeName]
	server, acts := p.Server.(tfprotov6.ActionServer)
	if !found || !acts {
		p.t.Fatalf("there is no action %s", typeName)
	}
	packed := p.pack(declared.Schema, p.complete(declared.Schema, config))
	validated, err := server.ValidateActionConfig(p.Context(), &tfprotov6.ValidateActionConfigRequest{ActionType: typeName, Config: packed})
	Must(p.t, err)
	if diags = validated.Diagnostics; diags.Errors() != "" {
		return "", diags
	}
	planned, err := server.PlanAction(p.Context(), &tfprotov6.PlanActionRequest{ActionType: typeName, Config: packed})
	Must(p.t, err)
	if diags = append(diags, planned.Diagnostics...); diags.Errors() != "" {
		return "", diags
	}
	stream, err := server.InvokeAction(p.Context(), &tfprotov6.InvokeActionRequest{ActionType: typeName, Config: packed})
	Must(p.t, err)
	var lines []string
	for event := range stream.Events {
		switch event := event.Type.(type) {
		case tfprotov6.ProgressInvokeActionEventType:
			lines = append(lines, event.Message)
		case tfprotov6.CompletedInvokeActionEventType:
			diags = append(diags, event.Diagnostics...)
		}
	}
	return strings.Join(lines, "\n"), diags
}

// Invoke is TryInvoke for an action that must succeed.
func (p *Provider) Invoke(typeName string, config Values) (progress string) {
	p.t.Helper()
	progress, diags := p.TryInvoke(typeName, config)
	p.must(diags)
	return progress
}
