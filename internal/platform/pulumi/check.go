package pulumi

import (
	"maps"
	"slices"
	"strconv"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/pulumi/packages"
	"stack-lint/internal/platform/pulumi/program"
	"stack-lint/internal/source"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// An option is the value of one of a resource's options, on its way through a check.
type option struct {
	resource *eval.Resource
	name     string
	at       source.Span
}

// optionChecks has the check of each option that may be computed.
var optionChecks = map[string]func(o option, v *value.Value){
	"aliases":     option.checkAliases,
	"deletedWith": option.checkResource,
	"dependsOn":   listOf(option.checkResource),
	"parent":      option.checkResource,
	"protect":     option.checkProtect,
	"provider":    option.checkProvider,
	"providers":   listOf(option.checkProvider),
	"replaceWith": listOf(option.checkResource),
}

// Check evaluates and checks a resource's options.
func (semantics) Check(r *eval.Resource) {
	details := program.DefinitionOf(r.Definition)
	if r.Definition.Unmanaged {
		if id := program.LookUpID(r); !id.MayBe(schema.String) && !id.Scalar() {
			option{r, "id", r.Span}.fail(id, "a string")
		}
	}
	for _, key := range program.OptionKeys.List {
		if details.Options[key.Name] == nil {
			continue
		}
		v := program.Option(r, key.Name)
		if check := optionChecks[key.Name]; check != nil && v.Kind != value.Failed {
			check(option{r, key.Name, details.OptionSpan(key.Name)}, v)
		}
	}
	if len(program.Ancestry(r)) == program.LongestAncestry {
		d := model.Errorf(model.RuleInputLimit, details.OptionSpan("parent"),
			"parents nest %d deep or more", program.LongestAncestry)
		r.Report(model.Fault{Diagnostic: d})
	}
	for _, path := range r.IgnoredPaths() {
		checkPath(r, "ignoreChanges", path)
	}
	for _, path := range details.ReplaceOn {
		checkPath(r, "replaceOnChanges", path)
	}
}

// place is where a part of the option is written, or else the option, if that part comes from elsewhere.
func (o option) place(v *value.Value) source.Span {
	if v.Span.File == o.at.File && o.at.Contains(int(v.Span.Start)) {
		return v.Span.FirstLine()
	}
	return o.at.FirstLine()
}

func (o option) fail(v *value.Value, expected string) {
	found := v.Describe()
	if r := program.Referent(o.resource.Stack, v); r != nil {
		found = "the resource " + model.Quote(r.Name)
	}
	d := model.Errorf(model.RuleStructure, o.place(v), "%s takes %s, not %s", o.name, expected, found)
	o.resource.Report(model.Fault{Diagnostic: d})
}

func listOf(checkItem func(option, *value.Value)) func(option, *value.Value) {
	return func(o option, v *value.Value) {
		if !v.MayBe(schema.List) || program.Referent(o.resource.Stack, v) != nil {
			o.fail(v, "a list of resources")
		}
		for _, item := range v.Items {
			checkItem(o, item)
		}
	}
}

func (o option) checkResource(v *value.Value) {
	if !v.MayBe(schema.Any) || v.Kind == value.Null {
		o.fail(v, `a resource, written as "${name}"`)
	}
}

func (o option) checkProvider(v *value.Value) {
	r := program.Referent(o.resource.Stack, v)
	if r != nil && r.Type() != nil && !packages.IsProvider(r.Type().Name) {
		o.fail(v, "a resource of type "+packages.ProviderPrefix+"PACKAGE")
	} else {
		o.checkResource(v)
	}
}

func (o option) checkProtect(v *value.Value) {
	switch {
	case v.IsTerm(value.Attribute) || v.IsTerm(value.ID) || v.HasHop(value.ReadAttribute):
		d := model.Errorf(model.RuleStructure, o.at, "protect cannot depend on another resource")
		o.resource.Report(model.Fault{Diagnostic: d})
	case !v.MayBe(schema.Boolean):
		o.fail(v, "true or false")
	}
}

func (o option) checkAliases(v *value.Value) {
	if !v.MayBe(schema.List) {
		o.fail(v, "a list")
		return
	}
	if program.DefinitionOf(o.resource.Definition).Options[o.name].IsCall() {
		d := model.Errorf(model.RuleStructure, o.at.FirstLine(),
			"Pulumi ignores aliases unless the list is written out here")
		o.resource.Report(model.Fault{Diagnostic: d.As(model.Warning)})
	}
	for _, item := range v.Parts() {
		urns := []*value.Value{item}
		if item.Kind == value.Map {
			urns = []*value.Value{item.Get("urn"), item.Get("parent")}
		}
		for _, urn := range urns {
			if urn == nil || urn.Opaque() {
				continue
			}
			if _, ok := program.ParseURN(urn.Str); !ok {
				o.fail(urn, `a whole URN here, or a former name as "name: ..."`)
			}
		}
	}
}

// checkPath reports a path that leads to no property, which Pulumi accepts in silence.
func checkPath(r *eval.Resource, option string, written model.WrittenPath) {
	t := r.Type()
	p := t.Properties
	for i, step := range written.Path {
		_, err := strconv.Atoi(step)
		isItem := err == nil || step == "*"
		switch {
		case p == nil || p.Fields != nil && isItem || p.Kind == schema.List && !isItem && len(p.Also) > 0:
			return
		case p.Kind == schema.List && !isItem:
			d := model.Errorf(model.RuleUnknownProperty, written.Span,
				"%s has no effect here: %s is a list, so write %[2]s[*]",
				option, model.PropertyPath(written.Path[:i]))
			r.Report(model.Fault{Diagnostic: d.As(model.Warning)})
			return
		case p.Fields == nil:
			p = p.Element
		case p.Fields[step] != nil:
			p = p.Fields[step]
		default:
			d := model.Errorf(model.RuleUnknownProperty, model.Within(written.Span, step),
				"%s has no effect here: %s has no property %s",
				option, r.TypeName.Str, model.Quote(model.PropertyPath(written.Path[:i+1])))
			d = d.As(model.Warning).Suggest(step, maps.Keys(p.Fields))
			// The provider may apply it to an output.
			stands := i > 0 || t.Attributes[step] == nil
			if stands && packages.SourceOf(t) == packages.Derived {
				d, stands = program.Doubt(t, d)
			}
			if stands {
				r.Report(model.Fault{Diagnostic: d})
			}
			return
		}
	}
}

// CheckStack implements eval.StackChecker.
func (semantics) CheckStack(s *eval.Stack) {
	checkIdentities(s)
	program.CheckConfigKeys(s)
}

// checkIdentities reports the identities that two resources claim.
func checkIdentities(s *eval.Stack) {
	holders := make(map[program.URN]*eval.Resource, len(s.Resources.All))
	claimants := map[program.URN]*eval.Resource{}
	for _, r := range s.Resources.All {
		if r.Type() == nil {
			continue
		}
		urn := program.URNOf(r)
		if other := holders[urn]; other != nil {
			d := model.Errorf(model.RuleNameClash, program.DefinitionOf(r.Definition).Name.Span,
				"%s has the same type and name as %s, and so the same URN", model.Quote(r.Name), model.Quote(other.Name))
			r.Report(model.Fault{Diagnostic: d.Note(other.Span, "%s is declared here", model.Quote(other.Name))})
		}
		holders[urn] = r
		aliases, _ := program.Aliases(r)
		for _, alias := range aliases {
			if alias.Written == nil {
				continue
			}
			if other := claimants[alias.URN]; other != nil && other != r && existed(s, alias.URN) {
				d := model.Errorf(model.RuleNameClash, alias.Written.Span.FirstLine(),
					"%s has this alias too, and only one resource can take over the old one", model.Quote(other.Name))
				r.Report(model.Fault{Diagnostic: d.Note(other.Span, "%s is declared here", model.Quote(other.Name))})
			}
			claimants[alias.URN] = r
		}
	}
}

// existed reports whether the old version of a stack has a resource.
func existed(s *eval.Stack, urn program.URN) bool {
	return s.Previous != nil && s.Previous() != nil &&
		slices.ContainsFunc(s.Previous().Resources.All, func(r *eval.Resource) bool { return program.URNOf(r) == urn })
}
