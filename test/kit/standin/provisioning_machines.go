package standin

import (
	"maps"
	"net/http"
	"slices"
	"strings"
)

const machineGroup = "rke-machine-config.cattle.io"

func machineKind(kind string) string { return "v1:" + machineGroup + "." + strings.ToLower(kind) }

func registerMachineConfigs(w *world) {
	for driver, names := range machineFields() {
		kind, fields := strings.ToUpper(driver[:1])+driver[1:]+"Config", driverFields(names)
		if names == "" {
			fields = w.schemas[rootManagement][driver+"config"].Fields
		} else {
			w.defineDriverSchema(driver, "config", names)
			w.defineV1(attributes{Group: machineGroup, Version: "v1", Kind: kind, Resource: driver + "configs", Namespaced: true, CRD: true})
		}
		since := map[string]string{}
		for name := range strings.FieldsSeq("httpProtocolIpv6 enablePrimaryIpv6 ipv6AddressCount ipv6AddressOnly serverGroupId serverGroupName") {
			since[name] = "2.13"
		}
		w.add(machineKind(kind), rules{
			present:  func(w *world) bool { return w.driverActive("nodeDriver", driver) },
			validate: func(c *call, _, next object) *reply { return c.applyDriverSchema(fields, next) },
			admit: func(c *call, old, next object) *reply {
				return c.admitCreator(driver+"configs."+machineGroup, old, next)
			},
			serve:       (*call).serveDryCreate,
			since:       since,
			creatorOwns: true,
		})
	}
}

// serveDryCreate answers a create with dryRun=All, which v1 passes on to Kubernetes.
func (c *call) serveDryCreate() *reply {
	if c.method != http.MethodPost || c.query.Get("dryRun") != "All" || !c.canSomewhere("create") {
		return nil
	}
	id := v1ID(c.body)
	switch {
	case !c.mayCreate(c.body):
		return c.forbidden("create", id)
	case c.get(c.cluster, c.kind.name, id) != nil:
		return failure(http.StatusConflict, "AlreadyExists", "%s %q already exists", c.kind.qualified(), text(c.body, "metadata", "name"))
	}
	c.body["id"] = id
	return respond(http.StatusCreated, c.body)
}

// applyDriverSchema drops unknown fields, checks types, and gives every omitted string and boolean its default.
func (c *call) applyDriverSchema(fields map[string]field, config object) *reply {
	keepFields(config, slices.Collect(maps.Keys(fields))...)
	for name, f := range fields {
		var fits bool
		switch value := config[name]; {
		case f.Type == "array[string]":
			fits = value == nil || len(texts(config, name)) == len(items(config, name)) && items(config, name) != nil
		case f.Type == "boolean" && value == nil:
			config[name], fits = f.Default == true, true
		case f.Type == "boolean":
			_, fits = value.(bool)
		case value == nil:
			config[name], fits = scalarText(f.Default), true
		default:
			_, fits = value.(string)
		}
		if !fits {
			return c.invalid(text(config, "metadata", "name"), "%s: Invalid value: %[1]s in body must be of type %s", name, f.Type)
		}
	}
	c.dropOtherVersions(c.kind, config)
	return nil
}

// admitCreator names the creator in a new object, and lets an update keep or drop that annotation but not set it.
func (c *call) admitCreator(resource string, old, next object) *reply {
	annotations := child(next, "metadata", "annotations")
	creator, optedOut := annotations[creatorAnnotation], annotations["field.cattle.io/no-creator-rbac"] != nil
	switch {
	case creator != nil && (optedOut || old != nil && creator != at(old, "metadata", "annotations", creatorAnnotation)):
		return deniedAs(http.StatusUnprocessableEntity, "Invalid", resource, "creatorID annotation is immutable, and cannot stand beside no-creator-rbac")
	case old == nil && !optedOut:
		ensure(next, "metadata", "annotations")[creatorAnnotation] = c.user
	}
	return nil
}

func registerCloudCredentials(w *world) {
	for driver, names := range credentialFields() {
		w.defineDriverSchema(driver, "credentialconfig", names)
		w.defineFields("cloudCredential", map[string]field{driver + "credentialConfig": writable(driver + "credentialconfig")})
	}
	w.add("cloudCredential", rules{
		serve: func(c *call) *reply {
			// A credential is a secret to Kubernetes.
			if _, name := c.kind.split(c.id); name != "" && c.isAdmin() && c.get("", "cloudCredential", c.id) == nil {
				return notFound("secrets", name)
			}
			return nil
		},
		input: func(c *call, body object) *reply {
			for key := range body {
				driver, isConfig := strings.CutSuffix(key, "credentialConfig")
				if isConfig && body[key] != nil && (slices.Contains([]string{"s3", "amazonec2", "azure", "google"}, driver) || c.driverActive("nodeDriver", driver)) {
					return nil
				}
			}
			return failure(http.StatusUnprocessableEntity, "MissingRequired", "a Config field must be set")
		},
		id: func(c *call, _ object) string { return "cattle-global-data:" + c.generateName("cc-", 5) },
		validateDelete: func(c *call, r *record) *reply {
			for _, cluster := range c.all("local", provisioningKind) {
				inPool := slices.ContainsFunc(poolsOf(cluster.obj), func(pool object) bool { return pool["cloudCredentialSecretName"] == r.id })
				if text(cluster.obj, "spec", "cloudCredentialSecretName") == r.id || inPool && c.atLeast("2.14") {
					return failure(http.StatusUnprocessableEntity, "InvalidAction", "Cloud credential is currently referenced by provisioning cluster %s", cluster.name())
				}
			}
			return nil
		},
		view: func(_ *call, _ *record, out object) {
			ensure(out, "annotations")
			for key := range out {
				if strings.HasSuffix(key, "credentialConfig") {
					delete(child(out, key), "type")
				}
			}
		},
	})
}
