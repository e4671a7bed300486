package value

import "slices"

// Kept returns a value of the old version for use in the new one, where the engine holds on to it. Its unknowns still
// mean what they meant in the old version, whatever the update does to the resources that they come from. Nil stays nil.
func (v *Value) Kept() *Value { return v.kept(map[*Value]*Value{}) }

func (v *Value) kept(done map[*Value]*Value) *Value {
	if v == nil || v.Known() {
		return v
	}
	if copied := done[v]; copied != nil {
		return copied
	}
	all := func(parts []*Value) []*Value {
		parts = slices.Clone(parts)
		for i, part := range parts {
			parts[i] = part.kept(done)
		}
		return parts
	}
	copied := v.Copy()
	copied.Items = all(v.Items)
	copied.Fields = slices.Clone(v.Fields)
	for i, field := range copied.Fields {
		copied.Fields[i].Value = field.Value.kept(done)
	}
	if v.Term != nil {
		term := *v.Term
		term.Args = all(term.Args)
		term.Old = true
		term.Fresh = Same
		copied.Term = &term
	}
	done[v] = copied
	return copied
}
