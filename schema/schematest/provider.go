// Package schematest has test doubles for package schema: a scriptable Provider
// for testing what uses one, and a plain-data Resource for testing providers.
package schematest

import (
	"slices"
	"sync"

	"stack-lint/schema"
)

// Provider is a schema.Provider that answers from its types and its script, and
// records its calls. Set the script before the first call.
type Provider struct {
	// Validate, if set, answers ValidateResource.
	Validate func(schema.Resource) []schema.Problem
	// Plan, if set, answers PlanChange instead of the types' Updates.
	Plan func(schema.Change) []schema.Impact

	catalog *schema.Catalog
	mu      sync.Mutex
	calls   []Call
}

// Call is one call of a Provider's method.
type Call struct {
	// Method is the name of a method of schema.Provider.
	Method string
	// Type is the name asked for, or that of the resource's new type.
	Type string
	// Resource is the argument of ValidateResource, and Change that of PlanChange.
	Resource schema.Resource
	Change   schema.Change
}

// New returns a provider of the given types.
func New(types ...*schema.Type) *Provider {
	return &Provider{catalog: schema.NewCatalog(types...)}
}

// Parse returns a provider of the types in the given schema files.
func Parse(files ...string) (*Provider, error) {
	types := make([]*schema.Type, len(files))
	for i, file := range files {
		var err error
		if types[i], err = schema.Decode([]byte(file)); err != nil {
			return nil, err
		}
	}
	return New(types...), nil
}

// Calls returns the calls of one method so far, in order, or all of them if the
// method is empty.
func (p *Provider) Calls(method string) []Call {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(p.calls), func(c Call) bool { return method != "" && c.Method != method })
}

func (p *Provider) record(c Call) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.calls = append(p.calls, c)
}

// Types implements schema.Provider.
func (p *Provider) Types() []string {
	p.record(Call{Method: "Types"})
	return p.catalog.Types()
}

// Schema implements schema.Provider.
func (p *Provider) Schema(name string) *schema.Type {
	p.record(Call{Method: "Schema", Type: name})
	return p.catalog.Schema(name)
}

// ValidateResource implements schema.Provider.
func (p *Provider) ValidateResource(r schema.Resource) []schema.Problem {
	p.record(Call{Method: "ValidateResource", Type: r.Type().Name, Resource: r})
	if p.Validate == nil {
		return nil
	}
	return p.Validate(r)
}

// PlanChange implements schema.Provider.
func (p *Provider) PlanChange(c schema.Change) []schema.Impact {
	p.record(Call{Method: "PlanChange", Type: c.New.Type().Name, Change: c})
	if p.Plan == nil {
		return p.catalog.PlanChange(c)
	}
	return p.Plan(c)
}
