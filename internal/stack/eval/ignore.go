package eval

import (
	"cmp"
	"slices"
	"strconv"

	"stack-lint/internal/model"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// This file applies the ignored paths of a resource: there, the engine puts the old values back before it compares.

// An Ignorer is a Semantics in which the ignored paths are not simply those of the definition's Lifecycle.
// A step "*" stands for every key or item.
type Ignorer interface {
	IgnoredPaths(r *Resource) []model.WrittenPath
}

// A Replacer is a Semantics whose engine makes a replacement from the properties as they are written, ignored or not.
type Replacer interface {
	// Replaces says whether the update replaces a resource that is in both versions: Different if it surely does.
	Replaces(r *Resource) value.Sameness
}

// IgnoredPaths lists the properties whose changes the engine leaves out.
func (r *Resource) IgnoredPaths() []model.WrittenPath {
	if ignorer, ok := r.Stack.Semantics.(Ignorer); ok {
		return ignorer.IgnoredPaths(r)
	}
	if r.Definition == nil || r.Definition.Lifecycle == nil {
		return nil
	}
	return r.Definition.Lifecycle.Ignore
}

// Ignores reports whether a path of the properties lies at or below an ignored one.
func (r *Resource) Ignores(path []string) bool {
	matches := func(pattern, step string) bool { return pattern == "*" || pattern == step }
	return slices.ContainsFunc(r.IgnoredPaths(), func(ignored model.WrittenPath) bool {
		return len(ignored.Path) <= len(path) && slices.EqualFunc(ignored.Path, path[:len(ignored.Path)], matches)
	})
}

// Planned returns the properties that the engine compares with the old ones: with those put back where they are ignored.
func (r *Resource) Planned() *value.Value {
	properties := r.Properties()
	ignored := r.IgnoredPaths()
	if len(ignored) == 0 || !properties.Is(value.Map) {
		return properties
	}
	previous := r.Previous()
	if previous == nil || !previous.Properties().Is(value.Map) {
		return properties
	}
	return memo(&r.values, "planned", func() *value.Value {
		for _, path := range ignored {
			properties = restore(previous.Properties(), properties, path.Path)
		}
		if properties == nil {
			return value.NewMap()
		}
		return properties
	})
}

// Applied returns a top-level property as other resources read it, or nil if it has no value. It asks for the old
// version only if the property is ignored.
func (r *Resource) Applied(name string) *value.Value {
	written := r.Properties().Lookup(name)
	isIgnored := slices.ContainsFunc(r.IgnoredPaths(), func(p model.WrittenPath) bool {
		return len(p.Path) == 0 || p.Path[0] == name || p.Path[0] == "*"
	})
	if !isIgnored || r.Previous() == nil {
		return written
	}
	planned := r.Planned().Lookup(name)
	if (written == nil || written.Known()) && value.Equal(planned, written) == value.Same {
		return written
	}
	switch isReplaced := r.isMadeAnew(); {
	case isReplaced.Kind == value.Unknown:
		unset := value.Of(value.Null).At(r.Span)
		return value.Choose(isReplaced, cmp.Or(written, unset), cmp.Or(planned, unset)).At(cmp.Or(written, unset).Span)
	case isReplaced.Bool:
		return written
	}
	return planned
}

// isMadeAnew returns whether the resource is replaced, which may be unknown.
func (r *Resource) isMadeAnew() *value.Value {
	replacer, ok := r.Stack.Semantics.(Replacer)
	if !ok {
		return value.NewBool(false)
	}
	return memo(&r.values, "replaced", func() *value.Value {
		r.Stack.earlyPlans++
		defer func() { r.Stack.earlyPlans-- }()
		sameness := replacer.Replaces(r)
		if sameness == value.Maybe {
			return value.NewCall(schema.Boolean, "replaced", value.NewString(r.Address))
		}
		return value.NewBool(sameness == value.Different)
	})
}

// restore returns a new value with what the old one has at a path. Either may be nil, and so may the result.
func restore(old, now *value.Value, path []string) *value.Value {
	switch {
	case now.Is(value.Failed) || old.Is(value.Failed):
		return now
	case len(path) == 0:
		return old.Kept()
	case old.Is(value.List) && now.Is(value.List):
		items := now.Parts()
		for i := range min(len(items), len(old.Items)) {
			if path[0] != "*" && path[0] != strconv.Itoa(i) {
				continue
			}
			if item := restore(old.Index(i), items[i], path[1:]); item != nil {
				items[i] = item
			}
		}
		list := value.NewList(items...).Rebuilt(now)
		list.Unordered = now.Unordered
		return list
	case old.Is(value.Map) && now.Is(value.Map):
		return restoreKeys(old, now, path)
	case len(path) == 1 && (old.Is(value.Map) && now.Missing() || old.Missing() && now.Is(value.Map)):
		// A key is kept, or kept out, even if only one version has the map.
		if restored := restoreKeys(old, now, path); len(restored.Fields) > 0 {
			return restored
		}
		return nil
	}
	return now
}

// restoreKeys is restore for maps, of which one may be missing.
func restoreKeys(old, now *value.Value, path []string) *value.Value {
	var fields, kept []value.Field
	if now != nil {
		fields = now.Entries()
	}
	if old != nil {
		for _, field := range old.Entries() {
			if now.Field(field.Name) == nil {
				field.Value = nil
				fields = append(fields, field)
			}
		}
	}
	for _, field := range fields {
		if path[0] == "*" || path[0] == field.Name {
			field.Value = restore(old.Get(field.Name), field.Value, path[1:])
		}
		if field.Value != nil {
			kept = append(kept, field)
		}
	}
	if now == nil {
		return value.NewMap(kept...)
	}
	return value.NewMap(kept...).Rebuilt(now)
}
