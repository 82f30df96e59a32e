package standin

// registerProjects adds the rules of projects, namespaces and what they hold.
func registerProjects(*world) {}
