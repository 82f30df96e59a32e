package inventory

import (
	"context"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/identity"
	"terraform-provider-rancher2/shared/manifests"
	"terraform-provider-rancher2/shared/projects"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// `terraform query` offers what it lists for import. An object that something else manages would then have two owners,
// and a destroy would delete it from the cluster. These rules recognise such objects by their labels, annotations and
// names.

// metadataOf returns an object's labels and annotations, in the shape of either API.
func metadataOf(o wire.Object) (labels, annotations map[string]string) {
	if o.Object("metadata") != nil {
		return o.StringMap("metadata.labels"), o.StringMap("metadata.annotations")
	}
	return o.StringMap("labels"), o.StringMap("annotations")
}

// isDeployed reports whether an object comes from a Helm release, a Fleet bundle, or another tool that would restore
// it.
func isDeployed(o wire.Object) bool {
	labels, annotations := metadataOf(o)
	return annotations["meta.helm.sh/release-name"] != "" || labels["app.kubernetes.io/managed-by"] == "Helm" ||
		annotations["argocd.argoproj.io/tracking-id"] != "" || labels["kustomize.toolkit.fluxcd.io/name"] != "" ||
		labels["addonmanager.kubernetes.io/mode"] != "" || labels["fleet.cattle.io/managed"] == "true"
}

// isFleetsRelease reports whether an app is the Helm release by which Fleet's agent deploys a bundle.
func isFleetsRelease(app wire.Object) bool {
	return app.StringMap("spec.chart.metadata.annotations")["fleet.cattle.io/bundle-id"] != ""
}

var (
	// systemMark matches the keys of labels and annotations that only Kubernetes and Rancher put on their own objects.
	systemMark = regexp.MustCompile(
		`^(kubernetes\.io/bootstrapping|kube-aggregator\.kubernetes\.io/automanaged|apf\.kubernetes\.io/autoupdate-spec|` +
			`(endpoints|ipaddress)\.kubernetes\.io/managed-by|` +
			`(authz\.cluster\.(cattle|auth)\.io|pod-impersonation\.cattle\.io)/.*|` +
			`management\.cattle\.io/(system-namespace|ui-product|project-scoped-secret))$`)
	// systemManager matches the field managers of Kubernetes, its distributions and Fleet. Rancher also writes for the
	// users of its dashboard, as "rancher" and "agent", so only the names that its controllers use are here.
	systemManager = regexp.MustCompile(
		`^(kube-(apiserver|controller-manager|scheduler)|kubelet|kubeadm|k3s|rke2|deploy@.*|eks|` +
			`fleet(controller|agent|cli)|rancher-v.*)$`)
	// systemRBACName matches the roles and bindings that Kubernetes and Rancher make without any mark.
	systemRBACName = regexp.MustCompile(
		`^((system|kubeadm|eks):.*|cattle-.*|(crb|rb)-[a-z2-7]{10}|.*-promoted|crt-token-reader|` +
			`proxy-clusterrole-kubeapiserver|proxy-role-binding-kubernetes-master)$`)
	// backingNamespaceName matches the namespaces in which Rancher keeps what belongs to a cluster, a project or a
	// user.
	backingNamespaceName = regexp.MustCompile(
		`^((c-[a-z0-9]{5}|c-m-[a-z0-9]{8}|local)(-p-[a-z0-9]{5})?|p-[a-z0-9]{5}|` +
			`user-[a-z0-9]{5}|u-[a-z0-9]{5}([a-z0-9]{5})?)$`)
)

// belongsToTheSystem reports whether Kubernetes, Rancher or a controller made an object of any kind.
func belongsToTheSystem(id manifests.ID, o wire.Object) bool {
	labels, annotations := metadataOf(o)
	switch {
	case shared.MadeByController(o):
		return true
	// Whatever its name and place, somebody has applied it with this provider.
	case manifests.OwnFields(o) != nil:
		return false
	case projects.InRanchersNamespace(id.Namespace),
		id.Cluster == "local" && backingNamespaceName.MatchString(id.Namespace):
		return true
	case labels["app.kubernetes.io/managed-by"] == "rancher", hasSystemMark(labels), hasSystemMark(annotations):
		return true
	}
	if id.Group == "management.cattle.io" && comesWithRancher(id, o) {
		return true
	}
	return hasSystemName(id) || hasOnlySystemManagers(o)
}

// comesWithRancher recognises Rancher's built-in roles and drivers, and the kinds of which only Rancher makes objects.
func comesWithRancher(id manifests.ID, o wire.Object) bool {
	return o.Bool("builtin") || o.Bool("spec.builtin") || o.Bool("spec.builtIn") ||
		slices.Contains([]string{"Setting", "Feature", "AuthConfig", "DynamicSchema", "Node", "Token", "UserAttribute"},
			id.Kind)
}

func hasSystemMark(marks map[string]string) bool {
	for key := range marks {
		if systemMark.MatchString(key) {
			return true
		}
	}
	return false
}

func hasSystemName(id manifests.ID) bool {
	switch {
	case id.Group == "rbac.authorization.k8s.io":
		return systemRBACName.MatchString(id.Name)
	case id.Kind == "Namespace":
		return projects.SystemNamespace.MatchString(id.Name) ||
			id.Cluster == "local" && backingNamespaceName.MatchString(id.Name)
	case id.Kind == "CustomResourceDefinition", id.Kind == "APIService":
		return strings.HasSuffix(id.Name, ".cattle.io")
	case id.Kind == "ServiceAccount":
		return id.Name == "default"
	case id.Kind == "ClusterRepo":
		return isRanchersRepository(id.Name)
	}
	return id.Group == "" && id.Kind == "Node"
}

// hasOnlySystemManagers reports whether no user has set any field. Who writes the status says nothing of who made the
// object.
func hasOnlySystemManagers(o wire.Object) bool {
	authors := slices.DeleteFunc(o.Objects("metadata.managedFields"), func(entry wire.Object) bool {
		return entry["subresource"] != nil
	})
	return len(authors) > 0 && !slices.ContainsFunc(authors, func(entry wire.Object) bool {
		return !systemManager.MatchString(entry.String("manager"))
	})
}

func isRanchersRepository(name string) bool {
	return slices.Contains([]string{"rancher-charts", "rancher-partner-charts", "rancher-rke2-charts"}, name)
}

// derivedUserID matches the id that Rancher derives from a principal, for a system account or for somebody of an
// external provider.
var derivedUserID = regexp.MustCompile(`^u-[a-z2-7]{10}$`)

// systemAccounts returns a function that recognises the id of one of Rancher's system accounts. The v3 API shows those
// accounts to nobody. So if the caller may read every user, a derived id that the list lacks is a system account's.
func systemAccounts(ctx context.Context, c *shared.Clients) (func(userID string) bool, error) {
	users, err := identity.Users(c).List(ctx, nil)
	if err != nil && !rest.AsError(err).Refused(http.StatusForbidden) {
		return nil, err
	}
	listed := map[string]wire.Object{}
	for _, user := range users {
		listed[user.String("id")] = user
	}
	// Only a caller who may read every user is told that one does not exist. Anybody else is refused.
	_, err = identity.Users(c).Read(ctx, "u-nobody", rest.Rules{})
	seesAll := rest.AsError(err).NotFound()
	if err != nil && !shared.IsMissingOrHidden(err) {
		return nil, err
	}
	return func(id string) bool {
		return isSystemUser(listed[id]) || seesAll && listed[id] == nil && derivedUserID.MatchString(id)
	}, nil
}
