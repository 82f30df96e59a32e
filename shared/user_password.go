package shared

// WritePassword puts into a user the password that a create or an update must
// set, if any. Prior and planned hold the resource's attributes, with
// `password_wo` from the configuration in planned; prior is nil in a create.
func WritePassword(user, prior, planned Object) {
	if user["password"] = passwordToSet(prior, planned); user["password"] == "" {
		delete(user, "password")
	} else if planned.Bool("must_change_password") {
		user["mustChangePassword"] = true
	}
}

// A write-only password is set only when its version changes, so importing a
// user resets nothing, and neither does moving a password to `password_wo`.
func passwordToSet(prior, planned Object) string {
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
