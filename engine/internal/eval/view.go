package eval

import (
	"stack-lint/engine/internal/model"
	"stack-lint/engine/internal/value"
	"stack-lint/schema"
)

// view shows a resource to a provider.
type view struct {
	resource *Resource
	// local limits referents to the resource's own stack, which is all that the engine sees while it validates.
	local bool
}

// ValidationView is the resource as Provider.ValidateResource sees it.
func (r *Resource) ValidationView() schema.Resource { return view{r, true} }

// PlanView is the resource as Provider.PlanChange sees it.
func (r *Resource) PlanView() schema.Resource { return view{r, false} }

func (v view) Type() *schema.Type { return v.resource.Type() }

func (v view) Get(path ...string) any { return v.resource.Properties().Lookup(path...).Plain() }

func (v view) Given(path ...string) any {
	found := v.resource.Properties()
	for _, name := range path {
		if found = found.Lookup(name); found == nil || found.Default {
			return nil
		}
	}
	return found.PlainGiven()
}

func (v view) Key(name string) any {
	if name != "siblings" {
		return v.resource.Key(model.Role(name)).Plain()
	}
	s := v.resource.Stack
	if !s.Complete {
		return nil
	}
	siblings := map[string]any{}
	for _, sibling := range s.Resources.All {
		if t := sibling.Type(); sibling.Reach() != model.Dormant && (t == nil || sibling.Opaque()) {
			siblings[sibling.Name] = schema.Unknown{}
		} else if sibling.Reach() != model.Dormant {
			siblings[sibling.Name] = t.Name
		}
	}
	return siblings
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
	return view{target, v.local}
}
