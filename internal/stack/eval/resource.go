package eval

import (
	"maps"
	"slices"

	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/types/conform"
	"stack-lint/internal/value"
)

// A Resource is a resource of a template, or a member of a group, in one stack. Its methods evaluate the part of
// the definition that they return, once, so each fault is reported once however often they are called.
//
// Written gives the properties as the author put them. Properties gives them as the engine would use them:
// renamed, converted and with defaults. A port written as "80" is a string in the first and a number in the second.
type Resource struct {
	Stack *Stack
	Name  string
	// Path locates the resource in the tree of stacks, and Address is how the platform spells that.
	Path    model.Address
	Address string
	// Span is where the resource's name is written, or a member's definition.
	Span source.Span
	// TypeName is the type as it is written.
	TypeName *value.Value
	// Definition is nil for a member, and Member for anything else.
	Definition *model.Resource
	Member     *model.Member
	// Instance is set if the definition repeats.
	Instance *model.Instance

	// Needs fills up as the resource is evaluated.
	Needs []Need

	resolved *resolved
	values   map[string]*value.Value
	child    *Stack
	expanded bool
	// computesOnReferences is set once another resource's id or attribute has been an argument of a function.
	computesOnReferences bool
	// readFromPattern is set once a value of this member has been made from that of its pattern.
	readFromPattern bool
	// index is set for a pattern and for all that is inside it.
	index *value.Index
}

// Need is a dependency on another resource of the same stack.
type Need struct {
	On    *Resource
	Span  source.Span
	Reach model.Reach
}

// A Use is a written type, property or attribute with its support status, so that rules can report
// what is deprecated or missing from a release.
type Use struct {
	conform.Use
	// Noun is "type", "property" or "attribute".
	Noun     string
	Resource *Resource
}

func (r *Resource) frame() *frame {
	f := r.Stack.frame()
	f.resource, f.reach = r, r.Reach()
	return f
}

// Report places and grades a fault of the resource.
func (r *Resource) Report(fault model.Fault) { r.frame().Report(fault) }

// Exists is the resource's condition: a boolean, Unknown or Failed.
func (r *Resource) Exists() *value.Value {
	if r.Member != nil && r.Member.Sample {
		return value.NewBool(false)
	}
	if r.Member != nil {
		return always
	}
	if r.Instance != nil {
		return r.Instance.Exists
	}
	if r.Definition.Condition == nil {
		return always
	}
	return memo(&r.values, "exists", func() *value.Value { return r.Stack.frame().Decide(r.Definition.Condition) })
}

// Reach says whether conditions let the resource exist.
func (r *Resource) Reach() model.Reach { return max(r.Stack.Reach, reachOf(r.Exists())) }

// Written returns the properties with calls evaluated and nothing else done. It is nil if none are written.
func (r *Resource) Written() *value.Value {
	v := memo(&r.values, "written", func() *value.Value {
		var v *value.Value
		if r.Member != nil {
			v = r.Member.Properties()
		} else if r.Definition.Properties != nil {
			v = r.evalProperties()
		}
		if v == nil {
			return value.Of(value.Absent)
		}
		if !r.Stack.Spend(v.PartCount()*propertyCost, r.Span) {
			return value.Of(value.Failed)
		}
		if r.index != nil {
			r.index.Watch(v)
		}
		return v
	})
	if v.Kind == value.Absent {
		return nil
	}
	return v
}

func (r *Resource) evalProperties() *value.Value {
	f := r.frame()
	f.ignored = r.ignoresProperties()
	if !r.Stack.enter(r.Span) {
		return value.Of(value.Failed)
	}
	defer r.Stack.leave()
	return f.eval(r.Definition.Properties)
}

// Remember returns what compute gives for the resource, and calls it only once for each name. While it runs, the
// result is Circular.
func (r *Resource) Remember(name string, compute func() *value.Value) *value.Value {
	return memo(&r.values, name, compute)
}

