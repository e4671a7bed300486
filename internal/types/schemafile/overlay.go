package schemafile

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"stack-lint/internal/types/combinator"
	"stack-lint/schema"
)

// overlay is a provider that answers for the project's own types, and leaves the others to the one that it embeds.
type overlay struct {
	schema.Provider
	own         map[string]*ownType
	faulty      []string
	combinators *combinator.Checker
}

// Over returns base with the set's types for a platform laid over it. A type
// that base has keeps what its file does not say. A file that was written by
// hand wins over one that was pulled.
func (s *Set) Over(base schema.Provider, platform string) schema.Provider {
	for _, file := range s.foreign {
		if file.platform == platform {
			base = &layered{Provider: base, top: file.types}
		}
	}
	result := &overlay{Provider: base, own: map[string]*ownType{}, faulty: s.faulty}
	for _, pulled := range []bool{true, false} {
		for _, t := range s.types {
			if t.pulled != pulled || t.platform != "" && t.platform != platform {
				continue
			}
			below := func() *schema.Type { return base.Schema(t.name) }
			if earlier := result.own[t.name]; earlier != nil {
				below = earlier.decoded
			}
			merged := *t
			merged.decoded = sync.OnceValue(func() *schema.Type { return merge(t, below()) })
			result.own[t.name] = &merged
		}
	}
	result.combinators = combinator.New(result)
	return result
}

func (o *overlay) Types() []string {
	names := slices.AppendSeq(slices.Clone(o.Provider.Types()), maps.Keys(o.own))
	slices.Sort(names)
	return slices.Compact(names)
}

func (o *overlay) Schema(name string) *schema.Type {
	if t := o.own[name]; t != nil {
		return t.decoded()
	}
	t := o.Provider.Schema(name)
	if t == nil && slices.Contains(o.faulty, name) {
		// The file's fault is reported; the type's uses need not be as well.
		return &schema.Type{Name: name, Properties: &schema.Property{Kind: schema.Map}, OpenAttributes: true}
	}
	return t
}

// Source implements combinator.Sources.
func (o *overlay) Source(name string) []byte {
	if t := o.own[name]; t != nil {
		return t.text
	}
	if sources, ok := o.Provider.(combinator.Sources); ok {
		return sources.Source(name)
	}
	return nil
}

func (o *overlay) ValidateResource(r schema.Resource) []schema.Problem {
	if o.own[r.Type().Name] != nil {
		return o.combinators.Check(r)
	}
	return o.Provider.ValidateResource(r)
}

func (o *overlay) PlanChange(c schema.Change) []schema.Impact {
	if o.own[c.New.Type().Name] != nil {
		return schema.NewCatalog().PlanChange(c)
	}
	return o.Provider.PlanChange(c)
}

// unlisted reports whether an API leaves a name out though it accepts it.
func unlisted(s schema.Support) bool {
	return s.Status == schema.Hidden || s.Status == schema.Unimplemented
}

// merge returns the type that a file defines, completed with what it does not say from the type known so far.
func merge(own *ownType, known *schema.Type) *schema.Type {
	written := own.decoded()
	if written == nil || known == nil {
		return cmp.Or(written, known)
	}
	t := *written
	t.Description = cmp.Or(t.Description, known.Description)
	t.DocURL = cmp.Or(t.DocURL, known.DocURL)
	t.Support = mergeSupport(t.Support, known.Support)
	t.IDProperty = cmp.Or(t.IDProperty, known.IDProperty)
	t.Implementation = cmp.Or(t.Implementation, known.Implementation)
	t.Stake = cmp.Or(t.Stake, known.Stake)
	t.OpenAttributes = known.OpenAttributes || t.OpenAttributes && !own.pulled
	t.Placeholder = t.Placeholder || known.Placeholder && own.pulled
	if t.Renames == nil {
		t.Renames = known.Renames
	}
	if t.Succeeds == nil {
		t.Succeeds = known.Succeeds
	}
	t.Properties = mergeProperty(t.Properties, known.Properties, map[*schema.Property]*schema.Property{})
	if own.pulled && t.Properties.Fields == nil {
		t.Properties = known.Properties
	}

	t.Updates = mergeUpdates(own, &t, known)
	t.Attributes = mergeAttributes(own, &t, known)
	return &t
}

// mergeUpdates returns the update rules of t, and the stricter known ones for the properties that the file cannot
// speak for.
func mergeUpdates(own *ownType, t, known *schema.Type) []schema.UpdateRule {
	// An API shows update flags even for a type that has no code to update with, so there they mean nothing.
	flagsMislead := own.pulled && !updatesInPlace(known)
	merged := *t
	merged.Updates = slices.Clone(t.Updates)
	for _, rule := range known.Updates {
		name := rule.Path[0]
		isUnwritten := own.decoded().Properties.Fields[name] == nil
		applies := t.Properties.Fields[name] != nil && (flagsMislead || isUnwritten)
		if applies && merged.EffectOf(rule.Path) < rule.Effect {
			merged.Updates = append(merged.Updates, rule)
		}
	}
	return merged.Updates
}

// updatesInPlace reports whether any property of a type can be changed in place.
func updatesInPlace(t *schema.Type) bool {
	for name := range t.Properties.Fields {
		if t.EffectOf(schema.Path{name}) == schema.InPlace {
			return true
		}
	}
	return false
}

// mergeAttributes returns the attributes of t completed from the known ones, and those that a file would not list.
func mergeAttributes(own *ownType, t, known *schema.Type) map[string]*schema.Attribute {
	attributes := map[string]*schema.Attribute{}
	maps.Copy(attributes, t.Attributes)
	readableProperties := platforms()[own.platform].ReadableProperties
	for name, was := range known.Attributes {
		if written := attributes[name]; written != nil {
			merged := *written
			merged.Kind = cmp.Or(written.Kind, was.Kind)
			merged.Description = cmp.Or(written.Description, was.Description)
			merged.Echo = cmp.Or(written.Echo, was.Echo)
			merged.Support = mergeSupport(written.Support, was.Support)
			attributes[name] = &merged
		} else if unlisted(was.Support) || readableProperties && t.Properties.Fields[name] != nil {
			attributes[name] = was
		}
	}
	return attributes
}

// mergeSupport takes a missing status or successor from what is known. It leaves out the known releases, since a file
// describes the cloud as it is.
func mergeSupport(own, known schema.Support) schema.Support {
	own.Status = cmp.Or(own.Status, known.Status)
	own.Successor = cmp.Or(own.Successor, known.Successor)
	return own
}

// mergeProperty completes a property from the known one, at all depths. It records its results in done, so that a
// schema that refers to itself is merged once.
func mergeProperty(own, known *schema.Property, done map[*schema.Property]*schema.Property) *schema.Property {
	if own == nil || known == nil {
		return own
	}
	if merged := done[own]; merged != nil {
		return merged
	}
	p := *own
	done[own] = &p
	p.Description = cmp.Or(p.Description, known.Description)
	p.Support = mergeSupport(p.Support, known.Support)
	p.Element = mergeProperty(p.Element, known.Element, done)
	if own.Fields == nil {
		return &p
	}
	p.Fields = maps.Clone(own.Fields)
	for _, name := range slices.Sorted(maps.Keys(known.Fields)) {
		if was := known.Fields[name]; p.Fields[name] != nil {
			p.Fields[name] = mergeProperty(p.Fields[name], was, done)
		} else if unlisted(was.Support) {
			p.Fields[name] = was
		}
	}
	return &p
}
