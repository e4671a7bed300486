package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"stack-lint/engine/internal/eval"
	"stack-lint/engine/internal/model"
	"stack-lint/engine/internal/value"
	"stack-lint/schema"
)

// decide returns the verdict for a resource of the new version, without regard to what is inside it.
func (p *planner) decide(r *eval.Resource) *verdict {
	if v := p.decided[r]; v != nil {
		return v
	}
	// It is on record before it is settled, which ends a cycle of references.
	v := &verdict{before: r.Previous(), after: r}
	p.decided[r] = v

	var owner *verdict
	if r.Stack.Owner != nil {
		owner = p.decide(r.Stack.Owner)
	}
	switch {
	case v.before == nil:
		v.action = Create
		return v
	case owner != nil && (owner.action == Replace || owner.action == MayReplace && owner.renews()):
		v.mayGo = owner.mayGo
		v.causes = []cause{inherited(owner)}
	default:
		v.causes = p.causes(v)
	}
	if leading := v.leading(); leading != nil {
		v.action = [...]Action{
			schema.InPlace: Update, schema.Rebuild: Update, schema.MayReplace: MayReplace, schema.Replace: Replace, schema.Forbidden: Forbidden,
		}[leading.effect]
	}
	p.restrict(v)
	return v
}

// renews reports whether the doubt of a MayReplace is about the resource as a whole, and not about some of its members.
func (v *verdict) renews() bool { return !v.mayGo || v.leading().Property == "" }

// inherited is the cause that a resource shares with the owner that goes.
func inherited(owner *verdict) cause {
	leading := owner.leading()
	return cause{effect: leading.effect, unrestricted: true, Reason: Reason{
		Message: fmt.Sprintf("it is inside %s, %s", model.Quote(owner.resource().Address), owner.fate()),
		Forces:  true, Edit: leading.Edit, Chain: leading.Chain,
	}}
}

// fate completes `"name", ...`.
func (v *verdict) fate() string {
	switch {
	case v.action == Create:
		return "which is new"
	case v.action == Delete:
		return "which is deleted"
	case v.mayGo:
		return "which may be deleted"
	case v.action == MayReplace:
		return "which may be replaced"
	}
	return "which is replaced"
}

// causes applies the rules of an update in order; the first that settles the matter ends it.
func (p *planner) causes(v *verdict) []cause {
	before, after := v.before, v.after
	if after.Exists().Is(value.Failed) || after.TypeName.Is(value.Failed) {
		return nil
	}
	var causes []cause
	if c, ok := p.retyped(v); ok {
		if causes = append(causes, c); c.effect >= schema.Replace {
			return causes
		}
	}
	oldID, newID := before.Key(model.RoleExternalID), after.Key(model.RoleExternalID)
	if sameness := p.comparer.Compare(oldID, newID); sameness != value.Same {
		d := value.Difference{Before: oldID, After: newID, Uncertain: sameness == value.Maybe}
		return []cause{p.keyCause(v, string(model.RoleExternalID), d, schema.Impact{Effect: schema.Forbidden, Reason: "cannot be changed"})}
	}
	if newID != nil || after.Type() != nil && after.Type().Placeholder {
		return nil
	}
	if before.Type() != nil && after.Type() != nil {
		causes = append(causes, p.propertyCauses(v)...)
	}
	causes = append(causes, p.innerCauses(v)...)
	if c, ok := p.mayBeDisabled(v); ok && !slices.ContainsFunc(causes, func(c cause) bool { return c.effect >= schema.MayReplace }) {
		causes, v.mayGo = append(causes, c), true
	}
	return append(causes, p.definitionCauses(v, len(causes) == 0)...)
}

// implementation names what makes a resource work. All templates are one implementation.
func implementation(r *eval.Resource) string {
	switch t, resolution := r.Type(), r.Resolution(); {
	case resolution.File != "" || resolution.Remote:
		return "template"
	case resolution.Type != "":
		return cmp.Or(t.Implementation, t.Name)
	}
	return ""
}

