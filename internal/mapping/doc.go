// Package mapping turns Terraform's values into Rancher's objects and back, and answers "is this a change?", for
// both halves. Everything follows from an [Object] of [Field]s, whose members are the options of either half's
// declaration. The package knows neither the SDK nor the framework: a half hands it [Raw] values.
//
// # Reading and writing
//
// [Object.Read] believes Rancher, absence included, and keeps the user's spelling of a value that means the same.
// [Object.Write] applies to Rancher's object, as it is now, only what differs between the state and the plan. So
// whatever the schema does not know, and whatever somebody else has changed, survives. A map is written key by key,
// and so is YAML that is an object on the wire.
//
// An attribute that is emptied is left out of a v1 object. The v3 API merges an update, so there it is sent as its
// zero, or as Field.ClearsToNull, Field.OmitEmpty or Field.ServerDefault say.
//
// # What is no change
//
// [Object.Changed] has three reasons to call a difference none.
//
//   - It is another spelling. A [Form] says which strings mean the same, [Object.Trimmed] gives every string
//     the form that drops the space around it, and order does not count in a list that is Sorted or in keyed blocks.
//     Null equals an empty value, and an empty block equals no block, unless it is one whose EmptyCounts.
//   - The configuration is silent. An omitted field then stands for its Default or its ServerDefault. One that
//     is Computed keeps what Rancher has, unless it is Clearable or Metadata and the last apply set it: see package applied.
//   - The field is kept. Its KeepWhen passes, or it is CreateOnly. What needs more than the two values to
//     decide is the business of a type's behaviour, which calls lifecycle.Plan.Keep.
//
// [Object.Settle] puts that into a plan, by restoring the prior value wherever there is no change.
//
// # Write-only forms
//
// [Object.WithWriteOnlyForms] gives each Sensitive or OftenSecret argument `x` an `x_wo` and an `x_wo_version`, and no type needs code for
// them. Before a plan or an apply, [Object.Supply] puts the value where `x` is, and [Object.Recall] has the prior values say
// whether it changes, so every hook sees plain `x`. [Object.Conceal] takes it out of whatever is stored, a refresh included.
//
// # Blocks
//
// A block is a list of objects on the wire, one object, or an object of objects: see [Shape]. Blocks with a Key are paired
// with Rancher's by it, so that inserting one does not hand its neighbour's unknown fields to another.
package mapping
