package fields

import "terraform-provider-rancher2/shared"

// CreateOnly is for what Rancher takes at creation and ignores in an update.
// A later change is never planned, since no apply could end it: see Ignored.
func (f Field) CreateOnly() Field {
	f.spec.CreateOnly = true
	return f
}

// Ignored returns the paths of the CreateOnly fields that a configuration would change.
func (o Object) Ignored(prior, config Values) []string {
	var paths []string
	for _, name := range o.Names() {
		f := o[name]
		if f.spec.CreateOnly {
			f.spec.CreateOnly = false
			if known(config[name]) && !f.satisfied(name, prior, config) {
				paths = append(paths, name)
			}
			continue
		}
		for i, block := range blocks(config[name]) {
			if other := f.counterpart(blocks(prior[name]), block, i); other != nil {
				for _, path := range f.spec.Fields.Ignored(other, block) {
					paths = append(paths, name+"."+path)
				}
			}
		}
	}
	return paths
}

func known(value any) bool {
	for _, item := range shared.AsList(value) {
		if item == (Unknown{}) {
			return false
		}
	}
	return value != Unknown{}
}
