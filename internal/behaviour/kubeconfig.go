package behaviour

import (
	"context"
	"errors"
	"fmt"

	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/clusters"
	"terraform-provider-rancher2/shared/wire"
)

const (
	kubeconfig    = "kube_config"
	generate      = "generate_kube_config"
	kubeconfigTTL = "kube_config_ttl"
	// noteRenewed is set by a refresh that replaces the kubeconfig, and removed by one that finds the new kubeconfig
	// stored.
	noteRenewed = "kubeconfig_renewed"
)

// PlanKubeconfig plans a new `kube_config` when one of its arguments changes, or may.
func PlanKubeconfig(_ context.Context, plan *lifecycle.Plan) error {
	if plan.Changes(generate) || plan.Changes(kubeconfigTTL) && plan.Config[generate] != false {
		plan.Set(kubeconfig, mapping.Unknown{})
	}
	return nil
}

// KeepsKubeconfig reports whether the call is an update whose plan shows `kube_config` as unchanged.
func KeepsKubeconfig(call *lifecycle.Call) bool {
	return call.Op == lifecycle.OpUpdate && !call.Changed(generate) &&
		(!call.Changed(kubeconfigTTL) || !call.Values.Bool(generate))
}

// ReadKubeconfig fills `kube_config` for a v3 cluster, which is nil if it could not be read. Only an update can fail:
// an error in a create would taint the cluster, and an error in a refresh would block the cluster's destruction.
func ReadKubeconfig(ctx context.Context, call *lifecycle.Call, cluster wire.Object, values mapping.Values) error {
	if KeepsKubeconfig(call) {
		return nil
	}
	err := settleKubeconfig(ctx, call, cluster, values)
	switch {
	case err == nil:
	case call.Op == lifecycle.OpUpdate:
		// The state keeps the old arguments, so that the next plan has the change again.
		values[generate], values[kubeconfigTTL] = call.Prior.Bool(generate), call.Prior.Int(kubeconfigTTL)
		return fmt.Errorf("changing kube_config: %w", err)
	default:
		shared.Warn(ctx, "No new kubeconfig", "kube_config of cluster %q stays as it was, and the next refresh tries "+
			"again. Set generate_kube_config = false if it is not needed. Cause: %v.", call.ID(), err)
	}
	return nil
}

func settleKubeconfig(ctx context.Context, call *lifecycle.Call, cluster wire.Object, values mapping.Values) error {
	store, stored := clusters.Clusters(call.Clients), values.String(kubeconfig)
	id, updating := store.ID(cluster), call.Op == lifecycle.OpUpdate
	if updating || !values.Bool(generate) {
		if err := revokeKubeconfig(ctx, call, stored); err != nil {
			return err
		}
		stored, values[kubeconfig] = "", ""
	}
	if !values.Bool(generate) || cluster == nil || !store.GivesKubeconfig(cluster) {
		return nil
	}
	if stored != "" && store.KubeconfigWorks(ctx, id, stored) {
		if call.Notes.Bool(noteRenewed) && warnOfLeftover(ctx, store.RevokeRivals(ctx, stored)) {
			delete(call.Notes, noteRenewed)
		}
		return nil
	}
	warnOfLeftover(ctx, store.TidySuccessors(ctx, stored))
	file, err := store.MintKubeconfig(ctx, id, clusters.KubeconfigTerms{
		TTL: values.Int(kubeconfigTTL), Succeeds: stored,
		// A plan may never be applied, and a token with no predecessor in the state could not be found and revoked.
		Unattended: stored == "" && (call.Op == lifecycle.OpLookup || call.Op == lifecycle.OpRead),
	})
	if err != nil {
		return err
	}
	values[kubeconfig] = file
	if stored != "" {
		call.Notes[noteRenewed] = true
		warnOfLeftover(ctx, store.RevokeKubeconfig(ctx, stored))
	}
	return nil
}

func revokeKubeconfig(ctx context.Context, call *lifecycle.Call, stored string) error {
	store := clusters.Clusters(call.Clients)
	if err := store.RevokeRivals(ctx, stored); err != nil {
		return err
	}
	return store.RevokeKubeconfig(ctx, stored)
}

func warnOfLeftover(ctx context.Context, err error) (none bool) {
	if err != nil {
		shared.Warn(ctx, "A kubeconfig token may be left over", "An earlier kubeconfig's token could not be revoked: "+
			"%v. It works until it expires. To end it sooner, delete it in Rancher under Account & API Keys.", err)
	}
	return err == nil
}

// Revoking makes a resource revoke the token in its `kube_config` when the resource is destroyed or found to be gone.
func Revoking(b lifecycle.Behaviour) lifecycle.Behaviour {
	remove := b.Delete
	if remove == nil {
		remove = func(ctx context.Context, call *lifecycle.Call) error { return call.DeleteObject(ctx) }
	}
	b.Delete = func(ctx context.Context, call *lifecycle.Call) error {
		if err := remove(ctx, call); err != nil && !errors.Is(err, shared.ErrGone) {
			return err
		}
		return revokeKubeconfig(ctx, call, call.Prior.String(kubeconfig))
	}
	b.Read = func(ctx context.Context, call *lifecycle.Call) error {
		err := call.ReadObject(ctx)
		if errors.Is(err, shared.ErrGone) {
			// The resource leaves the state, so there is no second try: a failure with the rivals must not stop the rest.
			store, stored := clusters.Clusters(call.Clients), call.Prior.String(kubeconfig)
			warnOfLeftover(ctx, errors.Join(store.RevokeRivals(ctx, stored), store.RevokeKubeconfig(ctx, stored)))
		}
		return err
	}
	return b
}
