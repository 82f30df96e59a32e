package bridge

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/vmihailenco/msgpack/v5"

	"terraform-provider-rancher2/internal/mapping/applied"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/projects"
)

// namedIDs refuses a name in any type's cluster_id or project_id, and tells the user the id of what has that name.
//
// Terraform validates a configuration twice: first with a provider that cannot reach Rancher, and again before it plans
// or reads. An error in the first pass would end the run before the id could be looked up, so there it is a warning.
type namedIDs struct {
	applied.Server
	clients *shared.Clients
	// confirmed holds the ids of an unusual form that Rancher has been seen to have.
	confirmed *sync.Map
	// schemas is slow, so it is called only when an id is empty.
	schemas func() (allSchemas, error)
}

func withNamedIDs(ctx context.Context, server applied.Server, clients *shared.Clients) applied.Server {
	return namedIDs{server, clients, &sync.Map{}, sync.OnceValues(func() (allSchemas, error) {
		return server.GetProviderSchema(ctx, &tfprotov6.GetProviderSchemaRequest{})
	})}
}

// reference is an argument that holds the id of a cluster or of a project.
type reference struct {
	argument, form string
	mayBeName      func(string) bool
	idsFor         func(context.Context, *shared.Clients, string) (ids []string, isID bool)
}

func references() []reference {
	return []reference{
		{"cluster_id", `a cluster's id, such as "local" or "c-abcde"`, shared.MayBeClusterName, projects.ClusterIDsFor},
		{
			"project_id", `a project's id, "<cluster id>:<project>" as in "local:p-abcde"`, projects.MayBeProjectName,
			projects.ProjectIDsFor,
		},
	}
}

type (
	diagnostics = []*tfprotov6.Diagnostic
	allSchemas  = *tfprotov6.GetProviderSchemaResponse
)

func (s namedIDs) ValidateResourceConfig(
	ctx context.Context, req *tfprotov6.ValidateResourceConfigRequest,
) (*tfprotov6.ValidateResourceConfigResponse, error) {
	resp, err := s.Server.ValidateResourceConfig(ctx, req)
	if err == nil {
		resp.Diagnostics = s.review(ctx, req.TypeName, req.Config, resp.Diagnostics,
			func(all allSchemas) *tfprotov6.Schema { return all.ResourceSchemas[req.TypeName] })
	}
	return resp, err
}

func (s namedIDs) ValidateDataResourceConfig(
	ctx context.Context, req *tfprotov6.ValidateDataResourceConfigRequest,
) (*tfprotov6.ValidateDataResourceConfigResponse, error) {
	resp, err := s.Server.ValidateDataResourceConfig(ctx, req)
	if err == nil {
		resp.Diagnostics = s.review(ctx, req.TypeName, req.Config, resp.Diagnostics,
			func(all allSchemas) *tfprotov6.Schema { return all.DataSourceSchemas[req.TypeName] })
	}
	return resp, err
}

func (s namedIDs) ValidateEphemeralResourceConfig(
	ctx context.Context, req *tfprotov6.ValidateEphemeralResourceConfigRequest,
) (*tfprotov6.ValidateEphemeralResourceConfigResponse, error) {
	resp, err := s.Server.ValidateEphemeralResourceConfig(ctx, req)
	if err == nil {
		resp.Diagnostics = s.review(ctx, req.TypeName, req.Config, resp.Diagnostics,
			func(all allSchemas) *tfprotov6.Schema { return all.EphemeralResourceSchemas[req.TypeName] })
	}
	return resp, err
}

func (s namedIDs) ValidateListResourceConfig(
	ctx context.Context, req *tfprotov6.ValidateListResourceConfigRequest,
) (*tfprotov6.ValidateListResourceConfigResponse, error) {
	resp, err := s.Server.ValidateListResourceConfig(ctx, req)
	if err == nil {
		resp.Diagnostics = s.review(ctx, req.TypeName, req.Config, resp.Diagnostics,
			func(all allSchemas) *tfprotov6.Schema { return all.ListResourceSchemas[req.TypeName] })
	}
	return resp, err
}

