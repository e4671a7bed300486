package eval

import (
	"strings"

	"stack-lint/internal/model"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// view implements schema.Resource: it shows a resource to a provider's rules, as plain Go values.
type view struct {
	resource *Resource
	// local limits referents to the resource's own stack, which is all that the engine sees while it validates.
	local bool
	// plain keeps the lists and maps that have been converted, since rules ask for them again for each item.
	plain map[string]any
}

// ValidationView is the resource as Provider.ValidateResource sees it.
func (r *Resource) ValidationView() schema.Resource { return view{r, true, map[string]any{}} }

// PlanView is the resource as Provider.PlanChange sees it.
func (r *Resource) PlanView() schema.Resource { return view{r, false, map[string]any{}} }

func (v view) Type() *schema.Type { return v.resource.Type() }

func (v view) Get(path ...string) any {
	if !v.resource.Stack.Spend(questionCost, v.resource.Span) {
		return schema.Unknown{}
	}
	found := v.resource.Properties().Lookup(path...)
	v.noteQuestion(path, found)
	if !found.Is(value.List) && !found.Is(value.Map) {
		return found.Plain()
	}
	key := strings.Join(path, "\x00")
	if v.plain[key] == nil {
		v.plain[key] = found.Plain()
	}
	return v.plain[key]
}

func (v view) Given(path ...string) any {
	found := v.resource.Properties()
	for _, name := range path {
		found = found.Lookup(name)
		if found == nil || found.Default {
			return nil
		}
	}
	v.noteQuestion(path, found)
	return found.PlainGiven()
}

func (v view) noteQuestion(path []string, answer *value.Value) {
	if index := v.resource.index; index != nil {
		index.ConsultIfIn(answer)
		return
	}
	if watch := v.resource.Stack.OnUnknownAsked; watch != nil && answer != nil && !answer.Known() {
		watch(v.resource, path, answer)
	}
}

func (v view) Key(name string) any {
	r := v.resource
	switch name {
	case "stack":
		return r.Stack.Semantics.Spell(r.Stack.Path())
	case string(model.RoleProperties):
		return v.plainKey(r.Written())
	case "calls":
		return calls(r)
	case "release":
		if r.Stack.Release > 0 {
			return int64(r.Stack.Release)
		}
	case "siblings":
		return siblings(r.Stack)
	case string(model.RoleDependsOn):
		if names := r.DependsOn(); len(names.Items) > 0 {
			return names.Plain()
		}
	}
	found := r.Key(model.Role(name))
	if name == string(model.RoleUpdatePolicy) {
		v.noteQuestion([]string{name}, found)
	}
	return v.plainKey(found)
}

func (v view) plainKey(answer *value.Value) any {
	if index := v.resource.index; index != nil {
		index.ConsultIfIn(answer)
	}
	return answer.Plain()
}

// calls maps the names of the properties that are written as a call to true.
func calls(r *Resource) map[string]any {
	names := map[string]any{}
	if r.Definition != nil && r.Definition.Properties != nil {
		written := r.Definition.Properties
		for i, item := range written.Items {
			if item.IsCall() {
				names[written.Node.Pairs[i].Name] = true
			}
		}
	}
	return names
}

// siblings maps the names of the resources that may exist in a stack to true. It is nil if there may be others.
func siblings(s *Stack) any {
	if !s.Complete {
		return nil
	}
	names := map[string]any{}
	for _, r := range s.Resources.All {
		if r.Reach() != model.Dormant {
			names[r.Name] = true
		}
	}
	return names
}

func (v view) Referent(path ...string) schema.Resource {
	id := v.resource.Properties().Lookup(path...)
	if !id.IsTerm(value.ID) {
		return nil
	}
	target := v.resource.Stack.At(id.Term.Name)
	if target == nil || target.Type() == nil || v.local && target.Stack != v.resource.Stack {
		return nil
	}
	return view{target, v.local, map[string]any{}}
}
