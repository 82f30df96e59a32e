package clusters

import (
	"context"
	"fmt"
	"time"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/manifests"
	"terraform-provider-rancher2/shared/manifests/readiness"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

const (
	// restartedAt is the annotation of a pod template that `kubectl rollout restart` writes.
	restartedAt     = "kubectl.kubernetes.io/restartedAt"
	agentDeployment = "cattle-system/cattle-cluster-agent"
)

// RedeployAgent takes the id of a v3 cluster. It has Rancher apply the agent's manifest,
// and replaces the agent's pods, which Kubernetes does by itself only if that manifest has changed.
func RedeployAgent(ctx context.Context, c *shared.Clients, id string) error {
	cluster, err := VisibleCluster(ctx, c, id)
	switch {
	case err != nil:
		return err
	case id == "local" || cluster.Bool("internal"):
		return fmt.Errorf("cluster %q is the one that Rancher runs in, and has no agent to redeploy. "+
			"Set cluster_id to a downstream cluster", id)
	case cluster.Condition("Connected").String("status") == "False":
		return fmt.Errorf("cluster %q is not connected, and Rancher needs the connection to deploy the agent. "+
			"Run the command of cluster_registration_token in the cluster", id)
	}
	deployments := c.Kubernetes(id, "apps.deployments")
	before, err := deployments.Read(ctx, agentDeployment, rest.Rules{})
	if err != nil {
		return fmt.Errorf("reading the agent's deployment %q, which needs the rights of a cluster owner: %w",
			agentDeployment, err)
	}
	if err := applyAgentManifest(ctx, c, id); err != nil {
		return err
	}
	const template = "spec.template"
	stamp := c.Now().UTC().Format(time.RFC3339Nano)
	after, err := deployments.Put(ctx, agentDeployment, func(current wire.Object) error {
		if wire.SameJSON(current.Get(template), before.Get(template)) {
			current.ChangeKeys(template+".metadata.annotations", nil, map[string]string{restartedAt: stamp})
		}
		return nil
	})
	switch {
	case err != nil:
		return fmt.Errorf("the manifest is applied, but the agent's pods were not replaced. Run the action again: %w",
			err)
	case after.StringMap(template + ".metadata.annotations")[restartedAt] == stamp:
		shared.ReportProgress(ctx,
			"Rancher has applied the agent's manifest, which had not changed. Restarting the agent")
	default:
		shared.ReportProgress(ctx, "Rancher has applied a changed manifest, which replaces the agent's pods")
	}
	// The deployment is read through the agent itself, so an answer with no old pod left proves that a new one is
	// connected.
	namespace, name := shared.SplitID(agentDeployment)
	agent := manifests.New(c,
		manifests.ID{Cluster: id, Group: "apps", Kind: "Deployment", Namespace: namespace, Name: name}, "apps/v1")
	agent.Plural = "deployments"
	available := readiness.Goal{Conditions: []readiness.Condition{{Type: "Available", Status: "True"}}}
	if _, err := agent.Await(ctx, after, available); err != nil {
		return fmt.Errorf("the agent's new pods have not come up. Check the pods of cattle-cluster-agent in the "+
			"cluster's namespace cattle-system: %w", err)
	}
	shared.ReportProgress(ctx, "The agent is deployed and connected, in new pods")
	return nil
}

func applyAgentManifest(ctx context.Context, c *shared.Clients, id string) error {
	clusters := Clusters(c)
	cluster, err := clusters.Put(ctx, id, func(current wire.Object) error {
		current.ChangeKeys("annotations", nil, map[string]string{wire.ForceDeployAnnotation: "true"})
		return nil
	})
	if err != nil {
		return err
	}
	shared.ReportProgress(ctx, "Asked Rancher to deploy the agent of cluster %q again", id)
	_, err = clusters.AwaitVerdict(ctx, id, cluster, func(cluster wire.Object) shared.Verdict {
		if deployed := shared.ConditionVerdict(cluster, "AgentDeployed"); deployed.Trouble != nil {
			return deployed
		}
		return shared.Verdict{Done: cluster.StringMap("annotations")[wire.ForceDeployAnnotation] != "true"}
	})
	return err
}
