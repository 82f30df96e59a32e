package rest

import "context"

// WithOnlySecrets is WithSecrets without the secrets of ctx. It is for a sensitive argument that is a file of many
// objects: a request about one object can echo only that object, and blanking each line of the file would be slow.
func WithOnlySecrets(ctx context.Context, secrets ...string) context.Context {
	return WithSecrets(context.WithValue(ctx, secretsKey{}, nil), secrets...)
}
