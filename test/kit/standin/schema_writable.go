package standin

import (
	"maps"
	"slices"
	"strings"
)

// WritableFields returns the dotted paths of the fields that a create or an update of a type can set, sorted. A list
// adds no step to a path, and a map of objects adds "*". The type is a v3 schema's id, or a v1 type whose fields are listed here.
func (s *Server) WritableFields(typeName string) (paths []string) {
	if spec := map[string]map[string]string{provisioningKind: provisioningSpec(), auditPolicyKind: auditPolicySpec(), repoKind: repositorySpec()}[typeName]; spec != nil {
		paths = specPaths(spec, "")
	}
	s.locked(func(w *world) {
		for _, root := range []string{rootManagement, rootProject, rootCluster} {
			if of := w.schemas[root][typeName]; of != nil && paths == nil {
				paths = w.writablePaths(root, of, "")
			}
		}
	})
	slices.Sort(paths)
	return paths
}

func specPaths(spec map[string]string, parent string) (paths []string) {
	if _, isMap := spec[parent+".*"]; isMap {
		return specPaths(spec, parent+".*")
	}
	if _, listed := spec[parent]; !listed {
		return []string{"spec." + parent}
	}
	for name := range strings.FieldsSeq(spec[parent]) {
		paths = append(paths, specPaths(spec, strings.TrimPrefix(parent+"."+name, "."))...)
	}
	return paths
}

func (w *world) writablePaths(root string, s *schema, prefix string) (paths []string) {
	for _, name := range slices.Sorted(maps.Keys(s.Fields)) {
		f, path := s.Fields[name], prefix+name
		if !f.Create && !f.Update {
			continue
		}
		inner, isMap := elementType(f.Type, "map")
		if inner, _ = elementType(inner, "array"); isMap {
			path += ".*"
		}
		if nested := w.schemas[root][inner]; nested != nil {
			paths = append(paths, w.writablePaths(root, nested, path+".")...)
		} else {
			paths = append(paths, prefix+name)
		}
	}
	return paths
}
