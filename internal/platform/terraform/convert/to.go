package convert

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"stack-lint/internal/value"
	"stack-lint/schema"
)

// A Mismatch says why a value does not fit a type.
type Mismatch struct {
	// Value is the faulty part.
	Value *value.Value
	// Message completes a sentence about the whole value: "must be a number, not a list", or for a part of it,
	// "at [0].size must be a number, not a list". It shows no secret.
	Message string

	path, fault string
}

func mismatch(v *value.Value, fault string) *Mismatch {
	return &Mismatch{Value: v, Message: fault, fault: fault}
}

func wrongKind(t *Type, v *value.Value) *Mismatch {
	return mismatch(v, "must be "+t.noun()+", not "+v.Describe())
}

// within returns the mismatch of a part as one of the whole, from which step leads to the part.
func (m *Mismatch) within(whole *value.Value, step string) *Mismatch {
	part := whole.Part(m.Value)
	if whole.Secret {
		return mismatch(part, "has a hidden part of the wrong type")
	}
	path := step + m.path
	return &Mismatch{Value: part, Message: "at " + path + " " + m.fault, path: path, fault: m.fault}
}

// To converts a value to a type, and fills in the defaults of optional fields. Null fits every type. If nothing
// changes, the result is v itself. A nil type accepts anything.
func To(t *Type, v *value.Value) (*value.Value, *Mismatch) {
	switch {
	case t == nil || t.Kind == schema.Any || v.Kind == value.Failed:
		return v, nil
	case v.Missing():
		return withType(v, IsTyped(v) || !t.isOnlyShape()), nil
	case v.IsTerm(value.Choice) && (isCollection(t.Kind) || family(v.As) != family(t.Kind)):
		return choice(t, v)
	case !isCollection(t.Kind):
		if converted := Scalar(v, t.Kind); converted != nil {
			return converted, nil
		}
		return nil, wrongKind(t, v)
	case !v.MayBe(t.Kind):
		return nil, wrongKind(t, v)
	case v.Kind == value.Unknown:
		return unknownCollection(t, v), nil
	}
	toParts := toMap
	if t.Kind == schema.List {
		toParts = toList
	} else if t.Fields != nil {
		toParts = toObject
	}
	converted, fault := toParts(t, v)
	if fault != nil || t.isOnlyShape() {
		return converted, fault
	}
	return withType(converted, t.Element != nil), nil
}

// isOnlyShape reports whether a type takes any list, or any map, as it is. Only a function's parameter has such a type.
func (t *Type) isOnlyShape() bool {
	return isCollection(t.Kind) && t.Element == nil && t.Items == nil && t.Fields == nil
}

// choice converts both branches. One that does not fit is no fault while the other does, since it may never be taken.
func choice(t *Type, v *value.Value) (*value.Value, *Mismatch) {
	condition, yes, no := v.Term.Args[0], v.Term.Args[1], v.Term.Args[2]
	newYes, yesFault := To(t, yes)
	newNo, noFault := To(t, no)
	clashes := func(branch *value.Value) bool { return isCollection(t.Kind) != isCollection(branch.Shape()) }
	switch {
	case yesFault != nil && (noFault != nil || no.Missing() && clashes(yes)):
		return nil, yesFault.behind(v)
	case noFault != nil && yes.Missing() && clashes(no):
		return nil, noFault.behind(v)
	case yesFault != nil:
		newYes = yes
	case noFault != nil:
		newNo = no
	}
	if newYes == yes && newNo == no {
		return v, nil
	}
	converted := value.Choose(condition, newYes, newNo).From(v)
	converted.Unordered = t.Set
	return converted, nil
}

// behind returns the mismatch of a branch as one of the choice.
func (m *Mismatch) behind(choice *value.Value) *Mismatch {
	if choice.Secret {
		return mismatch(choice.Part(m.Value), "is a hidden value of the wrong type")
	}
	m.Value = choice.Part(m.Value)
	return m
}

// ordered names the term for an unknown set that is read as a list. It needs an identity of its own, because a list
// that went through a set has lost its order and its repeats.
const ordered = "tolist"

func unknownCollection(t *Type, v *value.Value) *value.Value {
	switch {
	case t.Set && v.IsTerm(value.Call) && v.Term.Name == ordered:
		set := v.Term.Args[0].Copy().From(v)
		if set.Kind == value.List {
			return set
		}
		v = set
	case t.Kind == schema.List && !t.Set && IsSet(v):
		v = value.NewUnknown(schema.List, value.Term{
			Op: value.Call, Name: ordered, Args: []*value.Value{v}, Distinct: true, Schema: asList(v.Term.Schema),
		}).From(v)
	}
	described := t.Property()
	if old := v.Term.Schema; old != nil && t.Element != nil && t.Element.Kind == schema.Any {
		described.Element = old.Element
	}
	term := *v.Term
	term.Schema = described
	typed := v.Copy()
	typed.As = t.Kind
	typed.Term = &term
	typed.Unordered = t.Set
	return typed
}

func asList(set *schema.Property) *schema.Property {
	if set == nil {
		return nil
	}
	return &schema.Property{Kind: schema.List, Element: set.Element}
}

