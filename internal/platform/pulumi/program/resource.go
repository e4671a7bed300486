package program

import (
	"regexp"
	"strings"
	"sync"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/pulumi/packages"
	"stack-lint/internal/source"
	"stack-lint/internal/syntax"
	"stack-lint/internal/value"
)

// A Definition is the Details of a model.Resource: what it says beside its type and properties.
type Definition struct {
	// Name is the name in the URN, placed where it is written.
	Name *value.Value
	// Options holds each option that is written, by its name in OptionKeys.
	Options map[string]*model.Expr
	// ReplaceOn has the paths of replaceOnChanges, as Lifecycle has those of ignoreChanges. A step may be "*".
	ReplaceOn []model.WrittenPath
	// ID is the id of a resource that is only read, and otherwise nil. Its Properties are then the "state".
	ID *model.Expr
}

// DefinitionOf returns the details of a resource's definition.
func DefinitionOf(r *model.Resource) *Definition { return r.Details.(*Definition) }

// StackReference is the type that reads the outputs of another stack.
const StackReference = "pulumi:pulumi:StackReference"

func (r *reader) readResource(pair *syntax.Pair) *model.Resource {
	details := &Definition{Name: value.NewString(pair.Name).At(pair.Key)}
	resource := &model.Resource{Declaration: declaration(pair)}
	resource.Details = details
	if pair.Value.Kind != syntax.Map {
		r.errorf(model.RuleStructure, pair.Key, `the resource %s must be a map with a "type"`, model.Quote(pair.Name))
		resource.Type = value.Of(value.Failed)
		return resource
	}
	keys := r.keys(pair.Value, resourceKeys, "a resource")
	resource.Type = r.readType(pair, keys)
	if name := keys.node("name"); name != nil && r.isLiteral(name, "name") && name.Text != "" {
		details.Name = r.expression(name).Const
	}
	if properties := keys.node("properties"); properties != nil {
		resource.Properties = r.expression(properties)
	} else if keys.isFaulty("properties") {
		resource.Properties = failed(pair.Value)
	}
	if options := keys.node("options"); options != nil {
		r.readOptions(resource, options)
	}
	if get := keys.pair("get"); get != nil {
		r.readGet(resource, get)
	}
	resource.Unmanaged = details.ID != nil || resource.Type.Str == StackReference
	if isDefault := keys.pair("defaultProvider"); isDefault != nil {
		r.readDefaultProvider(resource, isDefault)
	}
	return resource
}

func (r *reader) readType(resource *syntax.Pair, keys entries) *value.Value {
	n := keys.node("type")
	if n == nil {
		if !keys.isFaulty("type") {
			r.errorf(model.RuleStructure, resource.Key, `the resource %s needs a "type"`, model.Quote(resource.Name))
		}
		return value.Of(value.Failed)
	}
	_, isToken := packages.ParseToken(n.Text)
	switch {
	case !r.isLiteral(n, "type"):
	case !strings.Contains(n.Text, ":"):
		r.errorf(model.RuleUnknownType, n.Span,
			"the type %s names no package, so Pulumi silently stops reading the program here and deletes "+
				"the resources that it has not got to; write package:module:Name", model.Quote(n.Text))
	case !isToken:
		r.errorf(model.RuleUnknownType, n.Span, "%s is no type; write package:module:Name", model.Quote(n.Text))
	default:
		r.refer(model.Reference{Kind: model.TypeName, Name: n.Text, Span: model.Within(n.Span, n.Text),
			Resource: resource.Name})
		return value.NewString(n.Text).At(n.Span)
	}
	return value.Of(value.Failed)
}

// isLiteral reports a value that is not a string that is written out.
func (r *reader) isLiteral(n *syntax.Node, what string) bool {
	isComputed := strings.Contains(strings.ReplaceAll(n.Text, "$$", ""), "${")
	if n.Kind != syntax.String || isComputed {
		r.errorf(model.RuleStructure, n.Span, "%s must be a string that is written out", what)
	}
	return n.Kind == syntax.String && !isComputed
}

