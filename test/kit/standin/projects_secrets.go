package standin

import (
	"cmp"
	"crypto/sha1"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// registerProjectSecrets adds v3's views of Kubernetes secrets. The kinds of one scope share their names.
func registerProjectSecrets(w *world) {
	for _, kinds := range [][3]string{{"secret", "dockerCredential", "certificate"}, {"namespacedSecret", "namespacedDockerCredential", "namespacedCertificate"}} {
		opaque, registry, certificate := kinds[0], kinds[1], kinds[2]
		w.add(opaque, rules{validate: func(_ *call, old, next object) *reply {
			if old == nil && next["kind"] == nil {
				next["kind"] = "Opaque"
			}
			for key := range child(next, "data") {
				decoded, _ := base64.StdEncoding.DecodeString(text(next, "data", key))
				child(next, "data")[key] = base64.StdEncoding.EncodeToString(decoded)
			}
			dropEmpty(next, "data")
			return nil
		}})
		w.add(registry, rules{storedAs: opaque, whole: []string{"registries"}, view: showRegistries})
		w.add(certificate, rules{storedAs: opaque, validate: describeCertificate, view: func(c *call, r *record, out object) {
			if c.method == http.MethodPost {
				out["key"] = r.obj["key"]
			}
		}})
		for _, name := range kinds {
			w.add(name, rules{validate: placeSecret, created: labelProjectSecret, view: func(_ *call, _ *record, out object) { ensure(out, "annotations") }})
		}
	}
}

func dropEmpty(o object, names ...string) {
	for _, name := range names {
		if len(child(o, name)) == 0 && len(items(o, name)) == 0 {
			delete(o, name)
		}
	}
}

func placeSecret(c *call, old, next object) *reply {
	if old != nil {
		return nil
	}
	if text(next, "name") == "" {
		return invalidField("MissingRequired", "name", "")
	}
	next["type"] = c.kind.id
	if c.kind.stored().id == "secret" {
		// The Validator in pkg/api/norman/customization/secret takes the project's name for the namespace, unless the body has one.
		project := c.get("", "project", c.project)
		if project != nil && cmp.Or(text(next, "namespaceId"), project.name()) != projectNamespace(project) &&
			!c.can("update", "", "secrets", "", scope{cluster: "local", inside: true}) {
			return failure(http.StatusForbidden, "PermissionDenied", "unauthorized")
		}
		delete(next, "namespaceId")
	} else if namespace := c.get(c.cluster, "namespace", text(next, "namespaceId")); namespace != nil {
		next["projectId"] = namespace.obj["projectId"]
	}
	return nil
}

// labelProjectSecret does what Rancher does before it copies a project-wide secret. Rancher does it when a namespace of
// the project changes, or at once for a secret that already has the first label.
func labelProjectSecret(c *call, r *record) {
	unnoticed := c.options.QuietNamespaces && text(r.obj, "labels", "management.cattle.io/project-scoped-secret") == ""
	if r.kind.id != "secret" || unnoticed {
		return
	}
	c.later(r, func() {
		labels := ensure(r.obj, "labels")
		delete(labels, "cattle.io/creator")
		_, labels["management.cattle.io/project-scoped-secret"], _ = strings.Cut(text(r.obj, "projectId"), ":")
		if c.atLeast("2.13") {
			labels["management.cattle.io/project-scoped-secret-cluster"] = r.cluster
		}
	})
}

// showRegistries gives passwords in the reply to a create, and never again.
func showRegistries(c *call, _ *record, out object) {
	for address := range child(out, "registries") {
		entry := ensure(out, "registries", address)
		if c.method == http.MethodPost {
			entry["auth"] = base64.StdEncoding.EncodeToString([]byte(text(entry, "username") + ":" + text(entry, "password")))
			continue
		}
		delete(entry, "password")
		delete(entry, "auth")
	}
}

// describeCertificate checks the pair, and derives the fields that describe it.
func describeCertificate(c *call, _, next object) *reply {
	next["certs"], next["key"] = strings.TrimSpace(text(next, "certs")), strings.TrimSpace(text(next, "key"))
	if text(c.body, "certs") != "" && text(c.body, "key") != "" {
		if _, err := tls.X509KeyPair([]byte(text(next, "certs")), []byte(text(next, "key"))); err != nil {
			return invalidField("InvalidBodyContent", "certs", "failed to find matching certificate: "+err.Error())
		}
	}
	block, _ := pem.Decode([]byte(text(next, "certs")))
	if block == nil {
		return nil
	}
	leaf, err := x509.ParseCertificate(block.Bytes)
	if err != nil {
		return invalidField("InvalidBodyContent", "certs", err.Error())
	}
	names := leaf.DNSNames
	for _, ip := range leaf.IPAddresses {
		names = append(names, ip.String())
	}
	next["algorithm"], next["cn"], next["issuer"] = leaf.PublicKeyAlgorithm.String(), leaf.Subject.CommonName, leaf.Issuer.CommonName
	next["certFingerprint"] = strings.ReplaceAll(fmt.Sprintf("% X", sha1.Sum(leaf.Raw)), " ", ":")
	next["issuedAt"], next["expiresAt"] = leaf.NotBefore.UTC().Format(time.RFC3339), leaf.NotAfter.UTC().Format(time.RFC3339)
	next["serialNumber"], next["version"], next["subjectAlternativeNames"] = leaf.SerialNumber.String(), strconv.Itoa(leaf.Version), names
	if sized, ok := leaf.PublicKey.(interface{ Size() int }); ok {
		next["keySize"] = strconv.Itoa(sized.Size())
	}
	return nil
}
