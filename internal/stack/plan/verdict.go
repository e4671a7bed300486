package plan

import (
	"cmp"
	"fmt"
	"slices"

	"stack-lint/internal/model"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// A Verdict is what an update does to one resource, and why.
type Verdict struct {
	// Before is nil for a resource that is created, and After for one that is removed.
	Before, After *eval.Resource
	Action        Action
	Causes        []Cause
	// Compared means that the two definitions were compared in full. They are not if the resource
	// goes with its owner, is faulty, or is not the engine's to change.
	Compared bool
	// Witness is set if the verdict is not that of the defaults.
	Witness *Witness

	planner *planner
	end
	// mayBeDeleted marks a MayReplace whose doubt is about a deletion.
	mayBeDeleted bool
	renamedTo    *Verdict
	// attached marks the verdict of a resource that the cloud destroys along with another.
	attached bool
	// collision is set if the action is Forbidden because another resource holds what this one claims.
	collision *collision
	// guard is set if the action is Forbidden because the resource is protected.
	guard *guard
	// unguarded says why a protection that the old version has does not stop the loss.
	unguarded string
	// retainedBy is the key of an option that spares the old object.
	retainedBy string
	// revisions keeps the answers of Updates.Revises, by the attribute's path.
	revisions map[string]*Origin
}

// A Cause is one reason for a verdict, with its effect.
type Cause struct {
	Reason
	Effect schema.Effect
	// Refusal marks a MayReplace whose doubt is about a refused update.
	Refusal bool
	// Unrestricted marks a replacement that the engine only finds necessary once it has begun to update the resource.
	Unrestricted bool
	// RemedyStandsAlone means that the Remedy is no edit of the resource's definition, or says where it belongs.
	RemedyStandsAlone bool
	// Fixes are the edits that carry out the Remedy.
	Fixes []model.Fix
	// Suggestion is the name that was probably meant at the Edit.
	Suggestion string

	// change is the Message without its subject, the Property: "changes from 1 to 2".
	change string
	// uncertain means that the cause rests on a value that is not known.
	uncertain bool
	// ofProperty marks a cause that is a difference of a property.
	ofProperty bool
	// fails marks a replacement that cannot succeed.
	fails bool
	// reported marks a cause that has a finding of its own.
	reported bool
	// loses is the part of its contents that a Rebuild takes from the resource, if it is not all.
	loses string
	// upstream is set if the cause is the loss of another resource.
	upstream *Verdict
	// owner is the outermost resource that this one only goes with, and nearestOwner the one that holds it directly.
	owner, nearestOwner *Verdict
}

// Inherited reports whether the resource only shares the fate of one that holds it.
func (c *Cause) Inherited() bool { return c.owner != nil }

// IsOfProperty reports whether the cause is a difference of a property, and not of another key of the definition.
func (c *Cause) IsOfProperty() bool { return c.ofProperty }

// Uncertain reports whether the cause rests on a value that is not known.
func (c *Cause) Uncertain() bool { return c.uncertain }

// resource is the new version of the resource, or the old one if it has no other.
func (v *Verdict) resource() *eval.Resource { return cmp.Or(v.After, v.Before) }

// Leading returns the first of the causes with the worst effect, or nil.
func (v *Verdict) Leading() *Cause {
	var worst *Cause
	for i := range v.Causes {
		if worst == nil || v.Causes[i].Effect > worst.Effect {
			worst = &v.Causes[i]
		}
	}
	return worst
}

var actionOfEffect = [...]Action{
	schema.InPlace:    Update,
	schema.Rebuild:    Update,
	schema.MayReplace: MayReplace,
	schema.Replace:    Replace,
	schema.Forbidden:  Forbidden,
}

// Add adds causes, and sets the action to that of the worst.
func (v *Verdict) Add(causes ...Cause) {
	v.Causes = append(v.Causes, causes...)
	if leading := v.Leading(); leading != nil {
		v.Action = actionOfEffect[leading.Effect]
	}
}

// Owner returns the verdict of the resource that holds the new version of this one, or nil.
func (v *Verdict) Owner() *Verdict {
	if owner := v.After.Stack.Owner; owner != nil {
		return v.planner.decide(owner)
	}
	return nil
}

// Comparer compares a value of the old version with one of the new.
func (v *Verdict) Comparer() *value.Comparer { return v.planner.comparer }

// Warn adds a finding of the platform's own to the plan.
func (v *Verdict) Warn(d model.Diagnostic) {
	if !v.inPattern() {
		v.planner.warnings = append(v.planner.warnings, d)
	}
}

// atRiskAsWhole reports whether the doubt of a MayReplace is about losing the resource itself, and not some of its members.
func (v *Verdict) atRiskAsWhole() bool {
	return !v.mayOnlyBeRefused() && (!v.mayBeDeleted || v.Leading().Property == "")
}

// mayOnlyBeRefused reports whether all that may happen to the resource is that its update is refused.
func (v *Verdict) mayOnlyBeRefused() bool {
	mayReplace := func(c Cause) bool { return c.Effect == schema.MayReplace && !c.Refusal }
	return v.Action == MayReplace && !slices.ContainsFunc(v.Causes, mayReplace)
}

// fate completes `"name", ...`.
func (v *Verdict) fate() string {
	switch {
	case isUnmanaged(v.resource()) && v.Action == Replace:
		return "which is only read once the plan is applied"
	case isUnmanaged(v.resource()):
		return "whose result may change"
	case v.attempted() == Create:
		return "which is new"
	case v.attempted() == Delete:
		return "which is deleted"
	case v.mayBeDeleted:
		return "which may be deleted"
	case v.Action == MayReplace:
		return "which may be replaced"
	}
	return "which is replaced"
}

// causeForContents returns the cause that the resources inside this one share with it.
func (v *Verdict) causeForContents() Cause {
	leading := v.Leading()
	return Cause{
		Reason:       Reason{Message: v.holds(false), Forces: true, Edit: leading.Edit, Chain: leading.Chain},
		Effect:       leading.Effect,
		Unrestricted: true,
		owner:        cmp.Or(leading.owner, v),
		nearestOwner: v,
	}
}

// holds says that a resource, or the first of several, is inside this one, and what becomes of this one.
func (v *Verdict) holds(several bool) string {
	subject := "it"
	if several {
		subject = "the first"
	}
	return fmt.Sprintf("%s is inside %s, %s", subject, model.Quote(v.resource().Address), v.fate())
}
