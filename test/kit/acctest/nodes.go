package acctest

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"os/exec"
	"strings"
	"time"

	"terraform-provider-rancher2/shared/provisioning"
)

const (
	joinVariable     = "RANCHER_TESTACC_JOIN"
	versionsVariable = "RANCHER_TESTACC_RKE2_VERSIONS"
	// longestJoin is how long a new node may take to bring its cluster up.
	longestJoin = 20 * time.Minute
)

// NeedsNode leaves the test out unless JoinNode will work. It returns two versions of RKE2 that the Rancher offers, the older first.
func (r *Rancher) NeedsNode() (older, newer string) {
	r.t.Helper()
	if r.Server == nil {
		r.Needs(joinVariable, "a command that joins a node to a custom cluster")
	}
	versions := strings.Fields(cmp.Or(os.Getenv(versionsVariable), "v1.34.2+rke2r1 v1.34.3+rke2r1"))
	if len(versions) != 2 {
		r.t.Fatalf("%s must hold two versions of RKE2, and holds %q", versionsVariable, versions)
	}
	return versions[0], versions[1]
}

// JoinNode gives a rancher2_cluster_v2 with no pools one node with all roles, and waits until the cluster is ready.
// The command may end once the node has joined, or run on: it is interrupted when the test ends.
// The stand-in's clusters get their node by themselves.
func (r *Rancher) JoinNode(cluster *Resource) {
	r.t.Helper()
	failed := make(chan error, 1)
	var output bytes.Buffer
	if r.Server == nil {
		ctx, cancel := context.WithCancel(withoutCancel(r.t))
		cmd := exec.CommandContext(ctx, "sh", "-c", "exec "+os.Getenv(joinVariable))
		cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(os.Interrupt) }, time.Minute
		token := cluster.State.Object("cluster_registration_token.0")
		cmd.Env = append(os.Environ(),
			"CLUSTER_NAME="+cluster.State.String("name"), "NODE_TOKEN="+token.String("token"),
			"NODE_COMMAND="+token.String("node_command")+" --etcd --controlplane --worker")
		cmd.Stdout, cmd.Stderr = &output, &output
		Must(r.t, cmd.Start())
		ended := make(chan struct{})
		go func() {
			defer close(ended)
			if err := cmd.Wait(); err != nil {
				failed <- err
			}
		}()
		r.t.Cleanup(func() {
			cancel()
			<-ended
		})
	}
	for deadline := time.Now().Add(longestJoin); ; time.Sleep(time.Second) {
		stored, err := provisioning.Clusters(r.Admin()).Get(r.t.Context(), cluster.ID())
		Must(r.t, err)
		switch {
		case stored.Holds("Updated"):
			return
		case len(failed) > 0:
			r.t.Fatalf("the command in %s has failed: %v\n%s", joinVariable, <-failed, &output)
		case time.Now().After(deadline):
			r.t.Fatalf("the cluster is not ready after %s: %s", longestJoin, stored.Condition("Updated").String("message"))
		}
	}
}
