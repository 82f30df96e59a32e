// Package auth has the operations on the ways to log in: authentication providers, and OIDC clients.
package auth
