package standin

// registerAccess adds the rules of roles, their bindings and feature flags.
func registerAccess(*world) {}
