// Package edit is a small language in which a provider states what a change does when that depends on the values:
//
//	edit.On("size", edit.Replaced.When(edit.Shrinks), edit.InPlace)
//
// A [Rule] names some properties and lists outcomes, each for the edits of which some [Question] holds. A value may be
// unknown, so a question answers yes, no or maybe. A reason never quotes a value, which may be a secret.
package edit

import (
	"slices"
	"strings"

	"stack-lint/internal/types/rule"
	"stack-lint/schema"
)

// A Rule says what a change to some properties does. Its outcomes are tried in order:
//
//	On("tenancy", InPlace.When(Goes("dedicated", "default")), Replaced)
//
// The first that certainly applies settles the matter, and takes the place of the catalogue's "may replace". One that
// only may apply counts as uncertain, and so does all that follows it: an unknown value never silences a rule.
type Rule struct {
	Paths    []schema.Path
	outcomes []Outcome
}

// On returns the rule for some properties. Spaces separate them, and "/" leads into a map.
func On(properties string, outcomes ...Outcome) Rule {
	r := Rule{outcomes: outcomes}
	for _, property := range strings.Fields(properties) {
		r.Paths = append(r.Paths, strings.Split(property, "/"))
	}
	return r
}

// An Outcome is an impact, with the edits that it is for.
type Outcome struct {
	impact schema.Impact
	// applies is nil if it is for all.
	applies Locator
}

// The plain outcomes.
var (
	InPlace  = Outcome{}
	Replaced = ReplacedAs("cannot be updated in place")
	// Undecided is for the edits on which the sources are silent, where a later outcome would otherwise claim them.
	Undecided = Outcome{impact: schema.Impact{Effect: schema.MayReplace, Reason: "cannot always be updated in place"}}

	Fixed     = Refused("cannot be changed once the resource exists")
	OnlyGrows = Refused("can only grow").When(Shrinks)
	OnlyNewer = Refused("cannot go back to an older version").When(IsDowngrade)
)

// ReplacedAs is a replacement. Here and below, the reason follows the name of the property.
func ReplacedAs(reason string) Outcome {
	return Outcome{impact: schema.Impact{Effect: schema.Replace, Reason: reason}}
}

// Refused is an update that fails.
func Refused(reason string) Outcome {
	return Outcome{impact: schema.Impact{Effect: schema.Forbidden, Reason: reason}}
}

// Loses is an update in place that destroys a part of what the resource holds.
func Loses(part, reason string) Outcome {
	return Outcome{impact: schema.Impact{Effect: schema.Rebuild, Loses: part, Reason: reason}}
}

// Rebuilt is an update in place that destroys all that the resource holds.
func Rebuilt(reason string) Outcome { return Loses("", reason) }

// Caution is an update in place that the cloud refuses by some accounts, or in some states. See IsCaution.
func Caution(reason string) Outcome {
	return Outcome{impact: schema.Impact{Effect: schema.InPlace, Uncertain: true, Reason: reason}}
}

// IsCaution reports whether an impact is that of an update in place which deserves a warning that it may fail.
func IsCaution(impact schema.Impact) bool {
	return impact.Effect == schema.InPlace && impact.Uncertain && impact.Reason != "" && len(impact.Path) > 0
}

// When limits an outcome to the edits for which all of the questions hold.
func (o Outcome) When(questions ...Question) Outcome {
	holds := AllOf(questions...)
	return o.At(func(e Edit) (rule.Tally, schema.Path) { return holds(e), e.Path })
}

// At limits an outcome to the edits in which something is found, and points at that.
func (o Outcome) At(find Locator) Outcome {
	o.applies = find
	return o
}

// AvoidedBy gives an outcome its way out.
func (o Outcome) AvoidedBy(remedy string) Outcome {
	o.impact.Remedy = remedy
	return o
}

// Apply returns the impacts of a change at one of the rule's paths, and whether they are the last word on it.
func (r Rule) Apply(change schema.Change, path schema.Path) (impacts []schema.Impact, settled bool) {
	e := Edit{Change: change, Path: path}
	if len(e.Differences()) == 0 {
		return nil, false
	}
	changed := rule.Changed(change, path...)
	if changed == rule.No {
		return nil, false
	}
	certain := changed == rule.Yes
	for _, o := range r.outcomes {
		applies := rule.Yes
		impact := o.impact
		impact.Path = path
		if o.applies != nil {
			applies, impact.Path = o.applies(e)
		}
		if applies == rule.No {
			continue
		}
		certain = certain && applies == rule.Yes
		if impact.Effect != schema.InPlace {
			impact.Uncertain = !certain
			impacts = append(impacts, impact)
		} else if IsCaution(impact) && certain {
			impacts = append(impacts, impact)
		}
		if applies == rule.Yes {
			return impacts, true
		}
	}
	return impacts, false
}

// HasPrefix reports whether a path is at or below another.
func HasPrefix(path, prefix schema.Path) bool {
	return len(path) >= len(prefix) && slices.Equal(path[:len(prefix)], prefix)
}

// Decides reports whether the rule says if a change replaces, and not only what else an update in place does.
func (r Rule) Decides() bool {
	return slices.ContainsFunc(r.outcomes, func(o Outcome) bool {
		isPlain := o.impact.Effect == schema.InPlace && !o.impact.Uncertain
		return isPlain || Replaces(o.impact)
	})
}

// Replaces reports whether an impact is a replacement, or may be one.
func Replaces(impact schema.Impact) bool {
	return impact.Effect == schema.Replace || impact.Effect == schema.MayReplace
}

// UnlessReplaced keeps what only an update in place can do, such as to refuse a smaller disk, as far as there is one.
// A replacement is made from scratch, and takes any values.
func UnlessReplaced(ruled, all []schema.Impact) []schema.Impact {
	surelyReplaces := func(impact schema.Impact) bool { return impact.Effect == schema.Replace && !impact.Uncertain }
	if slices.ContainsFunc(all, surelyReplaces) {
		return slices.DeleteFunc(ruled, func(impact schema.Impact) bool { return !Replaces(impact) })
	}
	if slices.ContainsFunc(all, Replaces) {
		for i := range ruled {
			ruled[i].Uncertain = true
		}
	}
	return ruled
}
