package heat

import (
	"maps"
	"path"
	"slices"
	"strings"

	"stack-lint/internal/model"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// stockAliases are those that a packaged Heat defines for every stack.
var stockAliases = []*model.Alias{
	{Name: "OS::Quantum*", Target: "OS::Neutron*"},
	{Name: "OS::Metering::Alarm", Target: "OS::Aodh::Alarm"},
	{Name: "OS::Ceilometer::Alarm", Target: "OS::Aodh::Alarm"},
	{Name: "OS::Ceilometer::CombinationAlarm", Target: "OS::Aodh::CombinationAlarm"},
	{Name: "OS::Ceilometer::GnocchiResourcesAlarm", Target: "OS::Aodh::GnocchiResourcesAlarm"},
	{Name: "OS::Ceilometer::GnocchiAggregationByMetricsAlarm", Target: "OS::Aodh::GnocchiAggregationByMetricsAlarm"},
	{Name: "OS::Ceilometer::GnocchiAggregationByResourcesAlarm", Target: "OS::Aodh::GnocchiAggregationByResourcesAlarm"},
}

// stockTemplates are types that a packaged Heat implements with templates of its own.
var stockTemplates = []string{"AWS::CloudWatch::Alarm", "AWS::RDS::DBInstance"}

// globalEnvironment is what the environments say to every stack of a tree.
type globalEnvironment struct {
	types      schema.Provider
	parameters []value.Field
	defaults   *value.MapBuilder
	aliases    map[string]*model.Alias
	wildcards  []*model.Alias
}

// scopedAlias is an alias for the resources at a path, which starts in the stack that it is seen from.
type scopedAlias struct {
	resources []string
	*model.Alias
}

// environment implements model.Environment: the merged environment files as one stack of the tree sees them. Nested
// derives a child's view, in which the entries for single resources have lost the first step of their path.
type environment struct {
	*globalEnvironment
	scoped       []scopedAlias
	restrictions []model.Restriction
	// usedAliases are the aliases that led to the templates around this stack. Inside, their names have their next
	// meaning.
	usedAliases []*model.Alias
}

func (e *environment) Parameters() []value.Field { return e.parameters }

func (e *environment) Default(name string) *value.Value { return e.defaults.Get(name) }

func (e *environment) Aliases() []model.Alias {
	var aliases []model.Alias
	for _, scoped := range e.scoped {
		if len(scoped.resources) == 1 && scoped.Target != "" {
			aliases = append(aliases, *scoped.Alias)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(e.aliases)) {
		if !slices.Contains(e.usedAliases, e.aliases[name]) {
			aliases = append(aliases, *e.aliases[name])
		}
	}
	return aliases
}

// asGlob respells a pattern of Python's for path.Match.
var asGlob = strings.NewReplacer("[!", "[^", `\`, `\\`)

// matches is Python's fnmatch, for names without a slash.
func matches(pattern, name string) bool {
	matched, _ := path.Match(asGlob.Replace(pattern), name)
	return matched || pattern == name
}

func (e *environment) restrictionsOf(resource string) (found []model.Restriction) {
	for _, restriction := range e.restrictions {
		if len(restriction.Resources) == 1 && matches(restriction.Resources[0], resource) {
			found = append(found, restriction)
		}
	}
	return found
}

// TellsApart implements eval.Discerner.
func (e *environment) TellsApart(a, b string) bool {
	differs := func(resources []string) bool {
		return len(resources) > 0 && matches(resources[0], a) != matches(resources[0], b)
	}
	return slices.ContainsFunc(e.scoped, func(alias scopedAlias) bool { return differs(alias.resources) }) ||
		slices.ContainsFunc(e.restrictions, func(r model.Restriction) bool { return differs(r.Resources) })
}

func (e *environment) Nested(resource string, by model.Resolution) model.Environment {
	nested := &environment{globalEnvironment: e.globalEnvironment, usedAliases: e.usedAliases}
	if by.Alias != nil {
		nested.usedAliases = append(slices.Clip(e.usedAliases), by.Alias)
	}
	for _, scoped := range e.scoped {
		if len(scoped.resources) > 1 && matches(scoped.resources[0], resource) {
			nested.scoped = append(nested.scoped, scopedAlias{scoped.resources[1:], scoped.Alias})
		}
	}
	for _, restriction := range e.restrictions {
		if len(restriction.Resources) > 1 && matches(restriction.Resources[0], resource) {
			restriction.Resources = restriction.Resources[1:]
			nested.restrictions = append(nested.restrictions, restriction)
		}
	}
	return nested
}
