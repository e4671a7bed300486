package authoring

import (
	"cmp"
	"slices"
	"strings"

	"stack-lint/internal/authoring/markdown"
	"stack-lint/internal/syntax"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// A Resource is one of a known type, as it is written. It is all that describing its properties takes.
type Resource struct {
	// Types has the platform's rules.
	Types schema.Provider
	Type  *schema.Type
	// Written returns what stands at a path of the properties, or nil. It may be nil itself.
	Written func(path []string) *syntax.Node
}

// DescribeProperty is the hover of a property: its type, what changing it does, and what it must be.
// In a path, "*" stands for an item. The noun is the platform's word for a property.
func (p *Project) DescribeProperty(r Resource, noun string, property *schema.Property, path []string, required bool) string {
	link := DocLink(r.Type)
	if locate := p.Platform.Guide().PropertyURL; locate != nil {
		link = cmp.Or(markdown.WebLink("Reference", locate(r.Type, path)), link)
	}
	return markdown.Paragraphs(
		markdown.Heading(noun, path[len(path)-1], TypeName(property)),
		markdown.Escape(property.Description),
		r.DescribeEffect(path),
		markdown.Bullets(PropertyFacts(property, required)),
		p.DescribeSupport(property.Support),
		link,
	)
}

// effectSentences words each effect, for when it is certain and for when it depends on the new value.
var effectSentences = [...]struct{ certain, uncertain string }{
	schema.InPlace: {
		"Changing it updates the resource in place.",
		"Changing it updates the resource in place.",
	},
	schema.Rebuild: {
		"**Changing it rebuilds the resource**, which wipes what it holds.",
		"**Changing it may rebuild the resource**, which wipes what it holds.",
	},
	schema.MayReplace: {
		"**Changing it may replace the resource.**",
		"**Changing it may replace the resource.**",
	},
	schema.Replace: {
		"**Changing it replaces the resource.**",
		"**Changing it may replace the resource.**",
	},
	schema.Forbidden: {
		"**Changing it is forbidden:** the update fails.",
		"**Some changes to it are forbidden**, and make the update fail.",
	},
}

// DescribeEffect says what changing the property at a path does.
func (r Resource) DescribeEffect(path []string) string {
	worst := r.WorstImpact(path)
	sentence := effectSentences[worst.Effect].certain
	if worst.Uncertain {
		sentence = effectSentences[worst.Effect].uncertain
	}
	if worst.Remedy != "" && !worst.Fails {
		sentence += " To avoid that, " + markdown.Escape(strings.TrimSuffix(worst.Remedy, ".")) + "."
	}
	return sentence
}

// WorstImpact asks the provider to plan a change of one property. Unlike a look
// at the schema, this heeds the update policies that are set on the resource.
func (r Resource) WorstImpact(path []string) schema.Impact {
	changed := slices.Clone(path)
	for i, name := range changed {
		if name == "*" {
			changed[i] = "0"
		}
	}
	edited := &editedResource{r, changed}
	change := schema.Change{Old: edited, New: edited, Differences: []schema.Difference{{Path: changed}}}
	worst := schema.Impact{Effect: schema.InPlace}
	for _, impact := range r.Types.PlanChange(change) {
		if len(impact.Path) == 0 || impact.Path[0] != path[0] {
			continue
		}
		if len(impact.Path) > len(path) {
			impact.Uncertain = true // it concerns only a part of the property
		}
		if impact.Effect > worst.Effect || impact.Effect == worst.Effect && !impact.Uncertain {
			worst = impact
		}
	}
	return worst
}

// editedResource is a resource as it is written, with an unknown value at one path. It implements schema.Resource.
type editedResource struct {
	resource Resource
	changed  []string
}

func (r *editedResource) Type() *schema.Type                 { return r.resource.Type }
func (r *editedResource) Key(string) any                     { return nil }
func (r *editedResource) Referent(...string) schema.Resource { return nil }

func (r *editedResource) Get(path ...string) any {
	if given := r.Given(path...); given != nil {
		return given
	}
	p := r.resource.Type.Properties
	for _, name := range path {
		if p == nil {
			return nil
		}
		p = p.Fields[name]
	}
	if p == nil {
		return nil
	}
	return p.Default
}

func (r *editedResource) Given(path ...string) any {
	if shared := min(len(path), len(r.changed)); slices.Equal(path[:shared], r.changed[:shared]) {
		return schema.Unknown{Present: true}
	}
	if r.resource.Written == nil {
		return nil
	}
	node := r.resource.Written(path)
	switch {
	case node == nil || node.Is(syntax.Null):
		return nil
	case !node.Is(syntax.Map) && !node.Is(syntax.List) && node.Tag == "":
		return value.FromNode(node).Plain()
	}
	return schema.Unknown{}
}
