package behaviour

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/access"
	"terraform-provider-rancher2/shared/wire"
)

// GlobalRoleBinding returns the behaviour of rancher2_global_role_binding.
func GlobalRoleBinding() lifecycle.Behaviour {
	return lifecycle.Behaviour{
		Store:  func(call *lifecycle.Call) shared.Store { return access.GlobalRoleBindings(call.Clients) },
		Import: &lifecycle.Import{Form: "<name>"},
		Validate: func(config mapping.Values) mapping.Problems {
			if config.String("group_principal_id") != "" &&
				config.String("user_id")+config.String("user_principal_id") != "" {
				return mapping.Errorf("A global role binding is for a user or for a group: " +
					"set group_principal_id, or user_id or user_principal_id, and not both")
			}
			return nil
		},
		Plan: checkNewUser,
	}
}

// ClusterRoleTemplateBinding returns the behaviour of rancher2_cluster_role_template_binding.
func ClusterRoleTemplateBinding() lifecycle.Behaviour {
	return roleBinding("<cluster_id>:<name>", func(call *lifecycle.Call) shared.Store {
		return access.ClusterRoleBindings(call.Clients)
	})
}

// ProjectRoleTemplateBinding returns the behaviour of rancher2_project_role_template_binding.
func ProjectRoleTemplateBinding() lifecycle.Behaviour {
	return roleBinding("<project's namespace>:<name>", func(call *lifecycle.Call) shared.Store {
		return access.ProjectRoleBindings(call.Clients).In(call.Values.String("project_id"))
	})
}

func roleBinding(importForm string, store func(*lifecycle.Call) shared.Store) lifecycle.Behaviour {
	return lifecycle.Behaviour{
		Store: store,
		Import: &lifecycle.Import{Form: importForm, Parse: func(id string) (string, mapping.Values, bool) {
			namespace, name, _ := strings.Cut(id, ":")
			return id, nil, namespace != "" && name != "" && !strings.Contains(name, ":")
		}},
		Validate: refuseTwoSubjects,
		Plan: func(ctx context.Context, plan *lifecycle.Plan) error {
			// Only a new binding must name its subject. An imported binding has the subject in its state.
			given := func(name string) bool { return !wire.IsZero(plan.Config[name]) }
			if plan.ID == "" && !slices.ContainsFunc([]string{
				"user_id", "user_principal_id", "group_id", "group_principal_id",
			}, given) {
				return fmt.Errorf("a new binding needs a subject. %s", subjectAdvice)
			}
			return checkNewUser(ctx, plan)
		},
	}
}

const subjectAdvice = "Set user_id or user_principal_id for a user, or else group_id or group_principal_id for a group"

func refuseTwoSubjects(config mapping.Values) mapping.Problems {
	given := func(kind string) bool { return config.String(kind+"_id")+config.String(kind+"_principal_id") != "" }
	if given("user") && given("group") {
		return mapping.Problems{{Summary: "A binding is for one user or one group", Detail: subjectAdvice + "."}}
	}
	if config.String("group_id") != "" && config.String("group_principal_id") != "" {
		return mapping.Problems{{
			Summary: "A binding is for one group",
			Detail: "Rancher stores a binding with both group_id and group_principal_id, and gives neither the " +
				"role. Remove one: a group of an authentication provider needs only group_principal_id.",
		}}
	}
	return nil
}

// checkNewUser refuses a new user that is invalid, at plan time, before a replacement deletes the old binding.
func checkNewUser(ctx context.Context, plan *lifecycle.Plan) error {
	userID, principal := plan.Config.String("user_id"), plan.Config.String("user_principal_id")
	newUser, newPrincipal := userID != "" && plan.Changes("user_id"), principal != "" &&
		plan.Changes("user_principal_id")
	if !newUser && !newPrincipal {
		return nil
	}
	return access.CheckNewUser(ctx, plan.Clients, userID, principal, newUser != newPrincipal)
}
