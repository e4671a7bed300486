package evaluate

import (
	"slices"

	"stack-lint/internal/platform/terraform/convert"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// This file reduces the terms of loops over unknown collections. See uniformCollection.

// key is that of the loop at hand. Within two loops there is no telling whose is meant.
func (r *reducer) key() *value.Value {
	if len(r.loops) != 1 {
		return nil
	}
	return r.loops[0]
}

// forKey reduces a value for one key of a loop.
func (r *reducer) forKey(key, v *value.Value) *value.Value {
	r.loops = append(r.loops, key)
	defer func() { r.loops = r.loops[:len(r.loops)-1] }()
	return r.reduce(v)
}

// keys returns the list of the keys of a collection, given it or what decides them. Those of a count are its indexes.
func (r *reducer) keys(v *value.Value) *value.Value {
	switch {
	case !r.given.Step():
		return nil
	case v.IsTerm(value.Choice):
		return r.branch(v, r.keys)
	case isCall(v, uniformCollection):
		return r.keys(v.Term.Args[0])
	case isCall(v, "keys of loop"):
		return r.keysOfLoop(v.Term.Args)
	case v.Kind == value.Map:
		return value.NewList(keysOfEntries(v)...)
	}
	return then(r.outline(v), func(whole *value.Value) *value.Value {
		switch {
		case whole.Kind == value.Int && v.Shape() == schema.Number && whole.Int <= mostBranches:
			whole = value.NewList(slices.Repeat([]*value.Value{always}, int(max(whole.Int, 0)))...)
		case whole.Missing():
			return cannotEvaluate
		case whole.Scalar():
			return nil
		case whole.Unordered || convert.IsSet(v):
			// The keys are the items themselves.
			return then(r.reduce(v), func(set *value.Value) *value.Value { return convert.Set(set.Items) })
		}
		return value.NewList(keysOfEntries(whole)...)
	})
}

func keysOfEntries(collection *value.Value) (keys []*value.Value) {
	for _, e := range entriesOf(collection) {
		keys = append(keys, e.key)
	}
	return keys
}

// keysOfLoop takes the collection, the filter and maybe the key of a loop. One over known entries lists each of its
// filters instead, and is not followed.
func (r *reducer) keysOfLoop(args []*value.Value) *value.Value {
	if len(args) < 2 || args[0].Shape() == schema.Boolean {
		r.all(args)
		return nil
	}
	return then(r.keys(args[0]), func(keys *value.Value) *value.Value {
		var kept []*value.Value
		for _, key := range keys.Items {
			switch passes := r.forKey(key, args[1]); {
			case !passes.Is(value.Bool):
				return nil
			case !passes.Bool:
				continue
			case len(args) == 2:
				kept = append(kept, value.NewInt(int64(len(kept))))
				continue
			}
			name := r.forKey(key, args[2])
			if !name.Scalar() {
				return nil
			}
			kept = append(kept, convert.Scalar(name, schema.String))
		}
		return convert.Set(kept)
	})
}

// instanceKeys is keys for the value of for_each.
func (r *reducer) instanceKeys(over *value.Value) *value.Value {
	return then(r.keys(over), func(keys *value.Value) *value.Value {
		if slices.ContainsFunc(keys.Items, func(key *value.Value) bool { return key.Kind != value.String }) {
			return nil
		}
		return keys
	})
}

func (r *reducer) size(v *value.Value) *value.Value {
	if v.Shape() == schema.String {
		return then(r.reduce(v), func(text *value.Value) *value.Value { return r.apply("length", []*value.Value{text}) })
	}
	return then(r.keys(v), func(keys *value.Value) *value.Value { return value.NewInt(int64(len(keys.Items))) })
}

// uniform reduces the result of a loop. Under a filter or a computed key, the keys that it has are not those that its
// items were made for.
func (r *reducer) uniform(v *value.Value) *value.Value {
	return then(r.keys(v), func(keys *value.Value) *value.Value {
		var items []*value.Value
		var fields []value.Field
		for _, key := range keys.Items {
			own := key
			if isCall(v.Term.Args[0], "keys of loop") {
				own = nil
			}
			item := r.forKey(own, v.Term.Args[1])
			if item == nil || item.Kind == value.Failed {
				return item
			}
			items = append(items, item)
			fields = append(fields, value.Field{Name: key.JSONText(), Value: item})
		}
		if v.As == schema.Map {
			return value.NewMap(fields...)
		}
		return value.NewList(items...)
	})
}
