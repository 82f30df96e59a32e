package fleet_test

import (
	"testing"
	"time"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

func TestWhatATargetNamesMustExist(t *testing.T) {
	play(t, standin.Options{}, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider) {
		for typeName, config := range map[string]func(...any) values{gitRepo: repo, helmOp: chart} {
			for argument, name := range map[string]string{"cluster_name": "local", "cluster_group": "default"} {
				source, good, typo := p.Resource(typeName), config("target", values{argument: name}), config("target", values{argument: "typo"})
				refused := func(config values, want string) {
					t.Helper()
					requests := r.During(func() { acctest.Contains(t, source.TryApply(config).Errors(), argument+` "typo"`, want) })
					acctest.Equal(t, "the writes", acctest.Count(requests, func(request acctest.Request) bool { return request.Method != "GET" }), 0)
				}
				refused(acctest.With(typo, "wait_for_ready", true), `the workspace "fleet-local"`)
				acctest.Contains(t, source.Apply(typo).Warnings(), argument+` "typo"`)
				acctest.Equal(t, "the warnings", source.Apply(good).Warnings(), "")
				refused(typo, "would uninstall the source from the old target's clusters")
				source.Converged(good)
				source.Destroy()
			}
		}
	})
}

func TestANamedClusterIsWaitedForUntilFleetHasIt(t *testing.T) {
	play(t, standin.Options{}, func(t *testing.T, r *acctest.Rancher, p *acctest.Provider) {
		git, targets := p.Resource(gitRepo), []values{}
		for _, name := range []string{"first", "second"} {
			id := p.Create("rancher2_cluster", values{"name": name, "generate_kube_config": false}).ID()
			targets = append(targets, values{"cluster_name": name})
			config := repo("workspace", "fleet-default", "wait_for_ready", true, "target", targets)
			acctest.Contains(t, git.TryApply(config).Errors(), "timed out", `the cluster "`+name+`"`)
			time.AfterFunc(time.Minute, func() { r.ConnectCluster(id, "k3s") })
			acctest.Equal(t, "the warnings", git.Apply(config).Warnings(), "")
			acctest.Equal(t, "the ready clusters", values(r.Objects()["local/fleet.cattle.io.bundle/fleet-default/apps"]).Get("status.summary.ready"), len(targets))
		}
	})
}
