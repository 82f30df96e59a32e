package faults_test

import (
	"fmt"
	"testing"
	"time"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

// inCluster gives the configuration of a type that lives in a downstream cluster.
func inCluster(typeName, cluster, name, value string) values {
	switch typeName {
	case "rancher2_namespace":
		return values{"project_id": cluster + ":", "name": name, "labels": values{"key": value}}
	case "rancher2_manifest":
		return values{"cluster_id": cluster, "manifest": fmt.Sprintf("{apiVersion: v1, kind: ConfigMap, metadata: {name: %s}, data: {key: %s}}", name, value)}
	}
	return values{"cluster_id": cluster, "name": name, "labels": values{"key": value}, "data": values{"key": value}}
}

func downstreamTypes() []string {
	return []string{"rancher2_secret_v2", "rancher2_config_map_v2", "rancher2_namespace", "rancher2_manifest"}
}

// Each trouble begins at each request of a life in turn. That request is carried out, and its answer is lost.
func TestALifeRidesOutAClusterThatIsBrieflyAway(t *testing.T) {
	t.Parallel()
	for name, begin := range map[string]func(r *acctest.Rancher, cluster string){
		"the agent restarts":     func(r *acctest.Rancher, cluster string) { r.RestartAgent(cluster, 5*time.Second) },
		"the API server freezes": func(r *acctest.Rancher, cluster string) { time.AfterFunc(time.Minute, r.FreezeAPIServer(cluster)) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			inBubble(t, func(t *testing.T) {
				r := inMemory(t)
				p := r.Provider()
				cluster := connectedCluster(r, p, "edge")
				for _, typeName := range downstreamTypes() {
					live := func() {
						// Each life is a run of its own, so that all make the same requests.
						p.Forget()
						instance := p.Create(typeName, inCluster(typeName, cluster, "one", "first"))
						instance.Apply(inCluster(typeName, cluster, "one", "second"))
						instance.Destroy()
						time.Sleep(2 * time.Minute)
					}
					for at := range len(r.During(live)) {
						seen := 0
						lift := r.Inject(standin.Fault{Status: 502, Body: "Bad Gateway", After: true, Match: func(acctest.Request) bool {
							if seen++; seen == at+1 {
								time.AfterFunc(time.Nanosecond, func() { begin(r, cluster) })
							}
							return seen == at+1
						}})
						live()
						lift()
					}
				}
			})
		})
	}
}

func TestARefreshKeepsWhatIsInAFrozenCluster(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		r := inMemory(t)
		p := r.Provider()
		cluster := connectedCluster(r, p, "edge")
		var all []*acctest.Resource
		for i := range 60 {
			typeName := downstreamTypes()[i%len(downstreamTypes())]
			all = append(all, p.Create(typeName, inCluster(typeName, cluster, fmt.Sprint("n", i), "first")))
		}
		r.FreezeAPIServer(cluster)
		ended := tenAtATime(len(all), func(i int) {
			acctest.Contains(t, all[i].Refresh().Warnings(), "not connected", cluster)
			acctest.Equal(t, "whether it is in the state", all[i].State != nil, true)
		})
		if took := ended[len(ended)-1]; took > 30*time.Second {
			t.Errorf("the refresh took %s, which is more than one wait for the whole cluster", took)
		}
	})
}

func TestATypeThatIsNotInstalledIsNoOutage(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		r := inMemory(t)
		cluster := connectedCluster(r, r.Provider(), "edge")
		started := time.Now()
		_, err := r.Admin().Kubernetes(cluster, "example.com.widgets").Get(t.Context(), "one")
		acctest.Contains(t, fmt.Sprint(err), "its type is not installed")
		acctest.Equal(t, "the time that it took", time.Since(started), 0)
	})
}