// retyped compares the types that the names resolve to.
func (p *planner) retyped(v *verdict) (cause, bool) {
	oldName, newName := v.before.Resolution().Target, v.after.Resolution().Target
	from, to := implementation(v.before), implementation(v.after)
	impact := schema.Impact{Effect: p.rules.Retype}
	switch {
	case from == "" || to == "":
		// A new name that leads nowhere is reported as such.
		if v.after.Type() == nil || p.comparer.Compare(oldName, newName) == value.Same {
			return cause{}, false
		}
		impact.Uncertain = v.before.Type() == nil || !oldName.Known() || !newName.Known()
	case from == to || slices.Contains(v.after.Type().Succeeds, from):
		return cause{}, false
	}
	if impact.Effect == schema.Forbidden {
		impact.Reason, impact.Remedy = "cannot be changed", "give the resource another name as well"
	}
	return p.keyCause(v, "type", value.Difference{Before: oldName, After: newName}, impact), true
}

func (p *planner) mayBeDisabled(v *verdict) (cause, bool) {
	was, is := v.before.Exists(), v.after.Exists()
	if is.Kind != value.Unknown || p.comparer.Compare(was, is) == value.Same {
		return cause{}, false
	}
	c := cause{effect: schema.MayReplace, unrestricted: true, Reason: Reason{Message: "its condition changes, and may now be false", Forces: true}}
	c.locate(p.blameCondition(v.before, v.after))
	return c, true
}

// differences compares the effective properties.
func (p *planner) differences(v *verdict) []value.Difference {
	before, after := v.before.Properties(), v.after.Properties()
	found := p.comparer.Diff(before, after)
	if !slices.ContainsFunc(found, func(d value.Difference) bool { return len(d.Path) == 0 }) {
		return found
	}
	// The properties as a whole are unknown, so any one of them may be what differs.
	byName := func(properties *value.Value) *value.Value {
		var fields []value.Field
		for _, name := range slices.Sorted(maps.Keys(v.after.Type().Properties.Fields)) {
			fields = append(fields, value.Field{Name: name, Value: cmp.Or(properties.Lookup(name), value.Of(value.Null))})
		}
		return value.NewMap(fields...)
	}
	return p.comparer.Diff(byName(before), byName(after))
}

func (p *planner) metadataDifference(v *verdict) (value.Difference, bool) {
	comparer := p.comparer
	if p.rules.MetadataAfresh {
		comparer = &value.Comparer{Textual: p.rules.Textual, Afresh: true}
	}
	if found := comparer.Diff(v.before.Key(model.RoleMetadata), v.after.Key(model.RoleMetadata)); len(found) > 0 {
		return found[0], true
	}
	return value.Difference{}, false
}

// impacts asks the provider what the differences do.
func (p *planner) impacts(v *verdict, differences []value.Difference) (impacts []schema.Impact) {
	if v.after.Resolution().Type != "" && v.before.Resolution().Type != "" {
		change := schema.Change{Old: v.before.PlanView(), New: v.after.PlanView()}
		for _, d := range differences {
			change.Differences = append(change.Differences, schema.Difference{Path: d.Path, Uncertain: d.Uncertain})
		}
		if d, differs := p.metadataDifference(v); differs {
			change.Metadata = &schema.Difference{Uncertain: d.Uncertain}
		}
		impacts = p.after.Types.PlanChange(change)
	}
	if (v.after.Opaque() || v.before.Opaque()) && len(differences) > 0 {
		impacts = append(impacts, schema.Impact{Path: differences[0].Path, Effect: schema.MayReplace, Reason: "goes to a type whose inside cannot be seen offline"})
	}
	if p.forced != nil {
		if impact := p.forced(v.after.Address, v.after.Type()); impact != nil {
			impacts = append(impacts, *impact)
		}
	}
	return impacts
}

// effectOf is an impact's effect, with a doubt taken into account.
func effectOf(impact schema.Impact, uncertain bool) schema.Effect {
	if (uncertain || impact.Uncertain) && impact.Effect > schema.MayReplace {
		return schema.MayReplace
	}
	return impact.Effect
}

// propertyCauses gives one cause for each top-level property that differs or has an effect: its worst.
func (p *planner) propertyCauses(v *verdict) (causes []cause) {
	differences := p.differences(v)
	impacts := p.impacts(v, differences)
	slices.SortStableFunc(impacts, func(a, b schema.Impact) int { return int(effectOf(b, false)) - int(effectOf(a, false)) })
	explained := map[string]bool{}
	for _, impact := range impacts {
		if len(impact.Path) == 0 {
			causes = append(causes, p.pathlessCause(v, impact))
			continue
		}
		if explained[impact.Path[0]] {
			continue
		}
		explained[impact.Path[0]] = true
		at := slices.IndexFunc(differences, func(d value.Difference) bool {
			shared := min(len(d.Path), len(impact.Path))
			return slices.Equal(d.Path[:shared], impact.Path[:shared]) && (impact.Uncertain || !d.Uncertain)
		})
		if at >= 0 {
			causes = append(causes, p.propertyCause(v, differences[at], impact))
		} else {
			causes = append(causes, p.standingCause(v, impact))
		}
	}
	for _, d := range differences {
		if !explained[d.Path[0]] {
			explained[d.Path[0]] = true
			causes = append(causes, p.propertyCause(v, d, schema.Impact{}))
		}
	}
	return causes
}

