// Command cut-recording copies a recording of HTTP exchanges from standard input to standard output, without what
// the stand-in's replay test does not compare: discovery, repeated reads, most links and Kubernetes' bookkeeping.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
)

type exchange struct {
	N        int    `json:"n"`
	As       string `json:"as,omitempty"`
	Method   string `json:"method"`
	Path     string `json:"path"`
	Request  any    `json:"request,omitempty"`
	Status   int    `json:"status"`
	Response any    `json:"response,omitempty"`
	SameAs   int    `json:"response_same_as,omitempty"`
	Omitted  int    `json:"response_omitted_bytes,omitempty"`
}

func main() {
	if err := cut(json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func cut(in *json.Decoder, out *json.Encoder) error {
	out.SetEscapeHTML(false)
	responses, reads := map[int]any{}, map[string]bool{}
	for {
		var e exchange
		if err := in.Decode(&e); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if e.SameAs != 0 {
			e.Response = responses[e.SameAs]
		}
		trim(e.Response)
		responses[e.N], e.SameAs = e.Response, 0
		if e.Method == "GET" {
			read := fmt.Sprint(e.As, e.Path, e.Status, e.Response)
			if reads[read] || e.Omitted != 0 || e.Path == "/ping" || e.Path == "/v3" {
				continue
			}
			reads[read] = true
		}
		if err := out.Encode(e); err != nil {
			return err
		}
	}
}

func trim(response any) {
	o, _ := response.(map[string]any)
	if links, ok := o["links"].(map[string]any); ok {
		maps.DeleteFunc(links, func(name string, _ any) bool {
			return !slices.Contains([]string{"self", "update", "remove"}, name)
		})
	}
	if metadata, ok := o["metadata"].(map[string]any); ok {
		for _, name := range []string{"managedFields", "fields", "relationships"} {
			delete(metadata, name)
		}
	}
	if list, ok := o["data"].([]any); ok {
		maps.DeleteFunc(o, func(name string, _ any) bool {
			return name != "type" && name != "resourceType" && name != "data"
		})
		for _, item := range list {
			trim(item)
		}
	}
}
