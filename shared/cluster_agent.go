package shared

import (
	"context"
	"errors"
	"fmt"
	"time"

	"terraform-provider-rancher2/shared/rest"
)

const (
	// restartedAt is the annotation of a pod template that `kubectl rollout restart` writes.
	restartedAt     = "kubectl.kubernetes.io/restartedAt"
	agentDeployment = "cattle-system/cattle-cluster-agent"
)

// RedeployAgent takes the id of a v3 cluster. It has Rancher apply the agent's manifest,
// and replaces the agent's pods, which Kubernetes does by itself only if that manifest has changed.
func (c *Clients) RedeployAgent(ctx context.Context, id string) error {
	cluster, err := c.VisibleCluster(ctx, id)
	switch {
	case err != nil:
		return err
	case id == "local" || cluster.Bool("internal"):
		return errors.New("the cluster that Rancher runs in has no agent")
	case cluster.Condition("Connected").String("status") == "False":
		return fmt.Errorf("cluster %q is not connected, and Rancher needs the connection to deploy the agent. Run the command of cluster_registration_token in the cluster", id)
	}
	deployments := c.Kubernetes(id, "apps.deployments")
	before, err := deployments.Read(ctx, agentDeployment, rest.Rules{})
	if err != nil {
		return fmt.Errorf("reading the agent's deployment %q, which a cluster's owner may do: %w", agentDeployment, err)
	}
	if err := c.applyAgentManifest(ctx, id); err != nil {
		return err
	}
	const template = "spec.template"
	stamp := c.Now().UTC().Format(time.RFC3339Nano)
	after, err := deployments.Put(ctx, agentDeployment, func(current Object) error {
		if SameJSON(current.Get(template), before.Get(template)) {
			current.ChangeKeys(template+".metadata.annotations", nil, map[string]string{restartedAt: stamp})
		}
		return nil
	})
	switch {
	case err != nil:
		return fmt.Errorf("the manifest is applied, but the agent's pods were not replaced: %w", err)
	case after.StringMap(template + ".metadata.annotations")[restartedAt] == stamp:
		ReportProgress(ctx, "Rancher has applied the agent's manifest, which had not changed. Restarting the agent")
	default:
		ReportProgress(ctx, "Rancher has applied a changed manifest, which replaces the agent's pods")
	}
	// The deployment is read through the agent itself, so an answer with no old pod left proves that a new one is connected.
	namespace, name := SplitID(agentDeployment)
	agent := c.Manifest(ManifestID{Cluster: id, Group: "apps", Kind: "Deployment", Namespace: namespace, Name: name}, "apps/v1")
	agent.Plural = "deployments"
	if err := agent.Await(ctx, after, []Condition{{Type: "Available", Status: "True"}}); err != nil {
		return fmt.Errorf("the agent's new pods have not come up: %w", err)
	}
	ReportProgress(ctx, "The agent is deployed and connected, in new pods")
	return nil
}

func (c *Clients) applyAgentManifest(ctx context.Context, id string) error {
	clusters := c.Clusters()
	cluster, err := clusters.Put(ctx, id, func(current Object) error {
		current.ChangeKeys("annotations", nil, map[string]string{ForceDeployAnnotation: "true"})
		return nil
	})
	if err != nil {
		return err
	}
	ReportProgress(ctx, "Asked Rancher to deploy the agent of cluster %q again", id)
	_, err = clusters.AwaitVerdict(ctx, id, cluster, func(cluster Object) Verdict {
		if deployed := ConditionVerdict(cluster, "AgentDeployed"); deployed.Trouble != nil {
			return deployed
		}
		return Verdict{Done: cluster.StringMap("annotations")[ForceDeployAnnotation] != "true"}
	})
	return err
}
