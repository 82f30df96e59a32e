package fleet

import (
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/wire"
)

// gitFolder is one entry of a GitRepo's paths or bundles.
type gitFolder struct {
	path string
	// options is the file that takes the place of fleet.yaml, in an entry of bundles.
	options  string
	isBundle bool
}

func (f gitFolder) String() string {
	if f.isBundle {
		return fmt.Sprintf("the bundle with the base %q", f.path)
	}
	return fmt.Sprintf("the path %q", f.path)
}

// gitFolders returns the folders that Fleet scans. Fleet ignores paths if the GitRepo has bundles.
func gitFolders(repo wire.Object) (folders []gitFolder) {
	for _, bundle := range repo.Objects("spec.bundles") {
		folders = append(folders, gitFolder{bundle.String("base"), bundle.String("options"), true})
	}
	if len(folders) > 0 {
		return folders
	}
	for _, entry := range repo.Strings("spec.paths") {
		folders = append(folders, gitFolder{path: entry})
	}
	if len(folders) > 0 {
		return folders
	}
	return []gitFolder{{path: "."}}
}

// foldersOnlyIn returns the folders that repo has and other lacks. other may be nil.
func foldersOnlyIn(repo, other wire.Object) []gitFolder {
	return slices.DeleteFunc(gitFolders(repo), func(f gitFolder) bool {
		return other != nil && slices.Contains(gitFolders(other), f)
	})
}

var notInBundleName = regexp.MustCompile(`[^a-z0-9]+`)

// names reports whether a bundle has a name that Fleet derives from this folder, or from a folder below it.
// The answer is only a hint, since a fleet.yaml can give its bundle any name.
func (f gitFolder) names(repo, bundle wire.Object) bool {
	// Fleet cuts a longer name to this length, and adds a hash.
	const longestKept = 47
	literal, wildcard := f.path, strings.IndexAny(f.path, "*?[")
	if wildcard >= 0 {
		literal = f.path[:wildcard]
	}
	prefix := strings.ToLower(path.Join(repo.String("metadata.name"), literal))
	prefix = strings.Trim(notInBundleName.ReplaceAllString(prefix, "-"), "-")
	if wildcard < 0 {
		prefix += "-"
	}
	return strings.HasPrefix(bundle.String("metadata.name")+"-", prefix[:min(len(prefix), longestKept)])
}

// dropsBundle reports whether, by its name, a bundle comes from a folder that a change removes.
func dropsBundle(before, wanted, bundle wire.Object) bool {
	names := func(f gitFolder) bool { return f.names(before, bundle) }
	return slices.ContainsFunc(foldersOnlyIn(before, wanted), names) && !slices.ContainsFunc(gitFolders(wanted), names)
}

// checkFolders does a dry run of a change that would delete bundles if the repository lacked a folder.
// Fleet's job first deletes the bundles that it no longer finds, and only then reports that it found nothing.
func (s Store) checkFolders(ctx context.Context, before, wanted wire.Object) error {
	if !s.isGitRepo() {
		return nil
	}
	// The job fails only if all of its folders are empty, so each new folder gets a dry run of its own.
	var folderSets [][]gitFolder
	if len(foldersOnlyIn(before, wanted)) > 0 {
		folderSets = slices.Collect(slices.Chunk(foldersOnlyIn(wanted, before), 1))
	}
	if specDiffers(before, wanted, "repo", "branch") {
		folderSets = slices.Collect(slices.Chunk(gitFolders(wanted), 1))
	} else if len(folderSets) == 0 && specDiffers(before, wanted, "revision") {
		// A commit may delete a folder on purpose. A new revision is a mistake only if it has none of the folders.
		folderSets = [][]gitFolder{gitFolders(wanted)}
	}
	if len(folderSets) == 0 {
		return nil
	}
	running, err := s.bundles(ctx, before)
	if err != nil && !shared.IsRefusedOrMissing(err) || err == nil && len(running) == 0 {
		return err
	}
	empty, err := s.dryRunAll(ctx, before, wanted, running, folderSets)
	switch {
	case err != nil:
		return fmt.Errorf("nothing was changed, because a dry run of the change failed. "+
			"Correct the cause and apply again: %w", err)
	case len(empty) > 0:
		return fmt.Errorf("the repository has nothing to deploy at %s, so Fleet would uninstall what runs and deploy "+
			"nothing in its place. Nothing was changed. Check the spelling, and that the branch or revision "+
			"has the folder", strings.Join(empty, " or "))
	}
	return nil
}

// checkNewFolders looks for a new folder that gave no bundle. Fleet reports none as long as another folder gives a
// bundle.
func (s Store) checkNewFolders(ctx context.Context, before, repo wire.Object, bundles []wire.Object) error {
	if !s.isGitRepo() || len(bundles) == 0 || len(gitFolders(repo)) == 1 {
		return nil
	}
	// If this check failed an apply with wait_for_ready, the next apply changes nothing and must still fail.
	// So every folder counts as new then.
	if s.WaitForReady && wire.SameJSON(before["spec"], repo["spec"]) {
		before = nil
	}
	withoutBundle := slices.DeleteFunc(foldersOnlyIn(repo, before), func(f gitFolder) bool {
		return slices.ContainsFunc(bundles, func(bundle wire.Object) bool { return f.names(repo, bundle) })
	})
	empty, err := s.dryRunAll(ctx, repo, repo, bundles, slices.Collect(slices.Chunk(withoutBundle, 1)))
	switch {
	case err != nil || len(empty) == 0:
		return err
	case s.WaitForReady:
		return fmt.Errorf("the repository has nothing to deploy at %s. "+
			"Check the spelling, and that the branch or revision has the folder", strings.Join(empty, " or "))
	}
	shared.Warn(ctx, "A folder has nothing to deploy", "The repository of %q has nothing to deploy at %s. "+
		"Check the spelling.", s.ID(repo), strings.Join(empty, " or "))
	return nil
}
