package acctest

// MayPlan reports whether Terraform would accept a plan of the configuration from a framework resource.
func (r *Resource) MayPlan(config, planned Values) bool {
	completed := r.Provider.complete(r.schema(), config)
	return len(invalidInPlan(r.schema().Block, r.State, completed, planned)) == 0
}
