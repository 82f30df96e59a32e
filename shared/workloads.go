package shared

import (
	"context"
	"errors"
	"fmt"
	"strings"
)

// workloads is a v1 collection whose ids in the state start with their cluster's.
func (c *Clients) workloads(clusterID, plural string) Collection {
	col := c.Kubernetes(clusterID, plural)
	col.idPrefix = clusterID + "."
	// A project's members lose their rights in a namespace with the namespace itself.
	col.witness = func(ctx context.Context, id string) error {
		namespace, _, namespaced := strings.Cut(strings.TrimPrefix(id, clusterID+"."), "/")
		if !namespaced {
			return nil
		}
		_, err := c.Namespaces(clusterID).kubernetes().Get(ctx, namespace)
		return err
	}
	return col
}

// ConfigMaps returns the store of a cluster's config maps.
func (c *Clients) ConfigMaps(clusterID string) Collection {
	return c.workloads(clusterID, "configmaps")
}

// StorageClasses returns the store of a cluster's storage classes.
func (c *Clients) StorageClasses(clusterID string) Collection {
	return c.workloads(clusterID, "storage.k8s.io.storageclasses")
}

// WorkloadID is the id in the state of an object in a cluster. The namespace may be empty.
func WorkloadID(clusterID, namespace, name string) string {
	return clusterID + "." + strings.TrimPrefix(namespace+"/"+name, "/")
}

// GetIfPresent returns no object and no error for one that Rancher says is missing.
func GetIfPresent(ctx context.Context, store Store, id string) (Object, error) {
	object, err := store.Get(ctx, id)
	switch {
	case errors.Is(err, ErrHidden):
		return nil, fmt.Errorf("whether %q exists cannot be told: give this user the right to read it: %w", id, err)
	case errors.Is(err, ErrGone):
		return nil, nil
	}
	return object, err
}
