package sets

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/shared/wire"
)

func TestWhatACustomResourceWaitsFor(t *testing.T) {
	t.Parallel()
	definition := func(group string) string {
		return fmt.Sprintf("{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, "+
			"metadata: {name: definition-%s}, spec: {group: %[1]s}}", group)
	}
	webhook := func(name, group string) string {
		return fmt.Sprintf("{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, "+
			"metadata: {name: %s}, webhooks: [{rules: [{apiGroups: [%q]}]}]}", name, group)
	}
	objects, err := check.KubernetesObjects(strings.Join([]string{
		definition("cert-manager.io"), webhook("certificates", "cert-manager.io"),
		definition("policies.io"), webhook("everything", "*"),
	}, "\n---\n"), func(wire.Object) error { return nil })
	if err != nil {
		t.Fatal(err)
	}
	content, err := NewContent(objects, "")
	if err != nil {
		t.Fatal(err)
	}
	for group, want := range map[string][]string{
		"cert-manager.io": {"definition-cert-manager.io", "certificates"},
		"policies.io":     {"definition-policies.io", "everything"},
		"elsewhere.io":    nil,
	} {
		var got []string
		for _, key := range content.handlersOf(group) {
			got = append(got, content[key].String("metadata.name"))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s waits for %v, want %v", group, got, want)
		}
	}
}