// innerCauses are those of a resource that holds a stack.
func (p *planner) innerCauses(v *verdict) []cause {
	before, after := v.before.Child(), v.after.Child()
	if v.after.Opaque() || v.before.Opaque() {
		oldName, newName := v.before.Resolution().Target, v.after.Resolution().Target
		if implementation(v.before) == "template" && p.comparer.Compare(oldName, newName) != value.Same {
			impact := schema.Impact{Effect: schema.MayReplace, Reason: "names a template that cannot be seen offline"}
			return []cause{p.keyCause(v, "type", value.Difference{Before: oldName, After: newName}, impact)}
		}
	}
	switch {
	case before == nil || after == nil:
	case before.Template != nil && after.Template != nil:
		return slices.DeleteFunc(p.immutableParameters(before, after), func(c cause) bool { return c.effect != schema.Forbidden })
	case !before.Complete && after.Template == nil:
		// It is not known which members there are, so none can be named as the one that goes.
		if d, ok := p.sizeDifference(v); ok && v.leading() == nil {
			v.mayGo = true
			d.Uncertain = true
			return []cause{p.propertyCause(v, d, schema.Impact{Effect: schema.MayReplace, Unrestricted: true, Reason: "decides which members there are"})}
		}
	}
	return nil
}

// sizeDifference finds the change of a group's properties that decides which members it has.
func (p *planner) sizeDifference(group *verdict) (value.Difference, bool) {
	if composite := group.after.Composite(); composite != nil {
		differences := p.differences(group)
		for _, name := range composite.Sizing {
			if at := slices.IndexFunc(differences, func(d value.Difference) bool { return d.Path[0] == name }); at >= 0 {
				return differences[at], true
			}
		}
	}
	return value.Difference{}, false
}

func (p *planner) immutableParameters(before, after *eval.Stack) (causes []cause) {
	for _, declared := range after.Template.Parameters.All {
		if !declared.Immutable || before.Template.Parameters.Get(declared.Name) == nil {
			continue
		}
		d := value.Difference{Before: before.Parameter(declared.Name), After: after.Parameter(declared.Name)}
		sameness := p.comparer.Compare(d.Before, d.After)
		message := describe("the immutable parameter "+model.Quote(declared.Name), d, sameness == value.Maybe)
		// The engine compares what an environment gives before it converts it.
		if given := after.Given(declared.Name); sameness == value.Same && given != nil && given.Span != declared.Key && p.comparer.Compare(d.Before, given) == value.Different {
			sameness, d.After = value.Different, given
			message = fmt.Sprintf("the immutable parameter %s is given as %s, which counts as a change; write it as %s",
				model.Quote(declared.Name), value.Noun(given.Shape()), value.Noun(d.Before.Shape()))
		}
		if sameness == value.Same {
			continue
		}
		c := cause{effect: effectOf(schema.Impact{Effect: schema.Forbidden}, sameness == value.Maybe), Reason: Reason{Property: declared.Name, Message: message, Forces: true}}
		c.Old, c.New = briefs(d)
		c.locate(cmp.Or(p.blame(d.Before, d.After), &origin{edit: cmp.Or(d.After.Span, declared.Key)}).then(model.Related{Span: declared.Key, Message: "it is declared immutable here"}))
		causes = append(causes, c)
	}
	return causes
}

