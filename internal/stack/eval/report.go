package eval

import (
	"cmp"
	"slices"

	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/value"
)

// Report implements model.Scope. It places a fault, and has the platform grade it.
func (f *frame) Report(fault model.Fault) { f.reportAndGrade(fault) }

// reportAndGrade reports a fault, and returns whether the platform graded it as an error.
func (f *frame) reportAndGrade(fault model.Fault) bool {
	if f.failed != nil && !fault.Early {
		*f.failed = true
		return false
	}
	reach := max(f.reach, fault.Reach)
	// The form of the calls in a condition is checked even if nothing uses it.
	malformedCondition := f.inCondition && fault.Early && fault.Rule == model.RuleFunction
	if fault.Parsed || malformedCondition {
		reach = max(f.branch, fault.Reach)
	}
	if f.inconclusive(fault, reach) {
		return false
	}
	site := Site{
		Stack: f.stack, Resource: f.resource, Reach: reach,
		InOutput: f.inOutput, InCondition: f.inCondition, Ignored: f.ignored, Rehearsal: f.standIn != nil,
	}
	d, report := f.stack.Semantics.Grade(fault, site)
	if !report {
		return false
	}
	if f.index() != nil {
		// A fault of a pattern is one of each member, and is reported for a real one.
		return d.Severity == model.Error
	}
	d = place(d, fault.Value, fault.OfDeclaredType(), f.stack.Template.Nouns())
	if f.resource != nil {
		d.Address = f.resource.Address
	}
	if !d.Span.Valid() {
		d.Span = f.span()
	}
	f.stack.Findings = append(f.stack.Findings, d)
	f.stack.countFault(d)
	return d.Severity == model.Error
}

// inconclusive reports whether a fault proves nothing on any platform, because the values that led to it
// are not the real ones.
func (f *frame) inconclusive(fault model.Fault, reach model.Reach) bool {
	if f.stack.rewritten() || f.stack.Stopped() || fault.NeedsEnvironment && f.stack.brokenEnvironment() {
		return true
	}
	if reach != model.Dormant {
		return false
	}
	// In a branch that is not taken, other values would apply if it were.
	v := fault.Value
	fromElsewhere := v.Travelled() && !fault.OfDeclaredType() && !v.Is(value.Unknown)
	return fromElsewhere || fault.NeedsEnvironment || f.shapedByCondition(fault.Diagnostic, v)
}

// span is the place for a fault that has none of its own.
func (f *frame) span() source.Span {
	if r := cmp.Or(f.resource, f.stack.Owner); r != nil {
		return r.Span
	}
	return f.stack.Template.Doc.File.Line(1)
}

// shapedByCondition reports whether a fault is about which keys or items are present, and a condition decides that.
func (f *frame) shapedByCondition(d model.Diagnostic, v *value.Value) (shaped bool) {
	switch {
	case d.Rule == model.RuleResourceRule && f.resource != nil:
		f.resource.Written().Sources(func(part *value.Value) bool {
			shaped = part.Untaken != nil || part.Dropped.HasHop(value.Branch)
			return !shaped
		})
	case d.Rule == model.RuleMissingProperty || d.Rule == model.RulePropertyValue:
		shaped = v != nil && v.Dropped.HasHop(value.Branch)
	}
	return shaped
}

// place shows a fault where its value was written, with the way that it travelled. If the value's
// declared type is at fault, it is shown where the value is read.
func place(d model.Diagnostic, v *value.Value, ofType bool, nouns model.Nouns) model.Diagnostic {
	if v == nil {
		return d
	}
	hops := v.Hops()
	if !d.Span.Valid() {
		d.Span = v.Span
		cut := -1
		if ofType {
			cut = slices.IndexFunc(hops, func(hop value.Hop) bool { return hop.Kind == value.ReadParameter })
		} else if file := slices.IndexFunc(hops, func(hop value.Hop) bool { return hop.Kind == value.ReadFile }); file >= 0 {
			cut = file
		} else if !d.Span.Valid() {
			cut = slices.IndexFunc(hops, func(hop value.Hop) bool { return hop.Span.Valid() })
		}
		if cut >= 0 {
			d.Span = hops[cut].Span
			d.Fixes = nil
			hops = hops[:cut]
		}
	}
	d.Related = append(nouns.HopWords().Way(hops), d.Related...)
	return d
}
