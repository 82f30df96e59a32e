package kit

import (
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
		case "api", "ca", "cpu", "dn", "http", "id", "ip", "json", "oidc", "ssh", "tls", "ttl", "ui", "uid", "uri",
			"url", "uuid", "wo":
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

// callable matches the names of the functions that the framework half can call too.
var callable = regexp.MustCompile(`^` + module + `/internal/((?:behaviour|check)\.[A-Z]\w*)$`)

// nameOf returns how a port calls a function, or "" if only the SDK half has it.
func nameOf(function any) string {
	match := callable.FindStringSubmatch(runtime.FuncForPC(reflect.ValueOf(function).Pointer()).Name())
	if match != nil {
		return match[1]
	}
	return ""
}
