package value

import (
	"stack-lint/schema"
)

// selection is the name of the Call that reads a part of a value, where either is not known.
const selection = "select"

// Select returns what is at a path of keys and indexes, or nil if nothing is.
func (v *Value) Select(path ...*Value) *Value {
	for i, key := range path {
		switch {
		case v == nil || v.Kind == Failed:
			return v
		case key.Kind == Failed:
			return key
		case v.IsTerm(Choice):
			return v.MapBranches(func(branch *Value) *Value {
				if found := branch.Select(path[i:]...); found != nil {
					return found
				}
				return Of(Null)
			})
		case v.IsTerm(Attribute):
			term := *v.Term
			term.Args = append(term.Args[:len(term.Args):len(term.Args)], key)
			v = NewUnknown(schema.Any, term).From(v)
		case v.Kind == Unknown || key.Kind == Unknown:
			v = NewCall(schema.Any, selection, v, key).From(v)
		case v.Kind == Map && key.Kind == String:
			v = v.Get(key.Str)
		default:
			v = v.item(key)
		}
	}
	return v
}

// item indexes a list or a string as Python does.
func (v *Value) item(key *Value) *Value {
	index := key.Int
	ok := key.Kind == Int
	switch key.Kind {
	case String:
		index, ok = ParseInt(key.Str)
	case Bool:
		number, _ := key.Number()
		index = int64(number)
		ok = true
	}
	length := int64(len(v.Items))
	var characters []rune
	if v.Kind == String {
		characters = []rune(v.Str)
		length = int64(len(characters))
	}
	if index < 0 {
		index += length
	}
	switch {
	case !ok || index < 0 || index >= length:
		return nil
	case v.Kind == String:
		return NewString(string(characters[index])).From(v)
	}
	return v.Index(int(index))
}

// Lookup is Select with a path of names and decimal indexes.
func (v *Value) Lookup(path ...string) *Value {
	for _, name := range path {
		switch {
		case v == nil || v.Kind == String:
			return nil
		case v.Kind == Map:
			v = v.Get(name)
		default:
			v = v.Select(NewString(name))
		}
	}
	return v
}
