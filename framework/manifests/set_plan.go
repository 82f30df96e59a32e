package manifests

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/manifests"
	"terraform-provider-rancher2/shared/manifests/sets"
	"terraform-provider-rancher2/shared/wire"
)

// parsedFiles caches the objects of each content by its digest.
// Terraform validates and plans a resource several times in one run, and a vendor's file takes a second to parse.
type parsedFiles struct{ byDigest sync.Map }

// content returns the objects of a configuration. Its error completes a sentence about the argument.
func (f *parsedFiles) content(config mapping.Values) (sets.Content, error) {
	text := config.String(contentName)
	if strings.TrimSpace(text) == "" {
		// A fileset() that matches nothing gives this, and the apply would delete every object.
		return nil, errors.New("is blank. Check the files that it is read from, " +
			`or write "# none" for a set with no objects`)
	}
	digest := sha256.Sum256([]byte(text))
	cached, _ := f.byDigest.Load(digest)
	objects, parsed := cached.([]wire.Object)
	if !parsed {
		var err error
		if objects, err = check.KubernetesObjects(text, hasNoRepeats); err != nil {
			return nil, err
		}
		f.byDigest.Store(digest, objects)
	}
	return sets.NewContent(objects, config.String("namespace"))
}

func hasNoRepeats(object wire.Object) error {
	if manifests.IsCustomResource(object) || manifests.IDOf("", object).Is(manifests.DefinitionKind) {
		return nil
	}
	if found := findRepeat("", object); found != nil {
		return errors.New(strings.TrimSuffix(found.describe(false), "."))
	}
	return nil
}

func (f *parsedFiles) validateSet(config mapping.Values) mapping.Problems {
	name := contentName
	if config[contentName+"_wo"] != nil {
		name += "_wo"
	}
	if config[contentName] == nil {
		return invalid(name, "Set content or content_wo.")
	}
	if !mapping.Known(config[contentName]) || !mapping.Known(config["namespace"]) {
		return nil
	}
	if _, err := f.content(config); err != nil {
		return invalid(name, "%s %v.", name, err)
	}
	return nil
}

func (f *parsedFiles) planSet(ctx context.Context, p *lifecycle.Plan) error {
	p.Set("last_apply", applyComplete)
	if p.ID == "" {
		noteSuccessor(p, nil)
	}
	for _, name := range []string{contentName, contentVersion, "namespace", "ignore_fields"} {
		if !mapping.Known(p.Config[name]) {
			planUnknownContent(p)
			return nil
		}
	}
	content, err := f.content(p.Config)
	if err != nil {
		return fmt.Errorf("content %w", err)
	}
	set := setOf(p.Clients, p.Config, cmp.Or(p.Prior.String("name"), sets.NewName()))
	prior := inventoryOf(p.Prior, p.Notes)
	entries := set.Plan(prior, content)
	p.Set("objects", asAttribute(entries))
	if p.ID == "" {
		noteSuccessor(p, entries)
	}
	staysPlain := p.Prior.String(contentName) != "" && set.WriteOnlyVersion == 0
	if staysPlain && maps.Equal(entries, p.Prior.StringMap("objects")) {
		// The file differs only in its comments, its layout or an ignored field.
		p.Keep(contentName)
	}
	if !mayDryRun(p) || p.Changes("cluster_id") {
		return nil
	}
	return refusedInDryRun(set.DryRun(ctx, prior, content, entries))
}

// planUnknownContent leaves the objects open. Write-only content that is known only at apply
// would then be a change in every plan, so it counts as one only when there is another sign.
func planUnknownContent(p *lifecycle.Plan) {
	isSettled := p.Prior.String("last_apply") == applyComplete && !p.Changes(contentName, "namespace", "ignore_fields")
	version := p.Config.Int(contentVersion)
	if !isSettled || version == 0 || !inventoryOf(p.Prior, p.Notes).IsAtVersion(version) || p.Notes.Bool(shrunkNote) {
		p.Set("objects", mapping.Unknown{})
	}
}

// Terraform taints a resource whose create has failed, and the next apply destroys it before it creates it again.
// For a set, that destroy must keep the objects. It gets the private state that was planned for the new resource,
// so the plan of every create leaves a note there. The destroy of `terraform destroy` finds no such note.
const successorNote = "successor"

// noteSuccessor records what of the new set is known: its cluster, and the keys of its objects.
func noteSuccessor(p *lifecycle.Plan, entries map[string]string) {
	successor := wire.Object{"cluster_id": p.Config.String("cluster_id")}
	if entries != nil {
		successor.Set("keys", slices.Sorted(maps.Keys(entries)))
	}
	p.Notes.Set(successorNote, successor)
}

// keptForSuccessor says which objects a destroy keeps, because the create that follows carries on with them.
func keptForSuccessor(ctx context.Context, call *lifecycle.Call) func(key string) bool {
	successor, cluster := call.Notes.Object(successorNote), call.Values.String("cluster_id")
	carriesOn := successor != nil && call.Values.String("last_apply") == createFailed &&
		cmp.Or(successor.String("cluster_id"), cluster) == cluster
	if !carriesOn {
		return func(string) bool { return false }
	}
	if successor["keys"] == nil {
		shared.Warn(ctx, "The objects of a failed create are all kept",
			"The plan could not know the new content. An object that it lacks stays in the cluster, "+
				"with the label %s=released.", manifests.SetLabel)
		return func(string) bool { return true }
	}
	keys := successor.Strings("keys")
	return func(key string) bool {
		_, found := slices.BinarySearch(keys, key)
		return found
	}
}
