package standin

// registerWorkloads adds the rules of a cluster's secrets, config maps, storage classes, catalogs and apps.
func registerWorkloads(*world) {}
