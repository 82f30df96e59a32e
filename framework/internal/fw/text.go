package fw

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-framework/types/basetypes"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/internal/mapping"
)

// The custom types of strings, for a model. Each has the form of the same name in package mapping. A schema names one
// as `CustomType: fw.TypeOf[fw.PEM]()`, or as the ElementType of a list, a set or a map.
type (
	// Trimmed is text in which the space around it never counts.
	Trimmed = text[trimmedForm]
	// CaseBlind is text in which letter case does not count.
	CaseBlind = text[caseBlindForm]
	// PEM is a certificate or a key.
	PEM = text[pemForm]
	// Unindented is text that is sent with no space before its lines.
	Unindented = text[unindentedForm]
	// Authority is a certificate authority in any usual encoding.
	Authority = text[authorityForm]
	// Base64 is base64 that may be wrapped.
	Base64 = text[base64Form]
	// Base64PEM is the base64 of what is PEM on the wire.
	Base64PEM = text[base64PEMForm]
	// PEMBytes is PEM that is base64 on the wire.
	PEMBytes = text[pemBytesForm]
	// Duration is a length of time, in any of its spellings.
	Duration = text[durationForm]
	// YAML is a YAML or JSON mapping that is text on the wire.
	YAML = text[yamlForm]
	// YAMLObject is a YAML or JSON mapping that is an object on the wire.
	YAMLObject = text[yamlObjectForm]
	// Document is a file, such as a script, whose last newline does not count.
	Document = text[documentForm]
	// StoredTrimmed is for ports: text that the state holds without the space around it.
	StoredTrimmed = text[storedTrimmedForm]
	// StoredUnindented is for ports: Unindented text that the state holds without the space around it.
	StoredUnindented = text[storedUnindentedForm]
	// StoredBase64PEM is for ports: Base64PEM that the state holds without the space around the PEM.
	StoredBase64PEM = text[storedBase64PEMForm]
)

type (
	trimmedForm          struct{}
	caseBlindForm        struct{}
	pemForm              struct{}
	unindentedForm       struct{}
	authorityForm        struct{}
	base64Form           struct{}
	base64PEMForm        struct{}
	pemBytesForm         struct{}
	durationForm         struct{}
	yamlForm             struct{}
	yamlObjectForm       struct{}
	documentForm         struct{}
	storedTrimmedForm    struct{}
	storedUnindentedForm struct{}
	storedBase64PEMForm  struct{}
)

func (trimmedForm) form() mapping.Form          { return mapping.Trimmed() }
func (caseBlindForm) form() mapping.Form        { return mapping.CaseBlind() }
func (pemForm) form() mapping.Form              { return mapping.PEM() }
func (unindentedForm) form() mapping.Form       { return mapping.Unindented() }
func (authorityForm) form() mapping.Form        { return mapping.Authority() }
func (base64Form) form() mapping.Form           { return mapping.Base64() }
func (base64PEMForm) form() mapping.Form        { return mapping.Base64PEM() }
func (pemBytesForm) form() mapping.Form         { return mapping.PEMBytes() }
func (durationForm) form() mapping.Form         { return mapping.Duration() }
func (yamlForm) form() mapping.Form             { return mapping.YAML() }
func (yamlObjectForm) form() mapping.Form       { return mapping.YAMLObject() }
func (documentForm) form() mapping.Form         { return mapping.Document() }
func (storedTrimmedForm) form() mapping.Form    { return mapping.StoredTrimmed() }
func (storedUnindentedForm) form() mapping.Form { return mapping.StoredUnindented() }
func (storedBase64PEMForm) form() mapping.Form  { return mapping.StoredBase64PEM() }

type hasForm interface{ form() mapping.Form }

// TypeOf is the schema's type for one of the custom types.
func TypeOf[T interface {
	typable() basetypes.StringTypable
}]() basetypes.StringTypable {
	var value T
	return value.typable()
}

// formOf returns the form of a string type, or that of the elements of a collection.
func formOf(of attr.Type) mapping.Form {
	if custom, is := elementTypeOf(of).(hasForm); is {
		return custom.form()
	}
	return mapping.Form{}
}

type text[F hasForm] struct{ basetypes.StringValue }

func (text[F]) typable() basetypes.StringTypable { return textType[F]{} }

func (v text[F]) Type(context.Context) attr.Type { return v.typable() }

// String hides the value, because the framework logs it around each comparison, even if it is sensitive.
func (v text[F]) String() string {
	if v.IsNull() || v.IsUnknown() {
		return v.StringValue.String()
	}
	return v.typable().String()
}

func (v text[F]) Equal(other attr.Value) bool {
	same, is := other.(text[F])
	return is && v.StringValue.Equal(same.StringValue)
}

func (v text[F]) StringSemanticEquals(ctx context.Context, other basetypes.StringValuable) (bool, diag.Diagnostics) {
	theirs, diags := other.ToStringValue(ctx)
	return textType[F]{}.form().Holds(Text(v.StringValue), Text(theirs)), diags
}

type textType[F hasForm] struct{ basetypes.StringType }

func (textType[F]) form() mapping.Form {
	var f F
	return f.form()
}

func (t textType[F]) String() string { return "fw." + t.form().Name }

func (textType[F]) Equal(other attr.Type) bool {
	_, is := other.(textType[F])
	return is
}

func (textType[F]) ValueType(context.Context) attr.Value { return text[F]{} }

func (textType[F]) ValueFromString(
	_ context.Context, value basetypes.StringValue,
) (basetypes.StringValuable, diag.Diagnostics) {
	return text[F]{value}, nil
}

func (t textType[F]) ValueFromTerraform(ctx context.Context, raw tftypes.Value) (attr.Value, error) {
	value, err := t.StringType.ValueFromTerraform(ctx, raw)
	plain, _ := value.(basetypes.StringValue)
	return text[F]{plain}, err
}

// Text returns an id or a name without the space that a file or a heredoc puts around it. Check accepts that space.
func Text(value types.String) string { return check.TrimLine(value.ValueString()) }
