package plan

import (
	"fmt"
	"slices"
	"strings"

	"stack-lint/internal/model"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// This file plans the resources whose inside cannot be seen: those of an unknown type, and those whose template is not
// among the files. One that the edit touches or feeds is listed as not examined. One that it leaves alone draws nothing.

// withUnseen adds that to a platform's rules, which keep the last word.
type withUnseen struct{ Updates }

// Amend implements Updates.
func (u withUnseen) Amend(v *Verdict) {
	switch {
	case !v.Compared:
		// Its fate does not depend on its definition.
	case v.After.HasUnknownType():
		v.amendUnknownType()
	case v.After.Opaque():
		v.amendOpaque()
	case hasUnseenTemplate(v.After) && len(v.Differences()) > 0:
		v.leaveUnexamined("the template of %s is not among the files, so what the edit does inside it is not known")
	}
	u.Updates.Amend(v)
}

// hasUnseenTemplate reports whether a resource names its template in a property, and that could not be read.
func hasUnseenTemplate(r *eval.Resource) bool {
	composite := r.Composite()
	return composite != nil && composite.Members == nil && r.Child() == nil
}

// leaveUnexamined lists the resource. The format takes its quoted address, and then the other arguments.
func (v *Verdict) leaveUnexamined(format string, args ...any) {
	if r := v.After; r.Span.Valid() && !v.inPattern() {
		why := fmt.Sprintf(format, append([]any{model.Quote(r.Address)}, args...)...)
		v.planner.unexamined = append(v.planner.unexamined, model.UnexaminedAt(r.Span, r.Address, why))
	}
}

// amendUnknownType compares the properties as they are written, as there is no schema to convert them by.
func (v *Verdict) amendUnknownType() {
	p := v.planner
	causes := v.unknownTypeCauses()
	v.Add(causes...)
	name := v.After.Resolution().Target
	if len(causes) > 0 {
		v.leaveUnexamined("%s has the unknown type %s, so what the edit does to it is not known", name.Brief())
		return
	}
	// The type may as well be a plug-in, which takes no defaults, so this is too little for a warning.
	if edit := p.environmentEdit(); edit != nil && v.After.TypeMayExist() && !p.toldOfType[name.Str] {
		p.toldOfType[name.Str] = !v.inPattern()
		v.leaveUnexamined("%s has the unknown type %s; if that is a template, it gets %s", name.Brief(), edit.what)
	}
}

func (v *Verdict) unknownTypeCauses() (causes []Cause) {
	impact := schema.Impact{Effect: schema.MayReplace, Reason: "goes to a type that is not known"}
	oldName := v.Before.Resolution().Target
	newName := v.After.Resolution().Target
	if v.Comparer().Compare(oldName, newName) != value.Same {
		// A misspelt name, or an alias that was withdrawn, is reported as such.
		aliasWithdrawn := newName.Str == v.Before.TypeName.Str
		if aliasWithdrawn || !v.After.TypeMayExist() {
			return nil
		}
		impact.Reason = "is now one that is not known"
		return []Cause{v.KeyCause("type", value.Difference{Before: oldName, After: newName}, impact)}
	}
	for _, d := range v.writtenDifferences() {
		causes = append(causes, v.writtenCause(d, impact))
	}
	return causes
}

// writtenDifferences compares the properties as they are written, and gives the first difference in each.
func (v *Verdict) writtenDifferences() []value.Difference {
	written := func(r *eval.Resource) *value.Value {
		if properties := r.Written(); !properties.Missing() {
			return properties
		}
		return value.NewMap()
	}
	differences := v.Comparer().Diff(written(v.Before), written(v.After))
	differences = slices.DeleteFunc(differences, func(d value.Difference) bool { return v.After.Ignores(d.Path) })
	for i := range differences {
		if len(differences[i].Path) == 0 {
			differences[i].Path = []string{string(model.RoleProperties)}
		}
	}
	return slices.CompactFunc(differences, func(a, b value.Difference) bool { return a.Path[0] == b.Path[0] })
}

// writtenCause is propertyCause for one of the writtenDifferences.
func (v *Verdict) writtenCause(d value.Difference, impact schema.Impact) Cause {
	c := v.planner.differenceCause(d, impact)
	c.ofProperty = true
	if !c.Forces {
		return c
	}
	key := v.After.Span
	if field := v.After.Written().Field(d.Path[0]); field != nil && field.Key.Valid() {
		key = field.Key
	}
	origin := v.Blame(d.Before, d.After)
	if origin == nil {
		origin = &Origin{Edit: key}
	}
	c.Locate(origin.then(note(key, "%s of %s %s", d.Path[0], model.Quote(v.After.Address), impact.Reason)))
	return c
}

// amendOpaque adds what the environment does to a template that cannot be read. Impacts has dealt with the properties.
func (v *Verdict) amendOpaque() {
	resolution := v.After.Resolution()
	isTemplate := resolution.File != "" || resolution.Remote && strings.Contains(resolution.Target.Str, "/")
	if edit := v.planner.environmentEdit(); edit != nil && isTemplate && edit.forces {
		c := newCause(schema.Impact{Effect: schema.MayReplace}, true)
		c.Message = "its template cannot be read, and gets " + edit.what
		c.Locate(edit.originFor(v).then(note(v.After.Span, "this reaches the template of %s", model.Quote(v.After.Address))))
		v.Add(c)
	} else if edit != nil && isTemplate && v.Action < MayReplace {
		v.leaveUnexamined("the template of %s cannot be read, and gets %s", edit.what)
	}
	switch {
	case v.Action != MayReplace:
		// The edit leaves it alone, or its fate is certain.
	case isTemplate:
		v.leaveUnexamined(v.planner.updates.Wording().UnseenModule)
	default:
		v.leaveUnexamined("%s has the unknown type %s, so what the edit does to it is not known", resolution.Target.Brief())
	}
}
