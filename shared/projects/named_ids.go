package projects

import (
	"context"
	"errors"
	"net/url"
	"regexp"
	"strings"

	"terraform-provider-rancher2/shared"
)

// generatedProjectID matches the project ids that Rancher generates. Other text may be an id too, or a display name.
var generatedProjectID = regexp.MustCompile(`^p-[a-z0-9]{5}$`)

// MayBeProjectName reports whether a project_id, or either half of it, could be a display name.
func MayBeProjectName(text string) bool {
	cluster, project, both := strings.Cut(text, ":")
	if text != strings.TrimSpace(text) || strings.Contains(text, "/") {
		return false
	}
	if !both {
		return shared.MayBeClusterName(text) && !generatedProjectID.MatchString(text)
	}
	return shared.MayBeClusterName(cluster) ||
		project != "" && !generatedProjectID.MatchString(strings.ToLower(project))
}

// ClusterIDsFor helps to explain a cluster_id that may be a display name. It returns the ids of the clusters with that
// name, or sets isID if Rancher confirms that the text is an id. If Rancher cannot be asked, it returns neither.
func ClusterIDsFor(ctx context.Context, c *shared.Clients, text string) (ids []string, isID bool) {
	if shared.GeneratedClusterID.MatchString(text) {
		return nil, true
	}
	return idsFor(ctx, c.ClusterRecords(), text, text, nil)
}

// ProjectIDsFor is ClusterIDsFor for a project's name, or for "<cluster>:<project>" with a name on either side.
// A cluster's name alone gives "<cluster id>:".
func ProjectIDsFor(ctx context.Context, c *shared.Clients, text string) (ids []string, isID bool) {
	cluster, project, both := strings.Cut(text, ":")
	clusters, clusterIsID := ClusterIDsFor(ctx, c, cluster)
	if clusterIsID {
		clusters = []string{cluster}
	}
	if !both && !clusterIsID {
		ids, _ = idsFor(ctx, Projects(c).Collection, "", text, nil)
		if ids != nil {
			return ids, false
		}
	}
	for _, clusterID := range clusters {
		id := clusterID + ":" + project
		named, projectIsID := []string(nil), project == "" || generatedProjectID.MatchString(project)
		if !projectIsID {
			named, projectIsID = idsFor(ctx, Projects(c).Collection, id, project, url.Values{"clusterId": {clusterID}})
		}
		if projectIsID && clusterIsID {
			return nil, true
		}
		ids = append(ids, named...)
		if projectIsID {
			ids = append(ids, id)
		}
	}
	return ids, false
}

// idsFor looks for an id, which may be empty, and failing that for a name in any letter case.
func idsFor(ctx context.Context, col shared.Collection, id, name string, filter url.Values) (ids []string, isID bool) {
	ctx, cancel := context.WithTimeout(ctx, shared.AdviceTimeout)
	defer cancel()
	if id != "" {
		if _, err := col.Get(ctx, id); !errors.Is(err, shared.ErrGone) && !errors.Is(err, shared.ErrHidden) {
			return nil, err == nil
		}
	}
	objects, _ := col.ReadList(ctx, filter)
	for _, object := range objects {
		if strings.EqualFold(object.String("name"), name) {
			ids = append(ids, col.ID(object))
		}
	}
	return ids, false
}
