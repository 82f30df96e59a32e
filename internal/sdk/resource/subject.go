package resource

import (
	"context"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-rancher2/internal/sdk/fields"
	"terraform-provider-rancher2/shared"
)

// CheckNewUser is the Plan of a binding: see shared.Clients.CheckNewUser.
func CheckNewUser(ctx context.Context, diff *schema.ResourceDiff, meta any) error {
	clients, configured := meta.(*shared.Clients)
	if !configured || diff.Id() == "" {
		return nil
	}
	subject := fields.Object{"id": fields.String(""), "user_id": fields.String(""), "user_principal_id": fields.String("")}
	return clients.CheckNewUser(ctx, subject.Values(diff.GetRawState()), subject.Values(diff.GetRawConfig()))
}
