package provisioning

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// DriverFields describes the fields that a node driver takes in a machine config or in a credential.
type DriverFields struct {
	driver string
	fields wire.Object
}

// DriverSchema chooses one of a node driver's two schemas. Its value is the suffix of the schema's name in Rancher.
type DriverSchema string

// The fields of a driver's machine configs, and of its credentials.
const (
	MachineSchema    DriverSchema = "config"
	CredentialSchema DriverSchema = "credentialconfig"
)

// KnownFields returns a driver's fields without waiting. The result is empty if Rancher does not have them yet.
func KnownFields(ctx context.Context, c *shared.Clients, driver string, schema DriverSchema) DriverFields {
	object, _ := c.Fetch(ctx, schema.request(driver))
	return DriverFields{driver, object.Object("resourceFields")}
}

func (s DriverSchema) request(driver string) rest.Request {
	return rest.Request{
		Method: http.MethodGet, Path: rest.Path("v3", "schemas", driver+string(s)), Expect: shared.HasAnyID,
	}
}

// ActivateNodeDriver switches a node driver on by its name, and waits until it is installed.
func ActivateNodeDriver(ctx context.Context, c *shared.Clients, name string) error {
	return NodeDrivers(c).activate(ctx, name)
}

// MachineFields returns the fields of a driver's machine configs. It waits for a driver that is being installed.
func MachineFields(ctx context.Context, c *shared.Clients, driver string) (DriverFields, error) {
	if _, err := NodeDrivers(c).awaitInstalled(ctx, driver); err != nil {
		return DriverFields{}, err
	}
	return driverFields(ctx, c, driver, MachineSchema,
		"A rancher2_node_driver or a rancher2_cloud_credential activates the driver, so add depends_on with "+
			"that resource")
}

// CredentialFields returns the fields of a driver's credentials, which Rancher knows only while the driver is active.
func CredentialFields(ctx context.Context, c *shared.Clients, driver string) (DriverFields, error) {
	return driverFields(ctx, c, driver, CredentialSchema,
		"The driver must also name the credential's fields, in its annotations privateCredentialFields and "+
			"publicCredentialFields")
}

func driverFields(
	ctx context.Context, c *shared.Clients, driver string, schema DriverSchema, advice string,
) (DriverFields, error) {
	// The schema appears a moment after the driver is installed.
	got, err := c.Call(ctx, schema.request(driver), rest.Rules{Lagging: (*rest.Error).NotFound})
	switch {
	case rest.AsError(err).NotFound():
		return DriverFields{}, fmt.Errorf("this Rancher has no active node driver %q with such fields. "+
			"Check the argument driver. %s: %w", driver, advice, err)
	case err != nil:
		return DriverFields{}, fmt.Errorf("reading the fields of the node driver %q: %w", driver, err)
	}
	return DriverFields{driver, got.Object.Object("resourceFields")}, nil
}

// Names returns the fields' names, sorted.
func (d DriverFields) Names() []string { return slices.Sorted(maps.Keys(d.fields)) }

// Secret reports whether the driver declares a field as a password.
func (d DriverFields) Secret(name string) bool {
	return wire.AsObject(d.fields[name]).String("type") == "password"
}

// Default returns a field's default, or nil.
func (d DriverFields) Default(name string) any { return wire.AsObject(d.fields[name])["default"] }

// Value converts a field's text to the type that the driver wants. Its errors never quote the text, which may be a
// secret.
func (d DriverFields) Value(name, text string) (any, error) {
	field, trimmed := wire.AsObject(d.fields[name]), strings.TrimSpace(text)
	kind := field.String("type")
	switch {
	case field == nil:
		return nil, fmt.Errorf("the node driver %q has no field %q, and Rancher would drop the value in silence. "+
			"The driver's fields are: %s", d.driver, name, strings.Join(d.Names(), ", "))
	case kind == "boolean":
		if word := strings.ToLower(trimmed); word == "true" || word == "false" {
			return word == "true", nil
		}
		return nil, fmt.Errorf("the field %q of the node driver %q must be true or false", name, d.driver)
	case kind == "int":
		if n, err := strconv.Atoi(trimmed); err == nil {
			return n, nil
		}
		return nil, fmt.Errorf("the field %q of the node driver %q must be a whole number", name, d.driver)
	case strings.HasPrefix(kind, "array["):
		if list, ok := TextList(text); ok {
			return list, nil
		}
		return nil, fmt.Errorf("the field %q of the node driver %q is a list: write it as jsonencode([\"a\", \"b\"])",
			name, d.driver)
	}
	return text, nil
}

// TextList reads a JSON list of strings or numbers as a list of strings.
func TextList(text string) (list []any, ok bool) {
	if json.Unmarshal([]byte(text), &list) != nil || list == nil {
		return nil, false
	}
	for i, item := range list {
		list[i] = wire.AsString(item)
		if list[i] == "" && item != "" {
			return nil, false
		}
	}
	return list, true
}
