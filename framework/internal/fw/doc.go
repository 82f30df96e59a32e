// Package fw holds what the framework half's types share.
//
// A resource that stands for one object embeds [Stored], and declares a schema and a model. A data source
// for one object embeds [Lookup]. Between them they describe each attribute to package mapping:
//
//   - The schema gives its type, flags and default.
//   - A custom type, such as [PEM] or [YAML], says which spellings mean the same. The space around a plain
//     string counts for nothing either: see mapping.Object.Trimmed.
//   - The validators [Check], [OneOf] and [InPlaceOf], and a [Modifier] such as [Replace], say the rest of
//     what a plan needs. Use these in place of the framework's own. Any other validator works as usual.
//   - The model's `wire` tag says where and how Rancher holds it.
//
// [Required], [Optional], [Fixed], [Flag], [Block], [Blocks] and [Timeouts] give the commonest declarations in a line.
//
// # Blocks
//
// Every block but `timeouts` is a list in the schema, and a slice of structs in the model, even where there is room for one.
// A block whose values are all zero is no block, and is not sent, unless its tag has "counts".
//
// # The wire tag
//
// Without one, the wire name is the camelCase of the attribute's. The tag is a dotted path, which may be
// empty, and then options. A path of "-" keeps the attribute in the state alone, and "." is for a
// block whose fields stand in its parent. Each option sets the member of mapping.Field that is named here.
//
//	hidden      Hidden          one          Shape is ShapeOne, and Single
//	omitempty   OmitEmpty       key=name     Shape is ShapeKeyed, and Key
//	null        ClearsToNull    match=name   Key
//	sorted      Sorted          shared       Shared
//	absent=x    Absent          always       Always
//	default=x   ServerDefault   keys         Metadata
//	since=2.14  Since           local        Local
//	counts      EmptyCounts
//	sensitive   Sensitive, inside a computed list of objects, where no schema can say so
//
// A data source's schema has no defaults, so its model gives one in another tag: `fallback:"default"`.
//
// # Methods of a model
//
// A model declares a method only for what that cannot say: see [Located], [Expander] and [Flattener]. Its Store has the
// planned values, so an argument that is kept in the state alone, such as `force_destroy`, reaches the store there.
// Anything more, such as a rule for plans or an operation of its own, goes in Stored.Behaviour.
//
// # Other kinds of type
//
// [Lister] is a list resource, [Plural] a data source for many objects, and [Action] an action.
package fw
