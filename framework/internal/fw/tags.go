package fw

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"terraform-provider-rancher2/internal/mapping"
)

// declareTags reads the tags of a model's member. Each option has the name of the SDK half's method for it.
func declareTags(f *mapping.Field, tags reflect.StructTag) (err error) {
	options := strings.Split(tags.Get("wire"), ",")
	f.Wire = options[0]
	if f.Wire == "-" {
		return fmt.Errorf("%q is no wire path: to keep the attribute in the state alone, write %s",
			f.Wire, `wire:",Local"`)
	}
	for _, option := range options[1:] {
		err = declareTagOption(f, option)
		if err != nil {
			return err
		}
	}
	if text, has := tags.Lookup("default"); has {
		f.Computed = false
		f.Default, err = parseAs(f.Kind, text)
	}
	return err
}

func declareTagOption(f *mapping.Field, option string) (err error) {
	flags := map[string]*bool{
		"Always": &f.Always, "ClearsToNull": &f.ClearsToNull, "EmptyCounts": &f.EmptyCounts, "Hidden": &f.Hidden,
		"LastCounts": &f.LastCounts, "Local": &f.Local, "Metadata": &f.Metadata, "OmitEmpty": &f.OmitEmpty,
		"Sensitive": &f.Sensitive, "Shared": &f.Shared, "Sorted": &f.Sorted,
	}
	name, value, hasValue := strings.Cut(option, "=")
	switch {
	case flags[option] != nil:
		*flags[option] = true
	case option == "One":
		f.Shape, f.Single = mapping.ShapeOne, true
	case name == "KeyedBy" && hasValue:
		f.Shape, f.Key = mapping.ShapeKeyed, value
	case name == "MatchBy" && hasValue:
		f.Key = value
	case name == "Since" && hasValue:
		f.Since = value
	case name == "Needs" && hasValue:
		f.Since, f.Strict = value, true
	case name == "Absent" && hasValue:
		f.Absent, err = parseAs(f.Kind, value)
	case name == "ServerDefault" && hasValue:
		f.ServerDefault, err = parseAs(f.Kind, value)
	default:
		err = fmt.Errorf("a wire tag has no option %q: `go doc ./framework/internal/fw` lists them", option)
	}
	return err
}

// parseAs reads a value that a tag gives.
func parseAs(kind mapping.Kind, text string) (any, error) {
	switch kind {
	case mapping.KindString:
		return text, nil
	case mapping.KindBool:
		return strconv.ParseBool(text)
	case mapping.KindInt:
		return strconv.Atoi(text)
	case mapping.KindFloat:
		return strconv.ParseFloat(text, 64)
	default:
		return nil, fmt.Errorf("a tag gives the value %q, but can give only a string, a number or a boolean", text)
	}
}
