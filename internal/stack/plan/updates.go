package plan

import (
	"stack-lint/internal/model"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/types/rule"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// Updates is how a platform's engine updates a stack, beyond what its Provider says of each type.
// Embed Defaults for the usual answers.
type Updates interface {
	// Comparer says which values the engine takes for equal. The planner sets its Renewed.
	Comparer() value.Comparer
	// Retype is what it does to a resource to give it another type.
	Retype() schema.Impact
	// MetadataComparer returns what compares the two versions of a resource's metadata, given what compares all else.
	MetadataComparer(v *Verdict, usual *value.Comparer) *value.Comparer
	// Postpone returns those differences of a resource's properties that take effect in this update.
	Postpone(v *Verdict, differences []value.Difference) []value.Difference
	// Amend has the last word on a resource that is in both versions.
	Amend(v *Verdict)
	// Revises returns the edit by which an attribute may get another value although its resource stays, or nil.
	// It is not asked of one that echoes a property, as that has the property's value.
	Revises(v *Verdict, attribute []*value.Value) *Origin
	// Attached lists the resources that the cloud destroys along with one of the old version.
	Attached(r *eval.Resource) []Attachment
	// Claims lists what a resource of either version may hold that no other can hold at the same time.
	// It goes by the type, and evaluates no property.
	Claims(r *eval.Resource) []rule.Claim
	// ReplacePolicy returns the version of a resource, and its key, whose policy can spare it when it is replaced.
	ReplacePolicy(v *Verdict) (*eval.Resource, model.Role)

	// AmendCreation has the last word on a resource that only the new version has, and AmendRemoval on one that only
	// the old version has.
	AmendCreation(v *Verdict)
	AmendRemoval(v *Verdict)
	// AmendUnmanaged has the last word on a look-up of the new version. Its Before may be nil.
	AmendUnmanaged(v *Verdict)
	// SameLookup reports whether two look-ups that are not paired give the same result.
	SameLookup(before, after *eval.Resource, comparer *value.Comparer) bool
	// Stored returns the value that a resource of the new version is known to have for its id or an attribute, from
	// before the update, or nil. It is only asked if the update leaves that alone.
	Stored(v *Verdict, reference *value.Term) *value.Value
	// Conclude may reword the causes once all verdicts are in, and renames have been found.
	Conclude(listed []*Verdict)
	// ListsOwners reports whether a resource that only stands for a nested template is a change of its own.
	ListsOwners() bool
	// Wording gives the platform's words.
	Wording() *Wording
}

// Wording holds the phrases that differ by platform. Each %s is a quoted address.
type Wording struct {
	// Gone is the cause of a deletion.
	Gone string
	// Fails follows "cannot be updated".
	Fails string
	// OtherModule is the note on an owner that names another module.
	OtherModule string
	// UnseenModule says why an owner is not examined, and UnseenInput follows the name of a property that it is given.
	UnseenModule, UnseenInput string
	// Hops may be nil.
	Hops model.HopWords
}

var usualWording = Wording{
	Gone:         "it is no longer in the template",
	Fails:        ", so the stack will fail midway",
	OtherModule:  "%s now uses another template",
	UnseenModule: "the template of %s cannot be read, so what the edit does inside it is not known",
	UnseenInput:  "goes to a type whose inside cannot be seen offline",
}

// Defaults has the methods of Updates for which there is a usual answer.
type Defaults struct{}

// Comparer tells 5 from "5".
func (Defaults) Comparer() value.Comparer { return value.Comparer{} }

// Retype replaces the resource.
func (Defaults) Retype() schema.Impact { return schema.Impact{Effect: schema.Replace} }

// MetadataComparer compares metadata like all else.
func (Defaults) MetadataComparer(_ *Verdict, usual *value.Comparer) *value.Comparer { return usual }

// Postpone postpones nothing.
func (Defaults) Postpone(_ *Verdict, differences []value.Difference) []value.Difference {
	return differences
}

// Amend changes nothing.
func (Defaults) Amend(*Verdict) {}

// Revises takes an update in place to change no attribute.
func (Defaults) Revises(*Verdict, []*value.Value) *Origin { return nil }

// Attached lists nothing.
func (Defaults) Attached(*eval.Resource) []Attachment { return nil }

// Claims lists nothing.
func (Defaults) Claims(*eval.Resource) []rule.Claim { return nil }

// ReplacePolicy takes a replacement for a deletion of the old resource.
func (Defaults) ReplacePolicy(v *Verdict) (*eval.Resource, model.Role) {
	return v.Before, model.RoleDeletionPolicy
}

// AmendCreation changes nothing.
func (Defaults) AmendCreation(*Verdict) {}

// AmendRemoval changes nothing.
func (Defaults) AmendRemoval(*Verdict) {}

// AmendUnmanaged changes nothing.
func (Defaults) AmendUnmanaged(*Verdict) {}

// SameLookup goes by the type and the arguments.
func (Defaults) SameLookup(before, after *eval.Resource, comparer *value.Comparer) bool {
	return before.Type() != nil && after.Type() != nil && before.Type().Name == after.Type().Name &&
		comparer.Compare(before.Properties(), after.Properties()) == value.Same
}

// Stored knows nothing.
func (Defaults) Stored(*Verdict, *value.Term) *value.Value { return nil }

// Conclude changes nothing.
func (Defaults) Conclude([]*Verdict) {}

// ListsOwners lists them.
func (Defaults) ListsOwners() bool { return true }

// Wording speaks of templates.
func (Defaults) Wording() *Wording { return &usualWording }
