package readiness

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/fluxcd/cli-utils/pkg/kstatus/status"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"terraform-provider-rancher2/shared/wire"
)

// whyNotReady is "" for an object that is ready. The verdict is that of kstatus,
// except where kstatus would end a wait without evidence of success, or would never end it.
func whyNotReady(live wire.Object) string {
	switch kind, ready := kindOf(live), live.Condition("Ready"); {
	case kind == job && !live.Holds("Complete") && !live.Bool("spec.suspend"):
		// kstatus is content with a Job that has started. Flux, too, waits for its end.
		return "the Job has not completed"
	case kind == job:
		return ""
	case kind == pod && live.String("status.phase") == "Failed":
		return "the pod has failed"
	case kind == deployment && live.Bool("spec.paused"):
		return pendingRollout(live)
	case pendingRollout(live) != "":
		return pendingRollout(live)
	case kind != pod && ready != nil && isStale(ready, live):
		return notSeenYet
	case kind != pod && ready != nil && !live.Holds("Ready"):
		return describe(ready)
	}
	result, err := status.Compute(forKstatus(live))
	switch {
	case err != nil:
		return "its status cannot be read: " + err.Error()
	case result.Status == status.CurrentStatus:
		return ""
	}
	return strings.TrimSuffix(string(result.Status)+": "+result.Message, ": ")
}

// forKstatus returns the parts of an object that kstatus reads, with the number types that it expects.
func forKstatus(live wire.Object) *unstructured.Unstructured {
	part := wire.Object{}
	paths := "apiVersion kind metadata.generation metadata.creationTimestamp metadata.deletionTimestamp status"
	if kindOf(live) != definition {
		paths += " spec"
	}
	for path := range strings.FieldsSeq(paths) {
		if value := live.Get(path); value != nil {
			part.Set(path, value)
		}
	}
	// Some operators use these two names for values of other types, which kstatus would refuse.
	if _, isText := part.Get("status.observedGeneration").(string); isText {
		part.Delete("status.observedGeneration")
	}
	if part.Objects("status.conditions") == nil {
		part.Delete("status.conditions")
	}
	encoded, _ := json.Marshal(part) //nolint:errchkjson // It came as JSON.
	var converted unstructured.Unstructured
	_ = converted.UnmarshalJSON(encoded) // It fails only without a kind, which every live object has.
	return &converted
}

// ReportsReady says whether a CustomResourceDefinition has kubectl print a Ready condition for its objects.
// An object of such a kind that has no status yet is not ready, although kstatus would call it so.
func ReportsReady(definition wire.Object, version string) bool {
	printsReady := func(column wire.Object) bool {
		path := strings.NewReplacer(" ", "", "'", `"`).Replace(column.String("jsonPath"))
		return strings.HasPrefix(path, `.status.conditions[?(@.type=="Ready")]`)
	}
	return slices.ContainsFunc(definition.Objects("spec.versions"), func(v wire.Object) bool {
		return v.String("name") == version && slices.ContainsFunc(v.Objects("additionalPrinterColumns"), printsReady)
	})
}