// ignoresProperties reports whether the engine creates nothing from the properties:
// the type is a placeholder, or the resource exists already.
func (r *Resource) ignoresProperties() bool {
	return r.Type() != nil && r.Type().Placeholder || r.Key(model.RoleExternalID) != nil
}

// Properties returns the effective properties: a map, or else Unknown or Failed.
func (r *Resource) Properties() *value.Value {
	return memo(&r.values, "properties", func() *value.Value {
		written := r.Written()
		t := r.Type()
		if t == nil || written == circular {
			return value.Of(value.Failed)
		}
		if r.Key(model.RoleExternalID) != nil {
			return value.NewMap()
		}
		conformer, conforms := r.Stack.Semantics.(Conformer)
		if r.index != nil && (conforms || r.Stack.rewritten()) {
			r.index.ConsultIfIn(written)
		}
		if conforms {
			return conformer.Conform(r, written)
		}
		if r.Template() == nil {
			t = r.Stack.Semantics.Refine(r)
		}
		checker := conform.Checker{
			Rules: r.Stack.Semantics.Coercion(r.Stack), Type: t, Template: r.Template() != nil, Report: r.Report,
			Used: func(use conform.Use) { r.Stack.Uses = append(r.Stack.Uses, Use{use, "property", r}) },
		}
		if r.Stack.rewritten() {
			// What looks faulty may be the macro's to read, and must still be compared.
			if v := checker.Properties(written, r.Span); !v.HoldsFailed() || written == nil {
				return v
			}
			return written
		}
		properties := checker.Properties(hideSecrets(r.Stack, r.Template(), written), r.Span)
		if r.index != nil {
			r.watchProperties(properties, t)
		}
		return properties
	})
}

// Key returns another key of the definition, or nil.
func (r *Resource) Key(role model.Role) *value.Value {
	if r.Member != nil {
		if role == model.RoleMetadata && !r.Member.Metadata.Missing() {
			return r.Member.Metadata
		}
		return nil
	}
	e := r.Definition.Keys[role]
	if e == nil {
		return nil
	}
	v := memo(&r.values, "key "+string(role), func() *value.Value {
		f := r.frame()
		v := f.eval(e)
		if r.index != nil && role != model.RoleMetadata {
			r.index.ConsultIfIn(v)
		}
		key := r.Stack.Template.Language.ResourceKeys.For(role)
		if len(key.Values) == 0 || v.Opaque() || v.Missing() || slices.Contains(key.Values, v.Str) {
			return v
		}
		d := model.Errorf(model.RuleStructure, v.Span,
			"%s must be %s, not %s", key.Name, model.Join(key.Values, "or"), v.Brief())
		if v.Quotable() {
			d = d.Suggest(v.Str, slices.Values(key.Values))
		}
		f.Report(model.Fault{Diagnostic: d, Value: v, Parsed: true})
		return value.Of(value.Failed)
	})
	if v.Kind == value.Absent {
		return nil
	}
	return v
}

// DependsOn lists the names of the resources that this one is written to wait for.
func (r *Resource) DependsOn() *value.Value {
	var names []*value.Value
	if r.Definition != nil {
		for _, ref := range r.Definition.DependsOn {
			names = append(names, value.NewString(ref.Name).At(ref.Span))
		}
	}
	return value.NewList(names...)
}

// Evaluate evaluates the whole definition, so that its findings and Needs are complete.
func (r *Resource) Evaluate() {
	memo(&r.values, "all", func() *value.Value {
		r.Properties()
		if r.Definition == nil {
			return always
		}
		for _, role := range slices.Sorted(maps.Keys(r.Definition.Keys)) {
			r.Key(role)
		}
		f := r.frame()
		for _, name := range r.DependsOn().Items {
			if definition := r.Stack.Template.Resources.Get(name.Str); definition != nil && definition.Repeat != nil {
				for _, instance := range r.Stack.Instances(definition) {
					f.Need(instance, name.Span)
				}
			} else if target := f.target(name, true); target != nil {
				r.Needs = append(r.Needs, Need{target, name.Span, max(f.reach, target.Reach())})
			}
		}
		return always
	})
}
