package standin

// registerClusters adds the rules of v3 clusters and their drivers.
func registerClusters(*world) {}
