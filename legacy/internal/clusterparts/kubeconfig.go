package clusterparts

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-rancher2/internal/sdk/fields"
	"terraform-provider-rancher2/internal/sdk/resource"
	"terraform-provider-rancher2/shared"
)

const (
	kubeconfig    = "kube_config"
	generate      = "generate_kube_config"
	kubeconfigTTL = "kube_config_ttl"
	// noteRenewed stands from a refresh that replaced the kubeconfig until one that finds the new one stored.
	noteRenewed = "kubeconfig_renewed"
)

// Kubeconfig is a resource's `kube_config` and its arguments. ReadKubeconfig fills it, PlanKubeconfig plans it, and Revoking ends it.
func Kubeconfig() fields.Object {
	return fields.Object{
		kubeconfig: fields.String("Kubeconfig of the provider's user, whose token is good for this cluster only. A refresh keeps it while it works. " +
			"Its token is revoked when it is replaced, and when the resource is destroyed.").ReadOnly().Sensitive().Local(),
		generate: fields.Bool("Whether to fill `kube_config`. Turning it off revokes the token.").Default(true).Local(),
		kubeconfigTTL: fields.Int("Seconds that the token of `kube_config` lives. A change gives a new one. "+
			"When omitted or 0, Rancher's setting `kubeconfig-default-token-ttl-minutes` holds, which starts as 30 days.").Between(0, math.MaxInt32).Local(),
	}
}

// LookupKubeconfig is Kubeconfig for a data source.
func LookupKubeconfig() fields.Object {
	all := Kubeconfig()
	return fields.Object{
		kubeconfig: all[kubeconfig].Describe("Kubeconfig of the provider's user, whose token is good for this cluster only. Every read mints one."),
		generate:   all[generate].Describe("Whether to fill `kube_config`."),
		kubeconfigTTL: all[kubeconfigTTL].Describe("Seconds that the token of `kube_config` lives: a data source cannot revoke it. " +
			"When omitted or 0, 72 hours, or Rancher's setting `kubeconfig-default-token-ttl-minutes` if that is less."),
	}
}

// PlanKubeconfig plans a new `kube_config` when one of its arguments changes, or may.
func PlanKubeconfig(_ context.Context, diff *schema.ResourceDiff, _ any) error {
	changes := func(name string) bool { return diff.HasChange(name) || !diff.GetRawConfig().GetAttr(name).IsKnown() }
	if diff.Id() == "" || diff.GetRawConfig().IsNull() || !changes(generate) && (!changes(kubeconfigTTL) || diff.Get(generate) == false) {
		return nil
	}
	return diff.SetNewComputed(kubeconfig)
}

// KeepsKubeconfig reports whether the call is an update whose plan promised the stored `kube_config`.
func KeepsKubeconfig(call *resource.Call) bool {
	return call.Op == resource.OpUpdate && !call.Changed(generate) && (!call.Changed(kubeconfigTTL) || !call.Values.Bool(generate))
}

// ReadKubeconfig fills `kube_config` for a v3 cluster, which is nil if it cannot be read. Only an update fails:
// an error in a create would taint the cluster, and one in a refresh would block its destruction.
func ReadKubeconfig(ctx context.Context, call *resource.Call, cluster shared.Object, values fields.Values) error {
	if KeepsKubeconfig(call) {
		return nil
	}
	err := settleKubeconfig(ctx, call, cluster, values)
	switch {
	case err == nil:
	case call.Op == resource.OpUpdate:
		// So that the next plan has the change again.
		values[generate], values[kubeconfigTTL] = call.Prior.Bool(generate), call.Prior.Int(kubeconfigTTL)
		return fmt.Errorf("changing kube_config: %w", err)
	default:
		shared.Warn(ctx, "No new kubeconfig", "kube_config of cluster %q stays as it was, and the next refresh tries again. "+
			"Set generate_kube_config = false if it is not needed. Cause: %v.", call.ID(), err)
	}
	return nil
}

func settleKubeconfig(ctx context.Context, call *resource.Call, cluster shared.Object, values fields.Values) error {
	clusters, stored := call.Clients.Clusters(), values.String(kubeconfig)
	id, updating := clusters.ID(cluster), call.Op == resource.OpUpdate
	if updating || !values.Bool(generate) {
		if err := revokeKubeconfig(ctx, call, stored); err != nil {
			return err
		}
		stored, values[kubeconfig] = "", ""
	}
	if !values.Bool(generate) || cluster == nil || !clusters.GivesKubeconfig(cluster) {
		return nil
	}
	if stored != "" && clusters.KubeconfigWorks(ctx, id, stored) {
		if call.Notes.Bool(noteRenewed) && warnOfLeftover(ctx, clusters.RevokeRivals(ctx, stored)) {
			delete(call.Notes, noteRenewed)
		}
		return nil
	}
	warnOfLeftover(ctx, clusters.TidySuccessors(ctx, stored))
	file, err := clusters.MintKubeconfig(ctx, id, shared.KubeconfigTerms{
		TTL: values.Int(kubeconfigTTL), Succeeds: stored,
		// A plan may never be applied, and a token that succeeds none cannot be found again.
		Unattended: stored == "" && (call.Op == resource.OpLookup || call.Op == resource.OpRead),
	})
	if err != nil {
		return err
	}
	if values[kubeconfig] = file; stored != "" {
		call.Notes[noteRenewed] = true
		warnOfLeftover(ctx, clusters.RevokeKubeconfig(ctx, stored))
	}
	return nil
}

func revokeKubeconfig(ctx context.Context, call *resource.Call, stored string) error {
	clusters := call.Clients.Clusters()
	if err := clusters.RevokeRivals(ctx, stored); err != nil {
		return err
	}
	return clusters.RevokeKubeconfig(ctx, stored)
}

func warnOfLeftover(ctx context.Context, err error) (none bool) {
	if err != nil {
		shared.Warn(ctx, "A kubeconfig token may be left over", "Cause: %v.", err)
	}
	return err == nil
}

// Revoking makes a resource revoke the token of its `kube_config` when it leaves the state, destroyed or found gone.
func Revoking(def resource.Definition) resource.Definition {
	remove := def.Delete
	if remove == nil {
		remove = func(ctx context.Context, call *resource.Call) error { return call.DeleteObject(ctx) }
	}
	def.Delete = func(ctx context.Context, call *resource.Call) error {
		if err := remove(ctx, call); err != nil && !errors.Is(err, shared.ErrGone) {
			return err
		}
		return revokeKubeconfig(ctx, call, call.Prior.String(kubeconfig))
	}
	def.Read = func(ctx context.Context, call *resource.Call) error {
		err := call.ReadObject(ctx)
		if errors.Is(err, shared.ErrGone) {
			warnOfLeftover(ctx, revokeKubeconfig(ctx, call, call.Prior.String(kubeconfig)))
		}
		return err
	}
	return def
}
