package kit_test

import (
	"strings"
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
)

const describeNote = `package main

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/resource"
)

func main() {
	ctx, note := context.Background(), NewNote().(*noteResource)
	var own resource.SchemaResponse
	note.Schema(ctx, resource.SchemaRequest{}, &own)
	described, diags := note.Describe(ctx, own.Schema)
	topics := described.Fields["topics"]
	fmt.Println(append(diags, own.Schema.ValidateImplementation(ctx)...), topics.Set, topics.Default, described.Fields["priority"].Default)
}
`

func TestTheResourceOnThePortingPageWorks(t *testing.T) {
	t.Parallel()
	_, example, _ := strings.Cut(read(t, root(t), "docs", "maintainers", "porting.md"), "```go\npackage workloads\n")
	example, _, _ = strings.Cut(example, "```")
	output := runInFramework(t, "package main\n"+example, describeNote)
	acctest.Equal(t, "the diagnostics, the set and the defaults", output, "[] true [general] 5\n")
}
