package rule

import (
	"slices"
	"strconv"
	"strings"

	"stack-lint/schema"
)

// A Scope is the place in a resource that a rule looks from: its properties, or an item of a list in them.
//
// Rules name values by their path below the scope, joined with "/", as in "vip/cookie". The name "" is the scope
// itself, and a leading "/" starts at the top-level properties.
type Scope struct {
	Resource schema.Resource
	// Path leads from the top-level properties to the scope.
	Path schema.Path

	blanks *BlankIDs
	// validating makes Get see what the platform's validation sees. It is set only if blanks is.
	validating bool
}

// BlankIDs describes a platform that validates a template before its resources exist, and meanwhile reads the ids
// of some types as "". See [Refuse] for what that changes.
type BlankIDs struct {
	// Applies reports whether the ids of a type are among them.
	Applies func(typeName string) bool
	// Advice ends the message for a fault that comes only from such an id.
	Advice string
}

// In returns the scope of a resource's top-level properties.
func In(resource schema.Resource) Scope { return Scope{Resource: resource} }

func (s Scope) duringValidation() Scope {
	s.validating = true
	return s
}

// PathOf returns the path of a name from the top-level properties.
func (s Scope) PathOf(name string) schema.Path {
	if name == "" {
		return s.Path
	}
	if top, ok := strings.CutPrefix(name, "/"); ok {
		return strings.Split(top, "/")
	}
	path := append(make(schema.Path, 0, len(s.Path)+1+strings.Count(name, "/")), s.Path...)
	return slices.AppendSeq(path, strings.SplitSeq(name, "/"))
}

// Get returns a value as plain data. A required one that is missing has been reported already, and reads as
// unknown so that no second finding follows from it.
func (s Scope) Get(name string) any {
	path := s.PathOf(name)
	v := s.Resource.Get(path...)
	if v == nil && s.missingRequired(path) {
		return schema.Unknown{}
	}
	unknown, _ := v.(schema.Unknown)
	if s.validating && unknown.Present {
		if target := s.Resource.Referent(path...); target != nil && s.blanks.Applies(target.Type().Name) {
			return ""
		}
	}
	return v
}

// inKnownMap reports whether what holds a value is known to be a map.
func (s Scope) inKnownMap(name string) bool {
	path := s.PathOf(name)
	_, ok := s.Resource.Get(path[:len(path)-1]...).(map[string]any)
	return ok
}

// missingRequired reports whether the schema requires the first step of a path that has no value.
func (s Scope) missingRequired(path schema.Path) bool {
	property := s.Resource.Type().Properties
	for i, step := range path {
		switch {
		case property == nil:
			return false
		case i == len(path)-1 || s.Resource.Get(path[:i+1]...) == nil:
			return slices.Contains(property.Required, step)
		case property.Kind == schema.List:
			property = property.Element
		default:
			property = property.Fields[step]
		}
	}
	return false
}

// Items returns a scope for each item of a list, or none if the list is not known.
func (s Scope) Items(name string) []Scope {
	list, _ := s.Get(name).([]any)
	scopes := make([]Scope, len(list))
	for i := range list {
		scopes[i] = s
		scopes[i].Path = slices.Concat(s.PathOf(name), schema.Path{strconv.Itoa(i)})
	}
	return scopes
}

// Text returns a value if it is a known string.
func (s Scope) Text(name string) (string, bool) {
	str, ok := s.Get(name).(string)
	return str, ok
}

// Number returns a value if it is a known number.
func (s Scope) Number(name string) (float64, bool) {
	switch n := s.Get(name).(type) {
	case int64:
		return float64(n), true
	case float64:
		return n, true
	}
	return 0, false
}

// Problem returns one problem at the named value, as a [Rule] returns it.
func (s Scope) Problem(name, message string) []schema.Problem {
	return []schema.Problem{{Path: s.PathOf(name), Message: message}}
}
