package manifests

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"sync"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/manifests/readiness"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// Await waits until the object meets a goal, starting from the copy in hand. A final failure ends the wait.
// It returns the last copy that it saw, also with an error.
func (m *Manifest) Await(ctx context.Context, live wire.Object, goal readiness.Goal) (wire.Object, error) {
	if goal.IsEmpty() {
		return live, nil
	}
	if goal.Ready && live.Condition("Ready") == nil && m.reportsReady(ctx) {
		goal.Conditions = append(slices.Clone(goal.Conditions), readiness.Condition{Type: "Ready", Status: "True"})
	}
	inHand := true
	err := m.clients.Wait(ctx, fmt.Sprintf("%q", m.ID), func(ctx context.Context) (bool, string, error) {
		if !inHand {
			fresh, err := m.read(ctx)
			if rest.AsError(err).NotFound() && DeletesItself(live) {
				fresh, err = m.outcomeOfDeletedJob(ctx, live)
			}
			if err != nil {
				return false, "", err
			}
			live = fresh
		}
		inHand = false
		verdict := goal.Judge(live)
		if verdict.Failure != "" {
			failure := strings.TrimSuffix(verdict.Failure, ".")
			return false, "", fmt.Errorf("%q has ended in a state that was not waited for: %s", m.ID, failure)
		}
		return verdict.Pending == "", verdict.Pending, nil
	})
	if err == nil || ctx.Err() != nil {
		return live, err
	}
	if trouble := readiness.Trouble(live, m.podsOf(ctx, live)); trouble != "" {
		err = fmt.Errorf("%w. %s", err, trouble)
	}
	return live, err
}

// definitions caches, by cluster, API version and plural, whether a kind's objects report a Ready condition.
type definitions struct{ reportsReady sync.Map }

// reportsReady is false for a built-in kind, and for a user who may not read the kind's definition.
func (m *Manifest) reportsReady(ctx context.Context) bool {
	if !IsCustomResource(wire.Object{"apiVersion": m.apiVersion}) {
		return false
	}
	cache, key := shared.RunState[definitions](m.clients), [3]string{m.ID.Cluster, m.apiVersion, m.Plural}
	if known, cached := cache.reportsReady.Load(key); cached {
		return known == true
	}
	const group, kind = "apiextensions.k8s.io", "CustomResourceDefinition"
	id := ID{Cluster: m.ID.Cluster, Group: group, Kind: kind, Name: m.Plural + "." + m.ID.Group}
	ofKind := New(m.clients, id, group+"/v1")
	ofKind.Plural = "customresourcedefinitions"
	definition, err := ofKind.read(ctx)
	if err != nil {
		// kstatus alone decides for this object. The next object asks again, since the failure may pass.
		return false
	}
	_, version, _ := strings.Cut(m.apiVersion, "/")
	reports := readiness.ReportsReady(definition, version)
	cache.reportsReady.Store(key, reports)
	return reports
}

// DeletesItself reports whether an object is a Job that Kubernetes deletes some time after it has ended.
func DeletesItself(object wire.Object) bool {
	return IDOf("", object).Is(JobKind) && object.Get("spec.ttlSecondsAfterFinished") != nil
}

// outcomeOfDeletedJob returns the Job with the condition that it ended on.
// A Job that deletes itself does so after a failure too, and only its events are left to tell which it was.
func (m *Manifest) outcomeOfDeletedJob(ctx context.Context, job wire.Object) (wire.Object, error) {
	events := shared.KubernetesType{APIVersion: "v1", Kind: "Event", Plural: "events", Namespaced: true}
	query := url.Values{"fieldSelector": {"involvedObject.uid=" + job.String("metadata.uid")}}
	failures := []string{
		"BackoffLimitExceeded", "DeadlineExceeded", "PodFailurePolicy", "FailedIndexes", "MaxFailedIndexesExceeded",
	}
	var ending wire.Object
	// The controller sends its events in the background, so they may come a moment late.
	err := m.clients.WaitBriefly(ctx, "the events of the Job", rest.CacheLag, func(ctx context.Context) (bool, error) {
		found, err := m.api.List(ctx, events, m.ID.Namespace, query)
		for _, event := range found {
			switch reason := event.String("reason"); {
			case reason == "Completed":
				ending = wire.Object{"type": "Complete", "status": "True"}
			case slices.Contains(failures, reason):
				ending = wire.Object{"type": "Failed", "status": "True", "reason": reason, "message": event["message"]}
			}
		}
		return ending != nil, err
	})
	if err != nil && !shared.IsRefusedOrMissing(err) {
		return nil, err
	}
	if ending == nil {
		return nil, errors.New("the Job was deleted during the wait, and no event shows whether it succeeded. " +
			"Raise its ttlSecondsAfterFinished, or let this user list events")
	}
	ended := job.Clone()
	ended.Set("status.conditions", []wire.Object{ending})
	return ended, nil
}

// podsOf returns the pods of a workload, if they can be listed in a moment. They serve only to explain a failure.
func (m *Manifest) podsOf(ctx context.Context, live wire.Object) []wire.Object {
	if m.ID.Is("Pod") {
		return []wire.Object{live}
	}
	labels := live.StringMap("spec.selector.matchLabels")
	if len(labels) == 0 || live.Object("spec.template") == nil {
		return nil
	}
	var terms []string
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		terms = append(terms, key+"="+labels[key])
	}
	asking, cancel := context.WithTimeout(ctx, shared.AdviceTimeout)
	defer cancel()
	podType := shared.KubernetesType{APIVersion: "v1", Kind: "Pod", Plural: "pods", Namespaced: true}
	pods, _ := m.api.List(asking, podType, m.ID.Namespace, url.Values{"labelSelector": {strings.Join(terms, ",")}})
	return pods
}
