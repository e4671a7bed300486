package heat

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"stack-lint/internal/limits"
	"stack-lint/internal/model"
	"stack-lint/internal/platform/heat/intrinsic"
	"stack-lint/internal/source"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// remoteStack is the type that has a Heat, perhaps another region's, create a stack from the text of a template.
const remoteStack = "OS::Heat::Stack"

// restOfGroup names the member that stands for all but the first in a group of unknown size.
const restOfGroup = "*"

// composites describes the types that hold a stack: remoteStack, and the groups, whose stack Heat generates. For a
// group it says how the members follow from the properties, and how attributes are read from the members.
func composites() map[string]*model.Composite {
	deployments := func(member string) *model.Composite {
		return &model.Composite{
			Members:   deploymentMembers(member),
			Attribute: deploymentAttribute,
			Sizing:    []string{"servers"},
		}
	}
	software := deployments("OS::Heat::SoftwareDeployment")
	structured := deployments("OS::Heat::StructuredDeployment")
	return map[string]*model.Composite{
		"OS::Heat::ResourceGroup": {
			Members:          groupMembers,
			Attribute:        groupAttribute,
			Sizing:           []string{"count", "removal_policies", "removal_policies_mode"},
			MemberType:       []string{"resource_def", "type"},
			MemberProperties: []string{"resource_def", "properties"},
			Collectors:       []string{"attributes"},
			Forwards:         true,
		},
		"OS::Heat::ResourceChain": {
			Members:          chainMembers,
			Attribute:        groupAttribute,
			Sizing:           []string{"resources"},
			MemberType:       []string{"resources", "*"},
			MemberProperties: []string{"resource_properties"},
			Collectors:       []string{"attributes"},
			Forwards:         true,
		},
		"OS::Heat::AutoScalingGroup": {
			Members:          scalingMembers,
			Attribute:        scalingAttribute,
			Sizing:           []string{"desired_capacity", "max_size"},
			MemberType:       []string{"resource", "type"},
			MemberProperties: []string{"resource", "properties"},
			Collectors:       []string{"outputs", "outputs_list"},
		},
		remoteStack: {TextProperty: "template", ParametersProperty: "parameters", OutputsAttribute: "outputs"},

		"OS::Heat::SoftwareDeploymentGroup":   software,
		"OS::Heat::SoftwareDeployments":       software,
		"OS::Heat::StructuredDeploymentGroup": structured,
		"OS::Heat::StructuredDeployments":     structured,
	}
}

// definedMember returns the member that a map of type, properties and metadata describes.
func definedMember(g model.Group, property string) (member model.Member, ok bool) {
	definition := g.Properties().Lookup(property)
	if definition == nil || definition.Kind == value.Failed {
		return member, false
	}
	member = model.Member{Type: definition.Lookup("type"), Metadata: definition.Lookup("metadata"), Span: definition.Span}
	if field := g.Properties().Field(property); field != nil {
		member.Span = field.Key
	}
	if member.Type == nil || !member.Type.MayBe(schema.String) && member.Type.Kind != value.Failed {
		g.Report(model.Fault{Diagnostic: model.Errorf(model.RuleMissingProperty, member.Span,
			"%s needs a type, as a string", property)})
		return member, false
	}
	member.Properties = func() *value.Value { return definition.Lookup("properties") }
	return member, true
}

// numbered returns count members, with the first numbers that are not skipped. Unless count is a known
// positive number, it returns one.
func numbered(
	count *value.Value, skipped []string, member func(name string) model.Member,
) (members []model.Member, complete bool) {
	size := 1
	if count.Is(value.Int) {
		size = int(min(max(count.Int, 1), limits.Resources+1))
	}
	skip := map[string]bool{}
	for _, name := range skipped {
		skip[name] = true
	}
	members = make([]model.Member, 0, size)
	for index := 0; len(members) < size; index++ {
		if name := strconv.Itoa(index); !skip[name] {
			m := member(name)
			m.Name = name
			m.Alike = len(members) > 0
			m.Sample = count.Is(value.Int) && count.Int <= 0
			members = append(members, m)
		}
	}
	return members, count.Is(value.Int)
}

