package manifests

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/manifests/fieldpath"
	"terraform-provider-rancher2/shared/rest"
	"terraform-provider-rancher2/shared/wire"
)

// ReplaceError is the refusal of a change that the object cannot take, although a new object could be created with it.
type ReplaceError struct {
	// Reason says what was refused.
	Reason string
	// Danger says why the provider does not replace the object by itself. It is empty if it may.
	Danger string
}

func (e ReplaceError) Error() string {
	if e.Danger == "" {
		return e.Reason + ". To delete the object and create it again, apply with -replace"
	}
	return fmt.Sprintf("%s. The object is not replaced by itself, because %s. "+
		"Undo the change or, to delete the object and create it again, apply with -replace", e.Reason, e.Danger)
}

var (
	immutable = regexp.MustCompile(`immutable|are forbidden|may not (be )?change|cannot change`)
	// refusedField matches the start of each cause in Kubernetes' "is invalid" message, and captures the field.
	refusedField = regexp.MustCompile(`(?:is invalid: \[?|, )([\w.\[\]]+): (?:Invalid value|Forbidden)`)
)

// explainRefusedUpdate returns a ReplaceError if only the existing object stands in the way of a body.
// If a new object would be refused too, it returns that refusal, so that nothing is deleted in vain.
func (m *Manifest) explainRefusedUpdate(ctx context.Context, body wire.Object, refusal error) error {
	e := rest.AsError(refusal)
	if !isRefusal(refusal) || IsMalformed(refusal) {
		return refusal
	}
	isImmutable := e.Refused(http.StatusUnprocessableEntity) && immutable.MatchString(e.Message)
	// A definition's name follows from its spec, so it cannot be tried under another name.
	if m.ID.Is(DefinitionKind) && !isImmutable {
		return refusal
	}
	var trial error
	if !m.ID.Is(DefinitionKind) {
		trial = m.dryRunUnderAnotherName(ctx, body)
	}
	switch answer := rest.AsError(trial); {
	case trial == nil:
	case !isImmutable, rest.InDoubt(trial), rest.Transient(trial), answer.Status == 0:
		return refusal
	case isRefusal(trial) && !answer.FromWebhook():
		return fmt.Errorf("the change needs a new object, and a new one would be refused too: %w", trial)
	default:
		// A webhook, a quota or a taken port may object only to a second object that is like the first.
		return ReplaceError{
			Reason: describeImmutable(e.Message),
			Danger: fmt.Sprintf("the cluster may refuse the new object, as it did in a dry run (%v)", trial),
		}
	}
	if !isImmutable {
		return ReplaceError{Reason: refusal.Error(), Danger: "the cluster does not say that the field is immutable"}
	}
	live, err := m.readIfPresent(ctx)
	if err != nil {
		return refusal
	}
	return ReplaceError{Reason: describeImmutable(e.Message), Danger: m.dangerOfReplacing(live)}
}

// describeImmutable leaves Kubernetes' own message out, since that may quote a whole pod template.
func describeImmutable(message string) string {
	var fields []string
	for _, match := range refusedField.FindAllStringSubmatch(message, -1) {
		fields = append(fields, match[1])
	}
	if len(fields) == 0 {
		return "a changed field is immutable"
	}
	return fmt.Sprintf("a changed field is immutable (in %s)", strings.Join(slices.Compact(fields), ", "))
}

// dryRunUnderAnotherName asks whether a body could be created if its object were not there.
func (m *Manifest) dryRunUnderAnotherName(ctx context.Context, body wire.Object) error {
	// The name keeps its length, which several kinds limit.
	other, last := *m, "x"
	if strings.HasSuffix(m.ID.Name, last) {
		last = "y"
	}
	other.ID.Name = m.ID.Name[:len(m.ID.Name)-1] + last
	body = body.Clone()
	body.Set("metadata.name", other.ID.Name)
	body.Set("metadata.resourceVersion", neverAVersion)
	err := other.dryRunApply(ctx, fieldManager, body)
	if !rest.AsError(err).StaleVersion() {
		return withOwnName(err, other.ID.Name, m.ID.Name)
	}
	// That name is taken too.
	other.ID.Name = "x" + shared.RandomMarker()[:8]
	body.Set("metadata.name", other.ID.Name)
	err = other.dryRunApply(ctx, fieldManager, body)
	return withOwnName(err, other.ID.Name, m.ID.Name)
}

// withOwnName keeps the made-up name of a dry run out of its error.
func withOwnName(err error, madeUp, own string) error {
	if err == nil {
		return nil
	}
	names := strings.NewReplacer("/"+madeUp+"?", "/"+own+"?", `"`+madeUp+`"`, `"`+own+`"`)
	return Reworded(err, names.Replace(err.Error()))
}

// dangerOfReplacing says what data the deletion of an object would take with it, or is "".
func (m *Manifest) dangerOfReplacing(live wire.Object) string {
	claimPolicy := live.String("spec.persistentVolumeClaimRetentionPolicy.whenDeleted")
	switch {
	case m.ID.Is("PersistentVolumeClaim", "PersistentVolume"):
		return "that may delete the data on the volume"
	case m.ID.Is(NamespaceKind):
		return "that would delete everything in the namespace"
	case m.ID.Is(DefinitionKind):
		return "that would delete every object of the kind"
	case m.ID.Is("StatefulSet.apps") && claimPolicy == "Delete":
		return "its persistentVolumeClaimRetentionPolicy would delete its claims"
	case m.ID.Is("Secret", "ConfigMap") && holdsOthersData(live):
		return "it holds keys that somebody else has added"
	case m.ID.Is("Secret", "ConfigMap") && slices.ContainsFunc(m.Ignored, coversData):
		// An update applies the ignored keys as they are, so their owner no longer shows who has set them.
		return "ignore_fields leaves its keys to somebody else"
	case IsCustomResource(live):
		return "its controller may delete data with it, such as a database's"
	}
	return ""
}

func holdsOthersData(live wire.Object) bool {
	own := OwnFields(live)
	for _, field := range []string{"data", "binaryData"} {
		for key := range live.Object(field) {
			if own.Object("f:" + field)["f:"+key] == nil {
				return true
			}
		}
	}
	return false
}

func coversData(path fieldpath.Path) bool { return path.Touches("data") || path.Touches("binaryData") }
