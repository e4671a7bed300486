// Package combinator applies the JSON Schema keywords that schema.Type does not
// hold: oneOf, anyOf, allOf, not, if, dependent properties and the like.
//
// It has a walk of its own, which can answer "unsure" beside unknown values. Only
// what is wrong whatever the unknowns turn out to be is reported.
package combinator

import (
	"slices"
	"strings"
	"sync"

	"stack-lint/internal/memo"
	"stack-lint/schema"
)

// Sources gives a type's schema file as JSON, or nil. A schema.Catalog is one.
type Sources interface {
	Source(name string) []byte
}

// Checker checks resources against their schema files, which it reads on first
// use. It is safe for concurrent use.
type Checker struct {
	sources   Sources
	documents memo.Table[string, func() *document]
}

// New returns a Checker for the types that sources has.
func New(sources Sources) *Checker { return &Checker{sources: sources} }

// Check returns the problems that the engine's own walk over kinds, keys and
// constraints leaves.
func (c *Checker) Check(r schema.Resource) []schema.Problem {
	doc := c.document(r.Type().Name)
	if doc == nil {
		return nil
	}
	properties := r.Given()
	if properties == nil {
		properties = map[string]any{}
	}
	w := walk{document: doc, budget: maxSteps}
	var problems []schema.Problem
	for _, f := range w.apply(doc.root, place{value: properties}).faults {
		message := f.message()
		isSame := func(p schema.Problem) bool { return slices.Equal(p.Path, f.path) && p.Message == message }
		if !slices.ContainsFunc(problems, isSame) {
			problems = append(problems, schema.Problem{Path: f.path, Message: message})
		}
	}
	return problems
}

// keywordMarks holds a part of each keyword that this package applies. A file with none of them need not be decoded.
var keywordMarks = []string{
	`Of"`, `"not"`, `"if"`, `"dependen`, `"requiredXor"`, `"requiredOr"`, `"uniqueKeys"`, `"prefixItems"`,
	`"contains"`, `"patternProperties"`, `"propertyNames"`,
}

// document returns a type's schema file, or nil if it has nothing to check.
func (c *Checker) document(name string) *document {
	return c.documents.GetOrCompute(name, func() func() *document {
		return sync.OnceValue(func() *document {
			text := string(c.sources.Source(name))
			if !slices.ContainsFunc(keywordMarks, func(keyword string) bool { return strings.Contains(text, keyword) }) {
				return nil
			}
			return decodeDocument(text)
		})
	})()
}