// IsSet reports whether a value, known or not, is certainly a set.
func IsSet(v *value.Value) bool {
	return v.Unordered || v.Kind == value.Unknown && v.Term.Schema != nil && v.Term.Schema.Unordered
}

func toList(t *Type, v *value.Value) (*value.Value, *Mismatch) {
	if t.Items != nil && len(t.Items) != len(v.Items) {
		return nil, mismatch(v, "must have "+value.Count(len(t.Items), "item")+", not "+strconv.Itoa(len(v.Items)))
	}
	items := v.Items
	changed := false
	for i, item := range v.Items {
		want := t.Element
		if t.Items != nil {
			want = t.Items[i]
		}
		converted, fault := To(want, item)
		if fault != nil {
			return nil, fault.within(v, "["+strconv.Itoa(i)+"]")
		}
		if converted == item {
			continue
		}
		if !changed {
			items = slices.Clone(items)
			changed = true
		}
		items[i] = converted
	}
	if t.Element.holdsAny() {
		unified, ok := UnifyAll(items)
		if !ok {
			return nil, mismatch(v, "must have items that are all of one type")
		}
		changed = changed || !slices.Equal(unified, items)
		items = unified
	}
	switch {
	case !changed && v.Unordered == t.Set:
		return v, nil
	case t.Set:
		return Set(items).From(v), nil
	case v.Unordered && !isSettled(items):
		return unknownOrder(t, Set(items).From(v)), nil
	}
	return value.NewList(items...).From(v), nil
}

// isSettled reports whether the items of a set have a known order and number.
func isSettled(items []*value.Value) bool {
	return len(items) < 2 || !slices.ContainsFunc(items, func(item *value.Value) bool { return !item.Known() })
}

// unknownOrder is the list of a set whose unknown items could sort anywhere.
func unknownOrder(t *Type, set *value.Value) *value.Value {
	term := value.Term{Op: value.Call, Name: ordered, Args: []*value.Value{set}, Distinct: true, Schema: t.Property()}
	return value.NewUnknown(schema.List, term).From(set)
}

func toMap(t *Type, v *value.Value) (*value.Value, *Mismatch) {
	fields := v.Fields
	changed := false
	set := func(i int, converted *value.Value) {
		if converted == fields[i].Value {
			return
		}
		if !changed {
			fields = slices.Clone(fields)
			changed = true
		}
		fields[i].Value = converted
	}
	for i, field := range v.Fields {
		converted, fault := To(t.Element, field.Value)
		if fault != nil {
			return nil, fault.within(v, "["+value.NewString(field.Name).Brief()+"]")
		}
		set(i, converted)
	}
	if t.Element.holdsAny() {
		unified, ok := UnifyAll(valuesOf(fields))
		if !ok {
			return nil, mismatch(v, "must have values that are all of one type")
		}
		for i, converted := range unified {
			set(i, converted)
		}
	}
	if !changed {
		return v, nil
	}
	return value.NewMap(fields...).From(v), nil
}

func valuesOf(fields []value.Field) []*value.Value {
	values := make([]*value.Value, len(fields))
	for i, field := range fields {
		values[i] = field.Value
	}
	return values
}

// toObject drops the keys that the type does not have, as Terraform does.
func toObject(t *Type, v *value.Value) (*value.Value, *Mismatch) {
	var room [16]value.Field
	fields := room[:0]
	changed := false
	for _, field := range v.Fields {
		want := t.Fields[field.Name]
		if want == nil {
			changed = true
			continue
		}
		given := field.Value
		if given.Missing() && want.Default != nil {
			given = want.Default.Via(value.Hop{Span: given.Span})
		}
		converted, fault := To(want, given)
		if fault != nil {
			return nil, fault.within(v, "."+field.Name)
		}
		converted = withDefault(want, converted)
		changed = changed || converted != field.Value
		field.Value = converted
		fields = append(fields, field)
	}
	if len(fields) == len(t.Fields) && !changed {
		return v, nil
	}
	for _, name := range slices.Sorted(maps.Keys(t.Fields)) {
		if v.Field(name) != nil {
			continue
		}
		want := t.Fields[name]
		if !want.Optional {
			return nil, mismatch(v, "must have the attribute "+strconv.Quote(name))
		}
		filled, fault := To(want, cmp.Or(want.Default, value.Of(value.Null).At(v.Span)))
		if fault != nil {
			return nil, fault.within(v, "."+name)
		}
		fields = append(fields, value.Field{Name: name, Key: filled.Span, Value: filled})
	}
	return value.NewMap(slices.Clone(fields)...).From(v), nil
}

// withDefault puts a field's default in the branches of a choice that are null.
func withDefault(t *Type, v *value.Value) *value.Value {
	if t.Default == nil || !v.IsTerm(value.Choice) {
		return v
	}
	return v.MapBranches(func(branch *value.Value) *value.Value {
		if !branch.Missing() {
			return withDefault(t, branch)
		}
		if converted, fault := To(t, t.Default); fault == nil {
			return converted
		}
		return branch
	})
}
