package shared

// PasswordToSet returns the password that a user's create or update must set,
// or "" to leave it alone. Both objects hold the resource's attributes, with
// `password_wo` from the configuration in planned; prior is nil in a create.
//
// A write-only password is set only when its version changes, so importing a
// user resets nothing, and neither does moving a password to `password_wo`.
func PasswordToSet(prior, planned Object) string {
	password, stored := planned.String("password"), prior.String("password")
	if password == "" {
		password = planned.String("password_wo")
		version := planned.Int("password_wo_version")
		if prior != nil && stored == "" && (version == 0 || version == prior.Int("password_wo_version")) {
			return ""
		}
	}
	if password == stored {
		return ""
	}
	return password
}
