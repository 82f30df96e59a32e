package standin

import (
	"cmp"
	"fmt"
	"net/http"
	"reflect"
	"strconv"
	"strings"
)

const definitionKind = "v1:apiextensions.k8s.io.customresourcedefinition"

// registerKubernetesTypes adds custom resources, cluster roles, and two types whose defaults are those of pkg/apis/*/v1/defaults.go in Kubernetes.
func registerKubernetesTypes(w *world) {
	established := map[*record]any{}
	w.add(w.defineV1(attributes{Group: "apiextensions.k8s.io", Version: "v1", Kind: "CustomResourceDefinition", Resource: "customresourcedefinitions"}), rules{
		watch: func(w *world, r *record) {
			if spec := normal(r.obj["spec"]); !reflect.DeepEqual(spec, established[r]) {
				established[r] = spec
				w.later(r, func() { w.establish(r) })
			}
		},
		removed: func(w *world, r *record) {
			if k := w.byPath[rootV1+"/"+text(r.obj, "spec", "group")+"."+text(r.obj, "spec", "names", "plural")]; k != nil {
				w.dropAll(w.all(r.cluster, k.name))
			}
		},
	})
	w.add(w.defineV1(attributes{Group: "networking.k8s.io", Version: "v1", Kind: "NetworkPolicy", Resource: "networkpolicies", Namespaced: true}), rules{
		validate: func(_ *call, _, next object) *reply {
			spec := ensure(next, "spec")
			if ensure(spec, "podSelector"); spec["policyTypes"] == nil {
				spec["policyTypes"] = []any{"Ingress", "Egress"}[:1+min(1, len(items(spec, "egress")))]
			}
			for _, rule := range append(children(spec, "ingress"), children(spec, "egress")...) {
				defaultProtocols(rule)
			}
			return nil
		},
	})
	w.defineV1(attributes{Group: "rbac.authorization.k8s.io", Version: "v1", Kind: "ClusterRole", Resource: "clusterroles"})
	rollOut := func(c *call, r *record) { c.later(r, func() { c.rollOutDeployment(r) }) }
	w.add("v1:apps.deployment", rules{validate: validateDeployment, created: rollOut, updated: func(c *call, r *record, _ object) { rollOut(c, r) }})
}

// establish serves a definition's first version.
func (w *world) establish(r *record) {
	spec := child(r.obj, "spec")
	a := attributes{
		Group: text(spec, "group"), Version: text(append(children(spec, "versions"), nil)[0], "name"), Kind: text(spec, "names", "kind"),
		Resource: text(spec, "names", "plural"), Namespaced: spec["scope"] == "Namespaced", CRD: true,
	}
	if known := w.byPath[rootV1+"/"+a.Group+"."+a.Resource]; known != nil {
		if known.custom {
			*w.schemaOf(known).Attributes = a
			for _, stored := range w.all(r.cluster, known.name) {
				stored.obj["apiVersion"] = a.apiVersion()
			}
		}
	} else {
		name := w.defineV1(a)
		w.kind(name).custom = true
		w.add(name, rules{serve: func(c *call) *reply {
			if c.installed(c.kind) {
				return nil
			}
			return respond(http.StatusNotFound, nil)
		}})
	}
	w.mark(ensure(r.obj, "status"), "True", "NamesAccepted", "Established")
}

// installed is false for a custom resource that the call's cluster has no definition of.
func (c *call) installed(k *kind) bool {
	if !k.custom {
		return true
	}
	definition := c.get(c.cluster, definitionKind, k.qualified())
	return definition != nil && statusOf(child(definition.obj, "status"), "Established") == "True"
}

func defaultProtocols(holder object) {
	for _, port := range children(holder, "ports") {
		port["protocol"] = cmp.Or(text(port, "protocol"), "TCP")
	}
}

func validateDeployment(c *call, old, next object) *reply {
	spec := ensure(next, "spec")
	if old != nil && !reflect.DeepEqual(at(old, "spec", "selector"), spec["selector"]) {
		return c.invalid(text(next, "metadata", "name"), "spec.selector: Invalid value: field is immutable")
	}
	for name, value := range (object{"replicas": 1, "revisionHistoryLimit": 10}) {
		if spec[name] == nil {
			spec[name] = value
		}
	}
	for _, container := range children(spec, "template", "spec", "containers") {
		container["imagePullPolicy"] = cmp.Or(text(container, "imagePullPolicy"), "IfNotPresent")
		defaultProtocols(container)
		// A quantity is stored in its canonical form.
		for _, amounts := range []object{child(container, "resources", "limits"), child(container, "resources", "requests")} {
			if cores, err := strconv.ParseFloat(scalarText(amounts["cpu"]), 64); err == nil {
				amounts["cpu"] = strings.TrimSuffix(fmt.Sprint(int(cores*1000), "m"), "000m")
			}
		}
	}
	if old == nil {
		child(next, "metadata")["generation"] = 1
	}
	return nil
}

// rollOutDeployment starts no pod. An image from a host that ends in ".invalid" never becomes available.
func (w *world) rollOutDeployment(r *record) {
	status := ensure(r.obj, "status")
	status["observedGeneration"] = number(r.obj, "metadata", "generation")
	w.mark(status, "True", "Available")
	for _, container := range children(r.obj, "spec", "template", "spec", "containers") {
		if strings.Contains(text(container, "image"), ".invalid/") {
			setCondition(status, "Available", "False", w.timestamp())["message"] = "Deployment does not have minimum availability."
		}
	}
}
