package acctest

import (
	"bytes"
	"context"

	"github.com/hashicorp/terraform-plugin-log/tflogtest"
)

// Trace has the provider log its later calls at every level, and returns the function that gives the log so far.
func (p *Provider) Trace() (log func() string) {
	var written bytes.Buffer
	ctx := tflogtest.RootLogger(p.Context(), &written)
	p.Context = func() context.Context { return ctx }
	return written.String
}