// definitionCauses are the differences in the rest of a definition. With spelling, one that changes no effective value counts too.
func (p *planner) definitionCauses(v *verdict, spelling bool) (causes []cause) {
	before, after := v.before, v.after
	note := func(name string, a, b *value.Value) {
		if found := p.comparer.Diff(a, b); len(found) > 0 {
			causes = append(causes, p.keyCause(v, name, found[0], schema.Impact{}))
		}
	}
	if d, differs := p.metadataDifference(v); differs {
		causes = append(causes, p.keyCause(v, string(model.RoleMetadata), d, schema.Impact{}))
	}
	for _, role := range []model.Role{model.RoleDeletionPolicy, model.RoleReplacePolicy, model.RoleUpdatePolicy, model.RoleCreationPolicy} {
		a, b := before.Key(role), after.Key(role)
		if !a.Is(value.String) || !b.Is(value.String) || !strings.EqualFold(a.Str, b.Str) {
			note(string(role), a, b)
		}
	}
	note(string(model.RoleDependsOn), before.DependsOn(), after.DependsOn())
	if !spelling || len(causes) > 0 || p.rules.Textual {
		return causes
	}
	note("type", writtenType(before), writtenType(after))
	note(string(model.RoleCondition), writtenCondition(before), writtenCondition(after))
	if len(causes) == 0 && p.comparer.Compare(before.Written(), after.Written()) != value.Same {
		causes = append(causes, cause{Reason: Reason{Message: "its properties are spelt differently, to the same effect"}})
	}
	return causes
}

// writtenType is the type's name as the engine is sent it: a file by its full path.
func writtenType(r *eval.Resource) *value.Value {
	if resolution := r.Resolution(); resolution.File != "" && resolution.Alias == nil {
		return value.NewString(r.Stack.Relative(resolution.File))
	}
	return r.TypeName
}

func writtenCondition(r *eval.Resource) *value.Value {
	if r.Definition == nil || r.Definition.Condition == nil {
		return nil
	}
	return cmp.Or(r.Definition.Condition.Const, r.Exists())
}

// restrict applies the environment's restrictions.
func (p *planner) restrict(v *verdict) {
	for _, restriction := range v.after.Stack.Environment.Restrictions(v.after.Name) {
		var c cause
		switch {
		case restriction.Action == "replace" && v.action == Replace:
			at := slices.IndexFunc(v.causes, func(c cause) bool { return c.effect == schema.Replace && !c.unrestricted })
			if at < 0 {
				continue
			}
			c = v.causes[at]
			v.causes = slices.Delete(v.causes, at, at+1)
			c.Message += ", which needs a replacement"
		case restriction.Action == "update" && v.action == Update:
			c = v.causes[0]
			v.causes = v.causes[1:]
			c.locate(p.anyEdit(v))
		case restriction.Action == "update" && v.action == None && v.after.Child() != nil:
			c.Message, c.Edit = "the engine updates a nested stack every time", restriction.Span
		default:
			continue
		}
		c.effect, c.Forces, c.Remedy = schema.Forbidden, true, ""
		c.Message += fmt.Sprintf(", and restricted_actions forbids %q", restriction.Action)
		c.Chain = append(slices.Clip(c.Chain), model.Related{Span: restriction.Span, Message: "the action is restricted here"})
		v.action, v.causes = Forbidden, slices.Insert(v.causes, 0, c)
	}
}

// removal returns the verdict for a resource that only the old version has. After is the new version of its stack, or nil.
func (p *planner) removal(r *eval.Resource, after *eval.Stack, owner *verdict) *verdict {
	v := &verdict{before: r, action: Delete}
	c := cause{effect: schema.Replace, Reason: Reason{Forces: true}}
	var disabled *eval.Resource
	if after != nil {
		disabled = after.Resources.Get(r.Name)
	}
	switch {
	case owner != nil && (owner.action == Delete || owner.action == Replace):
		c = inherited(owner)
	case r.Member != nil:
		d, ok := p.sizeDifference(owner)
		if !ok {
			return &verdict{before: r}
		}
		c = p.propertyCause(owner, d, schema.Impact{Effect: schema.Replace, Reason: "decides which members there are"})
		c.Message = fmt.Sprintf("in %s, %s", model.Quote(owner.after.Address), c.Message)
		if c.effect = schema.Replace; !after.Complete {
			v.action, v.mayGo, c.effect = MayReplace, true, schema.MayReplace
		}
	case disabled != nil:
		c.Message = "its condition is now false"
		c.locate(p.blameCondition(r, disabled))
	case !after.Complete:
		// What is missing from a template that cannot be read may well still be meant to be there.
		return &verdict{before: r}
	default:
		c.Message = "it is no longer in the template"
		c.locate(cmp.Or(p.otherTemplate(after), p.edits.removed(r.Span), &origin{edit: after.Template.Doc.File.Line(1)}))
	}
	v.causes = []cause{c}
	return v
}
