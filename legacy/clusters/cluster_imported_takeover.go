package clusters

import (
	"fmt"
	"slices"
	"strings"

	"terraform-provider-rancher2/internal/lifecycle"
	"terraform-provider-rancher2/internal/mapping"
	"terraform-provider-rancher2/legacy/internal/clusterparts"
	"terraform-provider-rancher2/shared/clusters"
	"terraform-provider-rancher2/shared/wire"
)

// A new block takes over an imported cluster's existing pool of the same name. A block's defaults are meant for a new
// pool, so an argument that the user has never written keeps the pool's own value.

// noteUnwrittenArguments lists those arguments, each as "<pool>/<path in the block>".
// If the note is lost, the next plan shows the change to the defaults.
const noteUnwrittenArguments = "unwritten_pool_arguments"

// poolFields returns the fields of the blocks at a path that importedPools gave.
func poolFields(all mapping.Object, path string) mapping.Object {
	block, pools, _ := strings.Cut(path, ".0.")
	return all[block].Fields[pools].Fields
}

// unwrittenPaths returns the paths of the arguments that a block's configuration leaves out.
func unwrittenPaths(fields mapping.Object, config mapping.Values) (paths []string) {
	for _, name := range fields.Names() {
		f, inner := fields[name], config.Objects(name)
		switch {
		case !f.Settable(), config[name] == (mapping.Unknown{}):
		case config[name] == nil, f.Kind == mapping.KindBlock && len(wire.AsList(config[name])) == 0:
			paths = append(paths, name)
		case f.Kind == mapping.KindBlock && f.Shape == mapping.ShapeOne && len(inner) == 1:
			for _, path := range unwrittenPaths(f.Fields, inner[0]) {
				paths = append(paths, name+".0."+path)
			}
		}
	}
	return paths
}

// takeOverPools returns the call as it would be if the state had always held the pools that new blocks take over.
// It also returns the entries for noteUnwrittenArguments.
func takeOverPools(call *lifecycle.Call, cluster wire.Object) (_ *lifecycle.Call, unwritten []string) {
	block, path := importedPools(call.Prior)
	fields := poolFields(call.Fields, path)
	adjusted := *call
	adjusted.Prior, adjusted.Planned = call.Prior.Clone(), call.Planned.Clone()
	priorPools := adjusted.Prior.Objects(path)
	for _, planned := range adjusted.Planned.Objects(path) {
		name := planned.String("name")
		live, config := clusters.ImportedPool(cluster, name),
			clusterparts.Named(call.Config.Objects(path), "name", name)
		if live == nil || config == nil || clusterparts.Named(priorPools, "name", name) != nil {
			continue
		}
		current := fields.Read(live, nil)
		priorPools = append(priorPools, current)
		for _, argument := range unwrittenPaths(fields, config) {
			holder := planned
			outer, inner, nested := strings.Cut(argument, ".0.")
			if !nested {
				inner = outer
			} else if holder = planned.Object(outer + ".0"); holder == nil || current.Object(outer+".0") == nil {
				continue
			}
			holder.Set(inner, current.Get(argument))
			unwritten = append(unwritten, name+"/"+argument)
		}
	}
	if len(priorPools) > 0 {
		adjusted.Prior.Object(block+".0").Set(strings.TrimPrefix(path, block+".0."), priorPools)
	}
	return &adjusted, unwritten
}

// stillUnwritten calls visit for each argument in noteUnwrittenArguments that the configuration still omits.
func stillUnwritten(
	fields mapping.Object, config mapping.Values, notes wire.Object, visit func(index int, pool, argument string),
) {
	_, path := importedPools(config)
	if path == "" {
		return
	}
	noted := notes.Strings(noteUnwrittenArguments)
	for i, block := range config.Objects(path) {
		pool := block.String("name")
		for _, argument := range unwrittenPaths(poolFields(fields, path), block) {
			// A nested block that was omitted as a whole, and is now written, may still omit some of its arguments.
			outer, _, _ := strings.Cut(argument, ".0.")
			if slices.Contains(noted, pool+"/"+argument) || slices.Contains(noted, pool+"/"+outer) {
				visit(i, pool, argument)
			}
		}
	}
}

// noteUnwritten adds entries to noteUnwrittenArguments, and drops the entries that the user has now written or removed.
func noteUnwritten(call *lifecycle.Call, entries []string) {
	stillUnwritten(call.Fields, call.Config, call.Notes, func(_ int, pool, argument string) {
		entries = append(entries, pool+"/"+argument)
	})
	delete(call.Notes, noteUnwrittenArguments)
	if len(entries) > 0 {
		call.Notes.Set(noteUnwrittenArguments, entries)
	}
}

// keepUnwritten plans no change to the noted arguments.
func keepUnwritten(plan *lifecycle.Plan) {
	_, path := importedPools(plan.Prior)
	priorNames := poolNames(plan.Prior, path)
	stillUnwritten(plan.Fields, plan.Config, plan.Notes, func(i int, pool, argument string) {
		if j := slices.Index(priorNames, pool); j >= 0 {
			plan.KeepFrom(fmt.Sprintf("%s.%d.%s", path, i, argument), fmt.Sprintf("%s.%d.%s", path, j, argument))
		}
	})
}
