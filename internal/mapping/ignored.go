package mapping

// Ignored returns the paths of the CreateOnly fields that a configuration would change.
func (o Object) Ignored(prior, config Values) []string {
	var paths []string
	for _, name := range o.Names() {
		f := o[name]
		if f.CreateOnly {
			f.CreateOnly = false
			if Known(config[name]) && !f.satisfied(name, prior, config) {
				paths = append(paths, name)
			}
			continue
		}
		for i, block := range blocks(config[name]) {
			if other := f.Counterpart(blocks(prior[name]), block, i); other != nil {
				for _, path := range f.Fields.Ignored(other, block) {
					paths = append(paths, name+"."+path)
				}
			}
		}
	}
	return paths
}
