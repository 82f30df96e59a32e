// Package fw holds what the framework half's types share.
//
// A resource that stands for one object embeds [Stored], and declares a schema and a model. A data source
// for one object embeds [Lookup]. Between them they describe each attribute to package mapping:
//
//   - The schema gives the attribute's type, flags and default.
//   - A custom type, such as [PEM] or [YAML], says which spellings mean the same. The space around a plain
//     string does not count either: see mapping.Object.Trimmed.
//   - The validators [Check] and [OneOf], and a [Modifier] such as [ForceNew], tell the mapper the rest of what
//     a plan needs.
//   - The model's `wire` tag says where and how Rancher holds the value.
//
// [Required], [Optional], [Fixed], [Flag], [Set], [Block], [Blocks], [Timeouts] and [WithWriteOnly] give the commonest
// declarations in a line.
//
// # What of the framework works
//
//	Types           String, Bool, Int32, Int64, Float32, Float64, and custom types of them. A list, a set or
//	                a map of those. An object, and a list or a set of objects.
//	Blocks          List, set and single blocks.
//	Defaults        Any, on any of those types.
//	Validators      Any.
//	Plan modifiers  Any. A value that a modifier plans is kept in the plan, and is sent to Rancher.
//
// A computed attribute keeps its value through an update, as if it had UseStateForUnknown, unless it is [Volatile].
// Give it a modifier of the framework's own, and it is planned exactly as the framework plans it. Prefer [ForceNew]
// to RequiresReplace, which takes null and an empty value for a change.
//
// The rest is refused by name, in any test that starts the provider:
//
//   - A nested attribute, which protocol 5 lacks, and a Dynamic or a Number.
//   - A collection of collections, and a map of objects.
//   - A list or a set of objects that is optional and computed and has no default.
//   - A set of objects or blocks with no MatchBy or KeyedBy, or with a computed attribute or a modifier inside.
//   - In a port, whose plans the SDK makes: a modifier of the framework's own, an object, and a collection's default.
//
// A port must not override ModifyPlan either, which no test can refuse once its twin is gone. Use Behaviour.Plan.
//
// # Blocks and objects
//
// In the model, a list or a set of blocks is a slice of structs, and an object or a single block is a pointer to a
// struct. A block or an object whose values are all zero counts as none, and is not sent, unless it has EmptyCounts.
//
// # The wire tag
//
// The tag is a dotted path and then options, as in `wire:"spec.paused,OmitEmpty"`. An empty path, or no tag, stands for
// the camelCase of the attribute's name. The path "." is for a block whose fields stand directly in its parent.
// An option has the same name in the SDK half, and `go doc ./internal/mapping Field` explains each at length.
//
//	Local            Kept in the state alone: neither sent nor read.
//	Hidden           Rancher takes the value and never returns it.
//	OmitEmpty        A zero is never sent.
//	ClearsToNull     A v3 field is cleared with null.
//	Sorted           The list's order does not count.
//	Absent=x         What the attribute reads as when Rancher has no such key.
//	ServerDefault=x  What Rancher stores when it is sent nothing.
//	Since=2.14       An older Rancher drops the field, which earns a warning.
//	Needs=2.14       An older Rancher fails the plan.
//	Metadata         The map is `labels` or `annotations`.
//	Sensitive        For a member of an object, where no schema can say so.
//	One              The list of blocks is one object on the wire.
//	KeyedBy=name     The blocks are a map on the wire, under this attribute.
//	MatchBy=name     The blocks are a list on the wire, and are paired with Rancher's by this attribute.
//	LastCounts       Of two blocks with one key the last counts, with a warning in place of an error.
//	Shared           The block's object also holds what the schema does not know, and stays when the block goes.
//	Always           The block is read whenever Rancher has its object.
//	EmptyCounts      The block means something even with no values.
//
// A data source's schema has no defaults, so its model gives one in another tag, as in `default:"fleet-default"`.
//
// # Methods of a model
//
// A model declares a method only for what its tags cannot say: see [Located], [Expander] and [Flattener]. The model on
// which Store is called has the planned values, so an argument that is Local, such as `force_destroy`, reaches the
// store there. Anything more, such as a rule for plans or an operation of the type's own, goes in Stored.Behaviour.
//
// # Other kinds of type
//
// [Lister] is a list resource, [Plural] a data source for many objects, and [Action] an action.
package fw
