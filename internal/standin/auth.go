package standin

// registerAuth adds the rules of authentication providers and OIDC clients.
func registerAuth(*world) {}