func (s namedIDs) ValidateActionConfig(
	ctx context.Context, req *tfprotov6.ValidateActionConfigRequest,
) (*tfprotov6.ValidateActionConfigResponse, error) {
	resp, err := s.Server.ValidateActionConfig(ctx, req)
	if err == nil {
		resp.Diagnostics = s.review(ctx, req.ActionType, req.Config, resp.Diagnostics,
			func(all allSchemas) *tfprotov6.Schema { return all.ActionSchemas[req.ActionType].Schema })
	}
	return resp, err
}

// review checks the references in a configuration, and returns the half's diagnostics with the findings.
func (s namedIDs) review(
	ctx context.Context, typeName string, config *tfprotov6.DynamicValue, diags diagnostics,
	schemaOf func(allSchemas) *tfprotov6.Schema,
) diagnostics {
	var attributes map[string]msgpack.RawMessage
	if config == nil || msgpack.Unmarshal(config.MsgPack, &attributes) != nil {
		return diags
	}
	for _, ref := range references() {
		var value *string
		if msgpack.Unmarshal(attributes[ref.argument], &value) != nil || value == nil {
			continue
		}
		path, text := tftypes.NewAttributePath().WithAttributeName(ref.argument), strings.TrimSpace(*value)
		refusal := slices.IndexFunc(diags, func(d *tfprotov6.Diagnostic) bool {
			return d.Severity == tfprotov6.DiagnosticSeverityError && d.Attribute.Equal(path)
		})
		var detail string
		switch {
		case text == "" && s.requires(schemaOf, ref.argument):
			detail = fmt.Sprintf("%s is empty, and must be %s.", ref.argument, ref.form)
			if typeName == "rancher2_namespace" {
				detail += ` For a namespace in no project, give "<cluster id>:", as in "local:".`
			}
		case !ref.mayBeName(text):
		case s.clients.Configured():
			detail = s.idsFor(ctx, ref, text)
		case refusal >= 0:
			diags[refusal].Severity = tfprotov6.DiagnosticSeverityWarning
			diags[refusal].Detail += " A plan will fail on this value. " +
				"If the value is a name, the plan's error gives the id."
		}
		if detail != "" {
			if refusal >= 0 {
				diags = slices.Delete(diags, refusal, refusal+1)
			}
			diags = append(diags, &tfprotov6.Diagnostic{
				Severity:  tfprotov6.DiagnosticSeverityError,
				Attribute: path,
				Summary:   "Invalid " + ref.argument,
				Detail:    detail,
			})
		}
	}
	return diags
}

// idsFor returns the error message for a text that is the name of a cluster or a project. Otherwise it returns "".
func (s namedIDs) idsFor(ctx context.Context, ref reference, text string) string {
	key := [2]string{ref.argument, text}
	if _, known := s.confirmed.Load(key); known {
		return ""
	}
	ids, isID := ref.idsFor(ctx, s.clients, text)
	if isID {
		s.confirmed.Store(key, true)
	}
	if len(ids) == 0 {
		return ""
	}
	for i, id := range ids {
		ids[i] = strconv.Quote(id)
	}
	return fmt.Sprintf("%s is %q, which uses a name in place of an id. It must be %s. The id for that name is %s.",
		ref.argument, text, ref.form, strings.Join(ids, " or "))
}

func (s namedIDs) requires(schemaOf func(allSchemas) *tfprotov6.Schema, argument string) bool {
	all, err := s.schemas()
	return err == nil && schemaOf(all) != nil &&
		slices.ContainsFunc(schemaOf(all).Block.Attributes, func(a *tfprotov6.SchemaAttribute) bool {
			return a.Name == argument && a.Required
		})
}
