package program

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/stack/load"
	"stack-lint/internal/stack/read"
	"stack-lint/internal/syntax"
	"stack-lint/internal/value"
)

// A Project is the Details of a Module.
type Project struct {
	// Name is nil if the project has none.
	Name *value.Value
	// Root is the folder of Pulumi.yaml, and Folder that of the program, at which the names of files start.
	Root, Folder string
	// Settings are the config keys of other namespaces, such as "aws:region".
	Settings []value.Field
	// DefaultProviders maps a package to the name of the resource that has "defaultProvider".
	DefaultProviders map[string]string
	// DeletesFirst is set if any resource has deleteBeforeReplace.
	DeletesFirst bool
	// ComputedAliases names the resources whose aliases are not all written out.
	ComputedAliases []string
	// Foreign is set if the program is not written in YAML: it is where the project names a compiler or another runtime.
	Foreign source.Span
	// secrets are the places of the values that are declared secret.
	secrets []source.Span
}

// ProjectOf returns the details of a module. One that could not be read has empty ones.
func ProjectOf(m *model.Module) *Project {
	if project, ok := m.Details.(*Project); ok {
		return project
	}
	return &Project{}
}

// Reader implements load.Reader. Its unit is the project's file.
type Reader struct{}

// Unit implements load.Reader.
func (Reader) Unit(path string) string { return path }

// Declares implements load.Reader.
func (Reader) Declares(f *source.File) bool { return IsProject(syntax.Decode(f)) }

// Module implements load.Reader.
func (Reader) Module(unit string, files load.Files) (*model.Module, error) {
	doc, err := files.Parse(unit, Parse)
	if err != nil {
		return nil, err
	}
	r := &reader{
		module:  &model.Module{Doc: doc, Docs: []*syntax.Document{doc}},
		project: &Project{Root: filepath.Dir(unit), Folder: filepath.Dir(unit), DefaultProviders: map[string]string{}},
	}
	r.module.Details = r.project
	if StackName(unit) != "" && doc.Root.Get("runtime") == nil {
		r.errorf(model.RuleStructure, doc.File.Line(1),
			"this is a stack's file; name the project's Pulumi.yaml, and pass this file with -e")
	} else if r.isReadable(doc) {
		r.readProject(doc.Root, files)
		r.resolveReferences()
	}
	return r.module, nil
}

// A reader fills in one module.
type reader struct {
	module  *model.Module
	project *Project
}

func (r *reader) report(d model.Diagnostic) { r.module.Findings = append(r.module.Findings, d) }

func (r *reader) errorf(rule string, at source.Span, format string, args ...any) {
	r.report(model.Errorf(rule, at, format, args...))
}

// isReadable reports the faults of a document's text, and whether it is a map.
func (r *reader) isReadable(doc *syntax.Document) bool {
	r.module.Findings = append(r.module.Findings, problems(doc)...)
	if doc.Root != nil && doc.Root.Kind != syntax.Map {
		r.errorf(model.RuleStructure, doc.File.Line(1), "the file must be a map, not %s", read.Noun(doc.Root.Kind))
	}
	return doc.Root.Is(syntax.Map)
}

func (r *reader) readProject(root *syntax.Node, files load.Files) {
	m := r.module
	m.Language = Language()
	top := r.keys(root, sections, "the project")
	if name := top.node("name"); name != nil && name.Text != "" {
		r.project.Name = value.NewString(name.Text).At(name.Span)
	} else {
		r.errorf(model.RuleStructure, m.Doc.File.Line(1), `the project needs a "name"`)
	}
	if description := top.node("description"); description != nil {
		m.Description = description.Text
	}
	r.readRuntime(top.pair("runtime"))
	if main := top.node("main"); main.Is(syntax.String) {
		r.project.Folder = filepath.Join(r.project.Root, filepath.FromSlash(main.Text))
	}
	r.readConfig(top.pair("config"), false)

	if r.project.Foreign.Valid() {
		m.Incomplete = true
		return
	}
	switch doc := r.findProgram(files, top); {
	case doc == m.Doc:
		r.readProgram(doc, top)
	case doc != nil && r.isReadable(doc):
		m.Docs = append(m.Docs, doc)
		r.reportHidden(top, doc)
		own := r.keys(doc.Root, sections, "the program")
		r.readConfig(own.pair("config"), true)
		r.readProgram(doc, own)
	case doc != nil:
		m.Docs = append(m.Docs, doc)
		m.Incomplete = true
	default:
		m.Incomplete = true
	}
}

func (r *reader) readRuntime(runtime *syntax.Pair) {
	r.module.Version = r.module.Doc.File.Line(1)
	if runtime == nil {
		r.errorf(model.RuleVersion, r.module.Version, `the project needs "runtime: yaml"`)
		return
	}
	r.module.Version = runtime.Key
	name := cmp.Or(runtime.Value.Get("name"), runtime.Value)
	switch compiler := runtime.Value.Get("options").Pair("compiler"); {
	case compiler != nil:
		r.project.Foreign = compiler.Key
	case name.Text == "yaml":
	case strings.EqualFold(name.Text, "yaml") || strings.EqualFold(name.Text, "yml"):
		d := model.Errorf(model.RuleVersion, name.Span, `the runtime is spelt "yaml"`)
		r.report(d.Replacing(name.Text, "yaml", true))
	default:
		r.project.Foreign = runtime.Key
	}
}

