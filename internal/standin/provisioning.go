package standin

// registerProvisioning adds the rules of provisioning clusters, machine configs, cloud credentials and node drivers.
func registerProvisioning(*world) {}
