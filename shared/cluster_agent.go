package shared

import (
	"context"
	"errors"
	"fmt"
	"strings"
)

// forceDeploy is the annotation that has Rancher deploy a cluster's agent again. Rancher then sets it to "false".
const forceDeploy = "io.cattle.agent.force.deploy"

// RedeployAgent takes the id of a v3 cluster or of a provisioning one, and waits until the agent is deployed and connected.
func (c *Clients) RedeployAgent(ctx context.Context, id string) error {
	if strings.Contains(id, "/") {
		owner, err := c.ProvisioningClusters().Get(ctx, id)
		if err != nil {
			return err
		}
		id = owner.String("status.clusterName")
	}
	cluster, err := c.visibleCluster(ctx, id)
	switch {
	case err != nil:
		return err
	case id == "local" || cluster.Bool("internal"):
		return errors.New("the cluster that Rancher runs in has no agent")
	case cluster.Condition("Connected").String("status") == "False":
		return fmt.Errorf("cluster %q is not connected, and Rancher deploys the agent through the agent: run the command of its cluster_registration_token in it", id)
	}
	clusters := c.Clusters()
	cluster, err = clusters.put(ctx, id, func(current Object) error {
		current.ChangeKeys("annotations", nil, map[string]string{forceDeploy: "true"})
		return nil
	})
	if err != nil {
		return err
	}
	progress(ctx, "Asked Rancher to deploy the agent of cluster %q again", id)
	_, err = clusters.watch(ctx, id, cluster, func(cluster Object) verdict {
		if deployed := conditionVerdict(cluster, "AgentDeployed"); deployed.trouble != nil {
			return deployed
		}
		return verdict{done: cluster.StringMap("annotations")[forceDeploy] != "true" && cluster.Condition("Connected").String("status") != "False"}
	})
	if err == nil {
		progress(ctx, "The agent is deployed and connected")
	}
	return err
}
