package shared

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"strings"
)

// Registries is the store of a project's registry credentials.
type Registries struct{ ProjectSecrets }

// Registries returns the store of a project's registry credentials. The namespace may be empty.
func (c *Clients) Registries(projectID, namespace string) Registries {
	return Registries{c.projectSecrets(projectID, namespace, "dockerCredentials")}
}

// Update implements Store. v3 shows no password and replaces all entries at once, so those
// that the plan does not change get their passwords from the Kubernetes secret.
func (s Registries) Update(ctx context.Context, id string, change func(Object) error) (Object, error) {
	passwords, err := s.passwords(ctx, id)
	if err != nil {
		return nil, err
	}
	for _, password := range passwords {
		ctx = WithSecrets(ctx, password)
	}
	return s.ProjectSecrets.Update(ctx, id, func(registry Object) error {
		shown := registry.Object("registries").Clone()
		for address, entry := range registry.Object("registries") {
			if password, known := passwords[address]; known && AsObject(entry) != nil {
				AsObject(entry)["password"] = Recovered(password)
			}
		}
		whole := registry.Object("registries").Clone()
		err := change(registry)
		if len(whole) > 0 && SameJSON(whole, registry["registries"]) {
			registry.Set("registries", shown)
		}
		return err
	})
}

// passwords gives them by address, or none if the secret cannot be seen.
func (s Registries) passwords(ctx context.Context, id string) (map[string]string, error) {
	cluster := s.cluster
	if s.namespace == "" {
		cluster = "local"
	}
	secret, err := decoded(s.clients.Kubernetes(cluster, "secrets").Get(ctx, v1ID(id)))
	if err != nil && !errors.Is(err, ErrGone) && !errors.Is(err, ErrHidden) {
		return nil, err
	}
	var config Object
	_ = config.UnmarshalJSON([]byte(secret.StringMap("data")[".dockerconfigjson"])) // v3 shows no entry of one that is not JSON.
	passwords := map[string]string{}
	for address, entry := range config.Object("auths") {
		pair, _ := base64.StdEncoding.DecodeString(AsObject(entry).String("auth"))
		_, password, _ := strings.Cut(string(pair), ":")
		if password = cmp.Or(AsObject(entry).String("password"), password); password != "" {
			passwords[address] = password
		}
	}
	return passwords, nil
}