// groupMembers makes the members of a ResourceGroup: copies of resource_def named "0", "1" and so on, in whose
// properties the index_var ("%index%") is replaced by that name. The flag says whether the list is surely complete.
func groupMembers(g model.Group) ([]model.Member, bool) {
	pattern, ok := definedMember(g, "resource_def")
	if !ok {
		return nil, false
	}
	properties := withoutNulls(pattern.Properties())
	placeholder := g.Properties().Lookup("index_var")
	skipped, certain := removedMembers(g)
	withIndex := func(index *value.Value) *value.Value {
		switch {
		case placeholder.Is(value.Failed):
			return placeholder
		case properties == nil || !placeholder.Is(value.String):
			return properties
		}
		return intrinsic.Substitute(properties, placeholder.Str, index, false)
	}
	pattern.WithIndex = withIndex
	count := g.Properties().Lookup("count")
	members, complete := numbered(count, skipped, func(name string) model.Member {
		member := pattern
		member.Properties = func() *value.Value { return withIndex(value.NewString(name)) }
		return member
	})
	if count.Is(value.Unknown) {
		// A member may pick from a list by its index, or the first may differ from the others.
		rest := pattern
		rest.Properties = func() *value.Value { return withIndex(value.NewCall(schema.String, "index of a member")) }
		rest.Name = restOfGroup
		rest.Alike = true
		rest.Rest = true
		members = append(members, rest)
	}
	return members, complete && certain
}

func withoutNulls(properties *value.Value) *value.Value {
	if !properties.Is(value.Map) {
		return properties
	}
	isNull := func(f value.Field) bool { return f.Value.Kind == value.Null }
	return value.NewMap(slices.DeleteFunc(slices.Clone(properties.Fields), isNull)...).From(properties)
}

func chainMembers(g model.Group) (members []model.Member, complete bool) {
	types := g.Properties().Lookup("resources")
	if !types.Is(value.List) {
		return nil, false
	}
	for i, name := range types.Parts() {
		if !name.MayBe(schema.String) {
			d := model.Errorf(model.RulePropertyType, source.Span{}, "each item of resources must be the name of a type")
			g.Report(model.Fault{Diagnostic: d, Value: name})
			name = value.Of(value.Failed).From(name)
		}
		span := name.Span
		if !span.Valid() {
			span = g.Properties().Span
		}
		members = append(members, model.Member{
			Name: strconv.Itoa(i), Type: name, Span: span,
			Properties: func() *value.Value { return g.Properties().Lookup("resource_properties") },
		})
	}
	return members, true
}

// scalingMembers numbers the members of an autoscaling group, whose real names are random.
func scalingMembers(g model.Group) ([]model.Member, bool) {
	pattern, ok := definedMember(g, "resource")
	if !ok {
		return nil, false
	}
	pattern.WithIndex = func(*value.Value) *value.Value { return pattern.Properties() }
	size := scalingSize(g)
	if size.Is(value.Int) && size.Int == 0 && !g.Properties().Lookup("max_size").Empty() {
		// It starts empty, but may have grown since.
		size = value.NewCall(schema.Integer, "current size")
	}
	return numbered(size, nil, func(string) model.Member { return pattern })
}

// scalingSize is the desired capacity, or else the size so far within the bounds.
func scalingSize(g model.Group) *value.Value {
	properties := g.Properties()
	if desired := properties.Lookup("desired_capacity"); desired != nil {
		return desired
	}
	size, largest := properties.Lookup("min_size"), properties.Lookup("max_size")
	if previous := g.Previous(); previous != nil && size.Is(value.Int) && largest.Is(value.Int) {
		if before := scalingSize(previous); before.Is(value.Int) {
			return value.NewInt(min(max(before.Int, size.Int), largest.Int))
		}
	}
	return size
}

func deploymentMembers(memberType string) func(model.Group) ([]model.Member, bool) {
	return func(g model.Group) (members []model.Member, complete bool) {
		servers := g.Properties().Lookup("servers")
		if !servers.Is(value.Map) {
			return nil, false
		}
		shared := slices.DeleteFunc(g.Properties().Entries(), func(f value.Field) bool { return f.Name == "servers" })
		for _, server := range servers.Entries() {
			// The keys of a computed map, such as a group's refs_map, are written nowhere.
			server.Key = cmp.Or(server.Key, g.Properties().Field("servers").Key, g.Properties().Span)
			members = append(members, model.Member{
				Name:   strings.ReplaceAll(server.Name, "/", "%2F"),
				Type:   value.NewString(memberType).At(server.Key),
				Span:   server.Key,
				Alike:  true,
				Secret: server.Secret,
				Properties: func() *value.Value {
					own := value.Field{Name: "server", Key: server.Key, Value: server.Value}
					return value.NewMap(append(slices.Clip(shared), own)...)
				},
			})
		}
		return members, true
	}
}
