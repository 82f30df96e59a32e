// Package mapping turns Terraform's values into Rancher's objects and back, and answers "is this a change?", for
// both halves. Everything follows from an [Object] of [Field]s, whose members are the options of either half's
// declaration. The package knows neither the SDK nor the framework: a half hands it [Raw] values.
//
// # Reading and writing
//
// [Object.Read] takes each value from Rancher, even a missing one, and keeps the user's spelling of a value that
// means the same. [Object.Write] applies to Rancher's current object only what differs between the state and the plan.
// So a field that the schema does not know survives, and so does one that somebody else has changed. A map is written
// key by key, and so is YAML that is an object on the wire.
//
// An attribute that is emptied is left out of a v1 object. The v3 API merges an update, so there the attribute is sent
// as its zero, or as Field.ClearsToNull, Field.OmitEmpty or Field.ServerDefault say.
//
// # What is no change
//
// [Object.Changed] has three reasons to ignore a difference.
//
//   - The values differ only in spelling. A [Form] says which strings mean the same, and [Object.Trimmed] makes the
//     space around every string count for nothing. Order does not count in a set, in a Sorted list or in keyed blocks.
//     Null equals an empty value, and an empty block equals no block, unless the block has EmptyCounts.
//   - The configuration omits the field. The field then stands for its Default or its ServerDefault. A Computed field
//     keeps what Rancher has, unless it is Clearable or Metadata and the last apply set it: see package applied.
//   - The field is kept, because its KeepWhen passes or because it is CreateOnly. A decision that needs more than the
//     two values belongs in the type's behaviour, which calls lifecycle.Plan.Keep.
//
// [Object.Settle] applies these rules to a plan, by restoring the prior value wherever there is no change.
//
// # Write-only forms
//
// A [WriteOnly] gives an argument `x` an `x_wo` and an `x_wo_version`. [Object.WithWriteOnlyForms] does that for each
// argument that is Sensitive or OftenSecret. A type needs no code for them, because its hooks see plain `x`:
//
//   - [Object.CheckShape] refuses `x_wo` beside `x`, and `x_wo` or its version without the other.
//   - Before a plan or an apply, [Object.Supply] copies the value of `x_wo` to `x`.
//   - [Object.Recall] gives `x` a prior value that differs from the supplied one only if the version has changed.
//   - [Object.Conceal] empties `x` in whatever is stored, after a refresh too.
//
// A hook that must know which form the user chose asks [Values.UsesWriteOnly].
//
// # Blocks
//
// On the wire, blocks are a list of objects, one object, or an object of objects: see [Shape]. Blocks with a Key are
// paired with Rancher's by that key. Inserting a block then does not move a neighbour's undeclared fields to it.
package mapping