// programNames are the files that may hold the program, in the order in which Pulumi tries them.
var programNames = []string{"Main.json", "Main.yaml", "Pulumi.yaml"}

// findProgram returns nil, with a finding, if the program cannot be read.
func (r *reader) findProgram(files load.Files, top entries) *syntax.Document {
	at := r.module.Version
	if main := top.node("main"); main != nil {
		at = main.Span
		if slices.Contains(programNames, filepath.Base(r.project.Folder)) {
			r.project.Folder = filepath.Dir(r.project.Folder)
		}
	}
	for _, name := range programNames {
		if name == "Pulumi.yaml" && r.project.Folder == r.project.Root {
			return r.module.Doc
		}
		doc, err := files.Parse(filepath.Join(r.project.Folder, name), Parse)
		switch {
		case err == nil:
			return doc
		case !errors.Is(err, fs.ErrNotExist):
			r.report(load.Unreadable(name, at, err))
			return nil
		}
	}
	r.errorf(model.RuleMissingFile, at, "the folder that main names has no %s", model.Join(programNames, "or"))
	return nil
}

// reportHidden warns of a program in the project's file that another file takes the place of.
func (r *reader) reportHidden(top entries, program *syntax.Document) {
	for _, name := range []string{"resources", "variables", "outputs", "configuration"} {
		if pair := top.pair(name); pair != nil {
			d := model.Errorf(model.RuleStructure, pair.Key, "%s is ignored here, because the program is %s",
				model.Quote(name), filepath.Base(program.File.Path))
			r.report(d.As(model.Warning))
		}
	}
}

func (r *reader) readProgram(doc *syntax.Document, top entries) {
	m := r.module
	if strings.Contains(doc.File.Text, "&") {
		aliases(doc.Root, r.report)
	}
	m.Incomplete = m.Incomplete || top.isFaulty("resources") || top.isFaulty("variables") || top.isFaulty("configuration")
	r.readConfig(top.pair("configuration"), true)
	resources := pairsOf(top.node("resources"))
	m.Resources.Reserve(len(resources))
	m.References = slices.Grow(m.References, 3*len(resources))
	for i := range resources {
		r.claimName(&resources[i], "resource")
		m.Resources.Add(resources[i].Name, r.readResource(&resources[i]))
	}
	for _, pair := range pairsOf(top.node("variables")) {
		r.claimName(&pair, "variable")
		m.Locals.Add(pair.Name, &model.Local{Declaration: declaration(&pair), Value: r.expression(pair.Value)})
	}
	for _, pair := range pairsOf(top.node("outputs")) {
		m.Outputs.Add(pair.Name, &model.Output{Declaration: declaration(&pair), Value: r.expression(pair.Value)})
	}
}

func pairsOf(n *syntax.Node) []syntax.Pair {
	if n == nil {
		return nil
	}
	return n.Pairs
}

func declaration(pair *syntax.Pair) model.Declaration {
	return model.Declaration{Name: pair.Name, Key: pair.Key, Node: pair.Value}
}

// claimName reports a name that is taken. Config keys, resources and variables share one namespace.
func (r *reader) claimName(pair *syntax.Pair, noun string) {
	taken := func(by string, at source.Span) model.Diagnostic {
		d := model.Errorf(model.RuleStructure, pair.Key,
			"the %s %s has the name of a %s", noun, model.Quote(pair.Name), by)
		return d.Note(at, "the %s is declared here", by)
	}
	if pair.Name == builtInName {
		r.errorf(model.RuleStructure, pair.Key, "the name %s is reserved", model.Quote(builtInName))
	} else if other := r.module.Resources.Get(pair.Name); other != nil {
		r.report(taken("resource", other.Key))
	} else if other := r.module.Parameters.Get(pair.Name); other != nil && configOf(other).inProgram {
		r.report(taken("config key", other.Key))
	} else if other != nil {
		r.report(taken("config key", other.Key).As(model.Warning))
	}
}

// resolveReferences gives each name its kind, now that all are declared.
func (r *reader) resolveReferences() {
	m := r.module
	for i := range m.References {
		switch ref := &m.References[i]; {
		case ref.Kind == model.AttributeName && m.Resources.Get(ref.Resource) == nil:
			ref.Kind = model.NoName
		case ref.Kind != model.ParameterOrResourceName:
		case m.Resources.Get(ref.Name) != nil:
			ref.Kind = model.ResourceName
		case m.Locals.Get(ref.Name) != nil:
			ref.Kind = model.LocalName
		default:
			ref.Kind = model.ParameterName
			ref.Name = r.project.ownKey(ref.Name)
			ref.Span = model.Within(ref.Span, ref.Name)
		}
	}
	m.References = slices.DeleteFunc(m.References, func(ref model.Reference) bool { return ref.Kind == model.NoName })
}

// ownKey takes the project's namespace off a config key. A key of another namespace keeps its colon.
func (p *Project) ownKey(key string) string {
	namespace, rest, ok := strings.Cut(key, ":")
	if !ok {
		return key
	}
	// "namespace:config:key" is an older spelling.
	rest = strings.TrimPrefix(rest, "config:")
	if p.Name != nil && namespace == p.Name.Str {
		return rest
	}
	return namespace + ":" + rest
}
