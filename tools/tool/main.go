// Command tool prints the path of each program that it is given by name, such
// as "golangci-lint" or "terraform-1.5.7", and installs those that are missing.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"terraform-provider-rancher2/tools/toolbox"
)

func main() {
	log.SetFlags(0)
	for _, name := range os.Args[1:] {
		path, err := find(context.Background(), name)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(path)
	}
}

func find(ctx context.Context, name string) (string, error) {
	switch name {
	case "any-terraform":
		return toolbox.AnyTerraform(ctx)
	case "provider":
		return toolbox.Provider(ctx)
	}
	for _, tool := range toolbox.All() {
		if name == tool.Name || name == tool.Name+"-"+tool.Version {
			return tool.Path(ctx)
		}
	}
	return "", fmt.Errorf("there is no pinned tool %q: tools/toolbox lists them", name)
}
