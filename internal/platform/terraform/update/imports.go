package update

import (
	"slices"
	"strings"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/config"
	"stack-lint/internal/platform/terraform/evaluate"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/stack/plan"
	"stack-lint/internal/syntax"
	"stack-lint/internal/value"
)

// AmendCreation finds the new resources whose objects exist already. Those are not created, and only the cloud or the
// state could tell whether their arguments differ.
func (Updates) AmendCreation(v *plan.Verdict) {
	if blockOf(v.After).Mode != config.Managed {
		return
	}
	name := model.Quote(v.After.Address)
	if _, imported := importOf(v.After); imported {
		v.Action = plan.None
		leaveUnexamined(v, name+" is imported, and whether its arguments match what exists is not known")
	} else if isMovedFromUnseen(v) {
		v.Action = plan.None
		leaveUnexamined(v, name+" is moved out of a module that is not among the files, so its old arguments are not known")
	}
}

// importOf reports whether an import block names a resource, and gives its id there, which may be nil.
func importOf(r *eval.Resource) (id *value.Value, imported bool) {
	root := r.Stack.Root()
	for _, block := range config.ModuleOf(root.Template).Imports {
		if block.To == nil || !strings.Contains(block.To.Span.Text(), blockOf(r).Name) {
			continue
		}
		for _, scope := range scopesOf(root, block) {
			steps := stepsOf(block.To, func(key *syntax.Node) *value.Value {
				return scope.Eval(evaluate.Expression(key), model.Reached)
			})
			if !names(steps, r.Path) {
				continue
			}
			if block.ID != nil {
				id = scope.Eval(block.ID, model.Reached)
			}
			return id, true
		}
	}
	return nil, false
}

// scopesOf gives one scope for each instance of an import block. Its for_each may also go through a list.
func scopesOf(root *eval.Stack, block config.Import) (scopes []model.Scope) {
	scope := root.Scope().Attempt(new(bool))
	if block.ForEach == nil {
		return []model.Scope{scope}
	}
	add := func(key, item *value.Value) {
		each := value.NewMap(value.Field{Name: "key", Value: key}, value.Field{Name: "value", Value: item})
		scopes = append(scopes, scope.Bind("each", each))
	}
	over := scope.Eval(block.ForEach, model.Reached)
	for _, field := range over.Entries() {
		key := value.NewString(field.Name)
		key.Secret = field.Secret
		add(key, field.Value)
	}
	for i, item := range over.Parts() {
		if over.Unordered {
			add(item, item)
		} else {
			add(value.NewInt(int64(i)), item)
		}
	}
	return scopes
}

// names reports whether the steps of a reference spell an address.
func names(steps []*value.Value, address model.Address) bool {
	for _, step := range address {
		if len(steps) < 2 || steps[0].Str+"."+steps[1].Str != step.Name {
			return false
		}
		steps = steps[2:]
		if step.Key == "" {
			continue
		}
		if len(steps) == 0 || !steps[0].Scalar() || evaluate.InstanceKey(steps[0]) != step.Key {
			return false
		}
		steps = steps[1:]
	}
	return len(steps) == 0
}

// isMovedFromUnseen reports whether a moved block brings a resource out of a remote module of the old version.
func isMovedFromUnseen(v *plan.Verdict) bool {
	before := v.Top().Previous()
	for s := v.After.Stack; s != nil && before != nil; s = caller(s) {
		for _, move := range s.Template.Moves {
			if len(move.To) > 0 && covers(slices.Concat(s.Path(), move.To), v.After.Path) &&
				unseenAround(before, slices.Concat(s.Path(), move.From)) != nil {
				return true
			}
		}
	}
	return false
}

// covers reports whether an address is that of a moved block's end, of one of its instances, or of something inside.
func covers(end, address model.Address) bool {
	last := len(end) - 1
	return len(address) > last && address.HasPrefix(end[:last]) && address[last].Name == end[last].Name &&
		(end[last].Key == "" || end[last].Key == address[last].Key)
}

// unseenAround returns the call of a remote module that an address leads into, or nil.
func unseenAround(top *eval.Stack, address model.Address) *eval.Resource {
	for length := 1; length < len(address); length++ {
		if call := top.Locate(address[:length]); call != nil && call.Opaque() && call.Reach() != model.Dormant {
			return call
		}
	}
	return nil
}
