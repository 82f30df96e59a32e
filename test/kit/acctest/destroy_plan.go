package acctest

// PlanDestroy plans a destroy that must succeed, and returns the function that applies that plan.
// Terraform plans the destroy of all objects before it applies any, which Destroy cannot show.
func (r *Resource) PlanDestroy() (apply func()) {
	r.Provider.t.Helper()
	plan := r.plan(r.State, nil)
	r.Provider.must(plan.Diagnostics)
	return func() { r.Provider.must(r.apply(plan, nil)) }
}