func (r *reader) readGet(resource *model.Resource, get *syntax.Pair) {
	keys := r.keys(get.Value, GetKeys, `"get"`)
	id := keys.node("id")
	if id == nil {
		return
	}
	if written := resource.Properties; written != nil && (written.IsCall() || len(written.Node.Pairs) > 0) {
		r.errorf(model.RuleStructure, get.Key, `a resource that "get" reads cannot have "properties"`)
	}
	details := DefinitionOf(resource)
	details.ID = r.expression(id)
	resource.Properties = nil
	if state := keys.node("state"); state != nil {
		resource.Properties = r.expression(state)
	}
}

func (r *reader) readDefaultProvider(resource *model.Resource, pair *syntax.Pair) {
	switch {
	case resource.Type.Is(value.Failed):
	case !packages.IsProvider(resource.Type.Str):
		r.errorf(model.RuleStructure, pair.Key, "only a provider can have defaultProvider")
	case pair.Value.Bool:
		r.project.DefaultProviders[packages.PackageOf(resource.Type.Str)] = resource.Name
	}
}

var versionForm = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*v?\d+(\.\d+){0,2}([-+]\S+)?\s*$`) })

func (r *reader) readOptions(resource *model.Resource, n *syntax.Node) {
	details := DefinitionOf(resource)
	details.Options = make(map[string]*model.Expr, len(n.Pairs))
	keys := r.keys(n, OptionKeys, "the options")
	for _, pair := range n.Pairs {
		key := keyNamed(OptionKeys, pair.Name)
		if key == nil || keys.isFaulty(key.Name) {
			continue
		}
		details.Options[key.Name] = r.expression(pair.Value)
		switch key.Name {
		case "ignoreChanges":
			resource.Lifecycle = &model.Lifecycle{Ignore: r.readPaths(pair.Value, key.Name)}
		case "replaceOnChanges":
			details.ReplaceOn = r.readPaths(pair.Value, key.Name)
		case "hideDiffs", "additionalSecretOutputs":
			r.readPaths(pair.Value, key.Name)
		case "deleteBeforeReplace":
			r.project.DeletesFirst = true
		case "customTimeouts":
			r.keys(pair.Value, TimeoutKeys, key.Name)
		case "aliases":
			if isComputed(details.Options[key.Name]) {
				r.project.ComputedAliases = append(r.project.ComputedAliases, resource.Name)
			}
			for _, alias := range pair.Value.Items {
				if !details.Options[key.Name].IsCall() &&
					(len(alias.Pairs) != 1 || !isFunctionName(alias.Pairs[0].Name)) {
					r.keys(alias, AliasKeys, "an alias")
				}
			}
		case "import", "pluginDownloadURL":
			r.isLiteral(pair.Value, key.Name)
		case "version":
			if r.isLiteral(pair.Value, key.Name) && pair.Value.Text != "" && !versionForm().MatchString(pair.Value.Text) {
				r.errorf(model.RuleStructure, pair.Value.Span, "version must be a plug-in's version, such as 1.2.3")
			}
		}
	}
}

func (r *reader) readPaths(list *syntax.Node, option string) (paths []model.WrittenPath) {
	for _, item := range list.Items {
		if !r.isLiteral(item, "each item of "+option) {
			continue
		}
		steps, err := PropertyPath(item)
		if err != nil {
			r.report(model.Errorf(model.RuleStructure, item.Span, "%s: %v", option, err).As(model.Warning))
			continue
		}
		path := model.WrittenPath{Span: item.Span}
		for _, step := range steps {
			path.Path = append(path.Path, step.Name)
		}
		paths = append(paths, path)
	}
	return paths
}

// OptionSpan returns where an option's value is written. It is not valid if the option is not.
func (d *Definition) OptionSpan(name string) source.Span {
	if e := d.Options[name]; e != nil {
		return e.Node.Span
	}
	return source.Span{}
}
