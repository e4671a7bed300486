package schematest

import (
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"stack-lint/schema"
)

// Resource is a schema.Resource made of plain data. It fills in defaults, but
// converts and renames nothing.
type Resource struct {
	Schema     *schema.Type
	Properties map[string]any
	// Keys holds the other keys of the definition, such as "metadata".
	Keys map[string]any
	// Referents is keyed by path, joined with "/".
	Referents map[string]schema.Resource
}

// Type implements schema.Resource.
func (r Resource) Type() *schema.Type { return r.Schema }

// Get implements schema.Resource.
func (r Resource) Get(path ...string) any {
	return lookUp(withDefaults(r.Properties, r.Schema.Properties), path)
}

// Given implements schema.Resource.
func (r Resource) Given(path ...string) any { return lookUp(r.Properties, path) }

// Key implements schema.Resource.
func (r Resource) Key(name string) any { return r.Keys[name] }

// Referent implements schema.Resource.
func (r Resource) Referent(path ...string) schema.Resource {
	return r.Referents[strings.Join(path, "/")]
}

func lookUp(v any, path []string) any {
	for _, step := range path {
		switch parent := v.(type) {
		case schema.Unknown:
			return schema.Unknown{}
		case map[string]any:
			v = parent[step]
		case []any:
			i, err := strconv.Atoi(step)
			if err != nil || i < 0 || i >= len(parent) {
				return nil
			}
			v = parent[i]
		default:
			return nil
		}
	}
	return v
}

func withDefaults(v any, p *schema.Property) any {
	if p == nil {
		return v
	}
	if v == nil {
		v = p.Default
	}
	switch v := v.(type) {
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = withDefaults(item, p.Element)
		}
		return items
	case map[string]any:
		members := map[string]any{}
		maps.Copy(members, v)
		for name, field := range p.Fields {
			if member := withDefaults(v[name], field); member != nil {
				members[name] = member
			}
		}
		return members
	}
	return v
}

// Compare returns the change between two versions of a resource. Two Unknowns
// count as the same value; an Unknown against anything else is uncertain.
func Compare(before, after schema.Resource) schema.Change {
	c := schema.Change{Old: before, New: after, Differences: differences(nil, before.Get(), after.Get())}
	if found := differences(nil, before.Key("metadata"), after.Key("metadata")); found != nil {
		certain := slices.ContainsFunc(found, func(d schema.Difference) bool { return !d.Uncertain })
		c.Metadata = &schema.Difference{Uncertain: !certain}
	}
	return c
}

func differences(path schema.Path, before, after any) []schema.Difference {
	if reflect.DeepEqual(before, after) {
		return nil
	}
	var steps []string
	switch old := before.(type) {
	case map[string]any:
		if now, ok := after.(map[string]any); ok {
			steps = slices.AppendSeq(slices.Collect(maps.Keys(old)), maps.Keys(now))
			slices.Sort(steps)
		}
	case []any:
		if now, ok := after.([]any); ok {
			for i := range max(len(old), len(now)) {
				steps = append(steps, strconv.Itoa(i))
			}
		}
	}
	if steps == nil {
		_, wasUnknown := before.(schema.Unknown)
		_, isUnknown := after.(schema.Unknown)
		return []schema.Difference{{Path: path, Uncertain: wasUnknown || isUnknown}}
	}
	var found []schema.Difference
	for _, step := range slices.Compact(steps) {
		at := []string{step}
		found = append(found, differences(slices.Concat(path, at), lookUp(before, at), lookUp(after, at))...)
	}
	return found
}
