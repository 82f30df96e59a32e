package standin

import (
	"cmp"
	"net/http"
	"reflect"
)

const (
	definitionKind = "v1:apiextensions.k8s.io.customresourcedefinition"
	webhookKind    = "v1:admissionregistration.k8s.io.validatingwebhookconfiguration"
)

// registerKubernetesTypes adds custom resources and some built-in kinds. Their defaults are those of pkg/apis/*/v1/defaults.go in Kubernetes.
func registerKubernetesTypes(w *world) {
	established := map[*record]any{}
	w.add(w.defineV1(attributes{Group: "apiextensions.k8s.io", Version: "v1", Kind: "CustomResourceDefinition", Resource: "customresourcedefinitions"}), rules{
		validate: func(c *call, old, next object) *reply {
			if scope := at(next, "spec", "scope"); old != nil && at(old, "spec", "scope") != scope {
				return c.invalid(text(next, "metadata", "name"), "spec.scope: Invalid value: %q: field is immutable", scope)
			}
			return nil
		},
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
	w.defineV1(attributes{Group: "rbac.authorization.k8s.io", Version: "v1", Kind: "ClusterRoleBinding", Resource: "clusterrolebindings"})
	w.defineV1(attributes{Group: "admissionregistration.k8s.io", Version: "v1", Kind: "ValidatingWebhookConfiguration", Resource: "validatingwebhookconfigurations"})
	w.add("v1:service", rules{validate: func(c *call, _, next object) *reply {
		if name := text(next, "spec", "externalName"); name != "" && !dnsSubdomain.MatchString(name) {
			return c.invalid(text(next, "metadata", "name"), "spec.externalName: Invalid value: %q: a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters", name)
		}
		return nil
	}})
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
