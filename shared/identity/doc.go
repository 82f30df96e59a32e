// Package identity has the operations on who the caller is, and who else exists: users, principals, tokens, logins,
// the first admin, and settings.
package identity
