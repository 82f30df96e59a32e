package standin

// AddSystemObjects gives a cluster a sample of what Kubernetes, Rancher and Fleet put in a real one, with the marks that they carry there.
func (s *Server) AddSystemObjects(cluster string) {
	const role, binding = "v1:rbac.authorization.k8s.io.clusterrole", "v1:rbac.authorization.k8s.io.clusterrolebinding"
	marked := func(field, key, value string) object { return object{"metadata": object{field: object{key: value}}} }
	bootstrapped := marked("labels", "kubernetes.io/bootstrapping", "rbac-defaults")
	s.locked(func(w *world) {
		for _, sample := range []struct {
			kind, id string
			o        object
		}{
			{"v1:apps.deployment", "cattle-system/cattle-cluster-agent", object{}},
			{"v1:serviceaccount", "default/default", object{}},
			{role, "cluster-admin", bootstrapped},
			{role, "system:node", bootstrapped},
			{role, "cattle-admin", object{}},
			{role, "proxy-clusterrole-kubeapiserver", object{}},
			{role, "project-owner-promoted", object{}},
			{role, "cluster-owner", marked("annotations", "authz.cluster.cattle.io/clusterrole-owner", "cluster-owner")},
			{binding, "cluster-admin", bootstrapped},
			{binding, "crb-5rblrv2b2h", object{}},
			{binding, "globaladmin-user-gn8ww", marked("annotations", "authz.cluster.cattle.io/globalrole", "admin")},
		} {
			w.put(cluster, sample.kind, sample.id, sample.o)
		}
	})
}
