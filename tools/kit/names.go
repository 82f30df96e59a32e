package kit

import (
	"fmt"
	"reflect"
	"regexp"
	"runtime"
	"strings"
)

const module = "terraform-provider-rancher2"

// upperCamel is the Go name of an attribute or a type.
func upperCamel(name string) string {
	var out strings.Builder
	for word := range strings.SplitSeq(name, "_") {
		switch word {
		case "api", "ca", "cpu", "dn", "http", "id", "ip", "oidc", "tls", "ttl", "ui", "uid", "uri", "url", "wo":
			out.WriteString(strings.ToUpper(word))
		case "ids", "uris":
			out.WriteString(strings.ToUpper(word[:len(word)-1]) + "s")
		default:
			out.WriteString(strings.ToUpper(word[:1]) + word[1:])
		}
	}
	return out.String()
}

func lowerCamel(name string) string {
	head, rest, more := strings.Cut(name, "_")
	if !more {
		return head
	}
	return head + upperCamel(rest)
}

// reachable matches the functions that the framework half can call too.
var reachable = regexp.MustCompile(`^(?:` + module + `/(?:internal/)?)?((?:shared|check|strings)\.[A-Z]\w*)$`)

// nameOf returns how a port calls a function, or "" if only the SDK half has it.
func nameOf(function any) string {
	if match := reachable.FindStringSubmatch(funcOf(function).Name()); match != nil {
		return match[1]
	}
	return ""
}

func funcOf(function any) *runtime.Func {
	return runtime.FuncForPC(reflect.ValueOf(function).Pointer())
}

// whereIs names the file that defines a function.
func whereIs(function any) string {
	f := funcOf(function)
	if f == nil {
		return ""
	}
	file, _ := f.FileLine(f.Entry())
	for _, top := range []string{"/legacy/", "/internal/", "/shared/"} {
		if i := strings.LastIndex(file, top); i >= 0 {
			return file[i+1:]
		}
	}
	return file
}

// literal is a value in Go.
func literal(value any) string { return fmt.Sprintf("%#v", value) }
