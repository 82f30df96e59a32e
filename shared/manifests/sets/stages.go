package sets

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"terraform-provider-rancher2/shared/manifests"
	"terraform-provider-rancher2/shared/wire"
)

// A stage is a group of objects that are applied in parallel, after the stages before it.
type stage int

const (
	// foundations are what other objects cannot exist without.
	foundations stage = iota
	// settings are what pods and bindings refer to. A pod that started first would run with the old ones.
	settings
	workloads
	// extensions make the API server depend on a service.
	extensions
	// customResources come after those extensions that handle them, and do not wait for the others.
	customResources
)

func stageOf(manifest wire.Object) stage {
	const rbac, admission = ".rbac.authorization.k8s.io", ".admissionregistration.k8s.io"
	switch id := manifests.IDOf("", manifest); {
	case id.Is(manifests.NamespaceKind, manifests.DefinitionKind):
		return foundations
	case id.Is("ValidatingWebhookConfiguration"+admission, "MutatingWebhookConfiguration"+admission),
		id.Is("ValidatingAdmissionPolicyBinding"+admission, "APIService.apiregistration.k8s.io"):
		return extensions
	case manifests.IsCustomResource(manifest):
		return customResources
	case strings.EqualFold(id.Group, "apps"), strings.EqualFold(id.Group, "batch"),
		id.Is("Pod", "ReplicationController", "RoleBinding"+rbac, "ClusterRoleBinding"+rbac):
		return workloads
	}
	return settings
}

func (a *applying) writeStages(ctx context.Context) error {
	for _, current := range []stage{foundations, settings, workloads} {
		keys := a.outdated(current)
		err := a.writeAll(ctx, keys)
		if err == nil && current == foundations {
			// A definition's kind is served only once the definition is established.
			err = a.awaitReady(ctx, keys)
		}
		if err != nil {
			return err
		}
	}
	return a.writeExtensionsAndCustomResources(ctx)
}

// outdated returns the keys of a stage's objects that must be written.
func (a *applying) outdated(of stage) []string {
	return slices.DeleteFunc(keysOf(a.content), func(key string) bool {
		return stageOf(a.content[key]) != of || a.isUpToDate(key)
	})
}

func (a *applying) writeAll(ctx context.Context, keys []string) error {
	return inParallel(keys, func(key string) error {
		ctx := a.withSecretsOf(ctx, a.content[key])
		return about(ctx, key, a.write(ctx, key))
	})
}

// writeExtensionsAndCustomResources writes each object as soon as what it depends on is there. The two stages overlap
// because a webhook's pods may need a custom resource, such as the Certificate that becomes their Secret.
func (a *applying) writeExtensionsAndCustomResources(ctx context.Context) error {
	// The first failure ends the waits, and lets the writes that have begun finish.
	steps, waiting := errgroup.WithContext(ctx)
	awaitPods := a.podAwaiter(waiting)

	writeExtension := map[string]func() error{}
	for _, key := range a.outdated(extensions) {
		writeExtension[key] = runOnce(func() error {
			if err := awaitPods(key); err != nil {
				return fmt.Errorf("%w.\n\n%s was not applied, because it calls those pods", err, key)
			}
			return a.writeAll(ctx, []string{key})
		})
	}
	byGroup := map[string][]string{}
	for _, key := range a.outdated(customResources) {
		group := manifests.IDOf("", a.content[key]).Group
		byGroup[group] = append(byGroup[group], key)
	}

	for _, write := range writeExtension {
		steps.Go(write)
	}
	for group, keys := range byGroup {
		steps.Go(func() error {
			for _, handler := range a.content.handlersOf(group) {
				if write := writeExtension[handler]; write != nil {
					if err := write(); err != nil {
						return err
					}
				} else if err := awaitPods(handler); err != nil {
					return fmt.Errorf("%w.\n\nThese objects were not applied, because they need those pods: %s",
						err, abridged(keys, ", "))
				}
			}
			return a.writeAll(ctx, keys)
		})
	}
	return steps.Wait()
}

// podAwaiter returns a function that waits for the pods behind the services that an object calls.
// A webhook without pods would fail every request that it matches. Parallel calls share the wait for a workload.
func (a *applying) podAwaiter(ctx context.Context) func(key string) error {
	awaitWorkload := map[string]func() error{}
	for key := range a.content {
		awaitWorkload[key] = runOnce(func() error { return a.awaitReady(ctx, []string{key}) })
	}
	return func(key string) error {
		if !a.WaitForReady {
			return nil
		}
		for _, workload := range a.content.servingWorkloads(a.content[key]) {
			if err := awaitWorkload[workload](); err != nil {
				return err
			}
		}
		return nil
	}
}

// handlersOf returns the keys of the objects that send the requests for an API group to a service: its definitions,
// which may have a conversion webhook, its APIServices, and the webhook configurations that match it.
func (content Content) handlersOf(group string) (keys []string) {
	var forEveryGroup []string
	isDefinedHere, hasOwnExtension := false, false
	for _, key := range keysOf(content) {
		object := content[key]
		isDefinition := manifests.IDOf("", object).Is(manifests.DefinitionKind)
		if !isDefinition && stageOf(object) != extensions {
			continue
		}
		groups := []string{object.String("spec.group")}
		for _, webhook := range object.Objects("webhooks") {
			for _, rule := range webhook.Objects("rules") {
				groups = append(groups, rule.Strings("apiGroups")...)
			}
		}
		if slices.Contains(groups, group) {
			keys = append(keys, key)
			isDefinedHere = isDefinedHere || isDefinition
			hasOwnExtension = hasOwnExtension || !isDefinition
		} else if slices.Contains(groups, "*") {
			forEveryGroup = append(forEveryGroup, key)
		}
	}
	// A policy engine's webhook matches every group, also that of the Certificate which its own pods need.
	// It is taken to be meant for a group only if the file defines the group and has no other webhook for it.
	if isDefinedHere && !hasOwnExtension {
		keys = append(keys, forEveryGroup...)
	}
	return keys
}

// servingWorkloads returns the keys of the workloads behind the services that an extension or a definition calls.
func (content Content) servingWorkloads(caller wire.Object) (keys []string) {
	references := []wire.Object{
		caller.Object("spec.service"),
		caller.Object("spec.conversion.webhook.clientConfig.service"),
	}
	for _, webhook := range caller.Objects("webhooks") {
		references = append(references, webhook.Object("clientConfig.service"))
	}
	for _, reference := range references {
		namespace := reference.String("namespace")
		selector := content[path.Join("Service", namespace, reference.String("name"))].StringMap("spec.selector")
		if len(selector) == 0 {
			continue
		}
		for key, workload := range content {
			id := manifests.IDOf("", workload)
			if id.Group == "apps" && id.Namespace == namespace && selects(selector, workload) {
				keys = append(keys, key)
			}
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

func selects(selector map[string]string, workload wire.Object) bool {
	labels := workload.StringMap("spec.template.metadata.labels")
	for key, value := range selector {
		if labels[key] != value {
			return false
		}
	}
	return true
}

// runOnce is sync.OnceValue, except that the other callers wait on a channel.
// The virtual clock of the tests stands still while a goroutine waits for a mutex.
func runOnce(work func() error) func() error {
	var begun atomic.Bool
	var err error
	done := make(chan struct{})
	return func() error {
		if begun.CompareAndSwap(false, true) {
			defer close(done)
			err = work()
		} else {
			<-done
		}
		return err
	}
}
