package eval

import (
	"slices"

	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/value"
)

// group implements model.Group for a resource, as seen from a call.
type group struct {
	resource *Resource
	from     *frame
	at       source.Span
	// early means that the engine checks up front that the members have the attribute that is read.
	early bool
	// shared has the last read of each pattern.
	shared map[*Resource]*sharedRead
}

// asGroup returns the group as seen from its own definition.
func (r *Resource) asGroup() *group { return &group{resource: r, from: r.frame(), at: r.Span} }

func (g *group) Properties() *value.Value { return g.resource.Properties() }

func (g *group) Report(fault model.Fault) {
	if fault.Value == nil && !fault.Span.Valid() {
		fault.Span = g.at
	}
	g.from.Report(fault)
}

func (g *group) Previous() model.Group {
	previous := g.resource.Previous()
	if previous == nil || previous.Composite() != g.resource.Composite() {
		return nil
	}
	return previous.asGroup()
}

func (g *group) Names() (names []string, complete bool) {
	child := g.resource.Child()
	if child == nil {
		return nil, false
	}
	for _, member := range child.Resources.All {
		if !member.Member.Sample {
			names = append(names, member.Name)
		}
	}
	return names, child.Complete
}

func (g *group) Read(name string, path []*value.Value) *value.Value {
	child := g.resource.Child()
	if child == nil {
		return nil
	}
	member := child.Resources.Get(name)
	if member == nil || member.Member.Sample {
		return nil
	}
	pattern := member.Pattern()
	if pattern == nil || pattern.IndexMatters() {
		return g.read(member, path)
	}
	return g.readAlike(member, pattern, path)
}

func (g *group) read(member *Resource, path []*value.Value) *value.Value {
	if len(path) == 0 {
		return member.id(g.at)
	}
	return g.from.read(member, path, g.at, g.early)
}

// A sharedRead is the read of one path from members that have one pattern.
type sharedRead struct {
	path []*value.Value
	// first is the first member that was read, and gave its own value.
	first *Resource
	value *value.Value
	// pattern is made when a second member is read. It stays nil if it does not give the first one's value.
	pattern *value.Pattern
	tried   bool
}

// readAlike reads the first member that it is asked for, and makes the values of the others from the pattern's.
func (g *group) readAlike(member, pattern *Resource, path []*value.Value) *value.Value {
	read := g.shared[pattern]
	if read == nil || !slices.Equal(read.path, path) {
		if g.shared == nil {
			g.shared = map[*Resource]*sharedRead{}
		}
		read = &sharedRead{path: path, first: member, value: g.read(member, path)}
		g.shared[pattern] = read
		return read.value
	}
	if !read.tried {
		read.tried = true
		read.pattern = g.readPattern(pattern, read)
	}
	if read.pattern == nil {
		return g.read(member, path)
	}
	if !member.Stack.Spend(read.pattern.Cost(), g.at) {
		return value.Of(value.Failed)
	}
	member.readFromPattern = true
	member.Stack.sharesReads = true
	return read.pattern.Fill(member.Name)
}

// readPattern returns what a pattern gives for a read, or nil if that does not hold for each member.
func (g *group) readPattern(pattern *Resource, read *sharedRead) *value.Pattern {
	if read.value.HoldsFailed() {
		return nil
	}
	v := g.read(pattern, read.path)
	pattern.index.Watch(v)
	if pattern.IndexMatters() || v.HoldsFailed() {
		return nil
	}
	// More may be known of a real member, such as an attribute that repeats a property only if that is known.
	made := value.NewPattern(v, pattern.Name)
	strict := value.Comparer{Typed: true}
	if strict.Compare(made.Fill(read.first.Name), read.value) != value.Same {
		return nil
	}
	return made
}
