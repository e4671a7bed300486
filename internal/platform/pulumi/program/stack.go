package program

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/stack/load"
	"stack-lint/internal/stack/read"
	"stack-lint/internal/syntax"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// Environment implements load.Reader: it reads a stack's file, which is a deployment of the project that it belongs to.
// That of a project in another language describes nothing.
func (Reader) Environment(path string, files load.Files) (*model.EnvironmentFile, error) {
	doc, err := files.Parse(path, Parse)
	if err != nil {
		return nil, err
	}
	project := findProject(path, files)
	if project != nil && !IsProject(project.File) {
		return &model.EnvironmentFile{Doc: doc}, nil
	}
	file := readStack(doc)
	if project == nil {
		return file, nil
	}
	deployment := &model.Deployment{At: doc.File.Line(1), Templates: []string{project.File.Path}, Lenient: true}
	deployment.StackName = value.NewString(StackName(path)).At(deployment.At)
	own := &Project{}
	if name := project.Root.Get("name"); name != nil {
		own.Name = value.NewString(name.Text)
	}
	for _, field := range configIn(doc) {
		field.Name = own.ownKey(field.Name)
		if !strings.Contains(field.Name, ":") {
			deployment.Parameters = append(deployment.Parameters, field)
		}
	}
	if imports := doc.Root.Pair("environment"); imports != nil {
		const why = "the values of the Pulumi ESC environments that this stack imports are not among the files"
		deployment.Unread = []model.Unexamined{model.UnexaminedAt(imports.Key, "", why)}
	}
	file.Parameters = deployment.Parameters
	file.Deployments = []*model.Deployment{deployment}
	return file, nil
}

// readStack checks what can be told of a stack's file without its project.
func readStack(doc *syntax.Document) *model.EnvironmentFile {
	r := &reader{module: &model.Module{}}
	file := &model.EnvironmentFile{Doc: doc}
	file.Broken = !doc.Root.Is(syntax.Null) && !r.isReadable(doc)
	keys := r.keys(doc.Root, StackKeys, "a stack's file")
	config := keys.pair("config")
	if config != nil && config.Value.Kind != syntax.Map && config.Value.Kind != syntax.Null {
		r.report(read.WrongKind(model.RuleEnvironment, config, syntax.Map))
		file.Broken = true
	}
	file.Findings = r.module.Findings
	return file
}

// Tables implements stack.TableReader. It has no dialects, since a read.Grammar cannot read a program.
func (Reader) Tables() *read.Grammar { return stackGrammar }

var stackGrammar = &read.Grammar{
	Title: "Pulumi", Mode: syntax.YAML12, EnvironmentSections: StackKeys, ReadEnvironment: readStack,
}

// findProject returns the project of a stack's file: the one beside it, or one whose stackConfigDir leads there.
func findProject(path string, files load.Files) *syntax.Document {
	const deepestConfigFolder = 3
	folder := filepath.Dir(path)
	for depth := range deepestConfigFolder {
		for _, extension := range Extensions {
			doc, err := files.Parse(filepath.Join(folder, "Pulumi"+extension), Parse)
			if err != nil {
				continue
			}
			named := cmp.Or(doc.Root.Get("stackConfigDir"), doc.Root.Get("config"), &syntax.Node{})
			if depth == 0 || filepath.Join(folder, filepath.FromSlash(named.Text)) == filepath.Dir(path) {
				return doc
			}
			return nil
		}
		folder = filepath.Dir(folder)
	}
	return nil
}

// configIn returns the values in a stack's file, under their keys as they are written.
func configIn(doc *syntax.Document) []value.Field {
	if config := (entries{pairs: pairsOf(doc.Root)}).node("config"); config != nil {
		return stackValue(config, false).Fields
	}
	return nil
}

// secureCall names the term of an encrypted value. Encryption is random, so equal text is an equal value, and other
// text may be either.
const secureCall = "decrypt"

// stackValue is what a node of a stack's file stands for.
func stackValue(n *syntax.Node, mayBeSecure bool) *value.Value {
	switch encrypted := n.Get("secure"); {
	case mayBeSecure && encrypted != nil && len(n.Pairs) == 1:
		text := value.FromNode(encrypted).Hidden()
		v := value.NewCall(schema.Any, secureCall, text).At(encrypted.Span)
		v.Made = text
		v.Secret = true
		return v
	case n.Kind == syntax.List:
		items := make([]*value.Value, len(n.Items))
		for i, item := range n.Items {
			items[i] = stackValue(item, true)
		}
		return value.NewList(items...).At(n.Span)
	case n.Kind == syntax.Map:
		fields := make([]value.Field, len(n.Pairs))
		for i, pair := range n.Pairs {
			fields[i] = value.Field{Name: pair.Name, Key: pair.Key, Value: stackValue(pair.Value, true)}
		}
		return value.NewMap(fields...).At(n.Span)
	}
	return value.FromNode(n)
}

// A Stack is the configuration of one deployment: its file, laid over the project. It implements model.Environment.
// It also keeps what has been worked out of the deployment's resources, so it serves one evaluation.
type Stack struct {
	// Name is Unknown if no file names the stack.
	Name *value.Value
	// config has the values by key: those of the project's own namespace without it, and the others with theirs.
	config     value.MapBuilder
	parameters []value.Field
	// hasFile is set if there is a stack's file, isPartial if that does not tell all the values, and isBroken if that
	// is for a fault.
	hasFile, isPartial, isBroken bool
	// secrets are the places of all that must not be shown.
	secrets []source.Span

	types map[string]resolvedType
	urns  map[*eval.Resource]URN
}

// StackOf returns the configuration of a stack that is being evaluated.
func StackOf(s *eval.Stack) *Stack { return s.Environment.(*Stack) }

// Merge lays stacks' files, later ones winning, over a project. It reports the values that the project needs and lacks.
func Merge(files []*model.EnvironmentFile, m *model.Module, report func(model.Diagnostic)) *Stack {
	project := ProjectOf(m)
	s := &Stack{
		Name:    deploymentValue("the stack's name"),
		secrets: slices.Clip(project.secrets),
		types:   map[string]resolvedType{},
		urns:    map[*eval.Resource]URN{},
	}
	for _, setting := range project.Settings {
		s.config.Set(setting)
	}
	for _, file := range files {
		s.add(file, project)
	}
	for _, p := range m.Parameters.All {
		given := s.config.Get(configOf(p).key)
		if given != nil {
			s.parameters = append(s.parameters, value.Field{Name: p.Name, Key: given.Span, Value: given})
		}
		switch {
		case p.Type == nil || !s.hasFile:
		case given.Missing() && p.Default == nil && !s.isPartial:
			d := model.Errorf(model.RuleParameterValue, p.Key, "%s has no default, and %s does not set it",
				model.Quote(p.Name), filepath.Base(files[len(files)-1].Doc.File.Path))
			d.NeedsEnvironment = true
			d.Names = []string{p.Name}
			report(d)
		case !given.Missing() && p.Hidden && !configOf(p).inProgram && given.Known():
			report(model.Errorf(model.RuleParameterValue, given.Span.FirstLine(),
				`%s is secret, so it must be encrypted; set it with "pulumi config set --secret"`, model.Quote(p.Name)))
		}
	}
	return s
}

func (s *Stack) add(file *model.EnvironmentFile, project *Project) {
	s.hasFile = true
	s.isBroken = s.isBroken || file.Broken
	s.isPartial = s.isPartial || file.Broken || file.Doc.Root.Get("environment") != nil
	if name := StackName(file.Doc.File.Path); name != "" {
		s.Name = value.NewString(name)
	}
	for _, field := range configIn(file.Doc) {
		field.Name = project.ownKey(field.Name)
		if isSecretKey(field.Name) && field.Value.Kind != value.Bool {
			field.Value = field.Value.Hidden()
		}
		s.config.Set(field)
		s.keepSecrets(field.Value)
	}
	for _, key := range []string{"encryptedkey", "encryptionsalt"} {
		if n := file.Doc.Root.Get(key); n != nil {
			s.secrets = append(s.secrets, n.Span)
		}
	}
}

func (s *Stack) keepSecrets(v *value.Value) {
	if v.Secret && v.Kind != value.List && v.Kind != value.Map {
		s.secrets = append(s.secrets, v.Span)
	}
	for _, item := range v.Parts() {
		s.keepSecrets(item)
	}
	for _, field := range v.Entries() {
		s.keepSecrets(field.Value)
	}
}

// Secrets lists the places, in the project and in the stack's file, whose text no output may show.
func (s *Stack) Secrets() []source.Span { return s.secrets }

// Settings returns the settings of a package's default provider.
func (s *Stack) Settings(pkg string) *value.Value {
	if s.isBroken {
		return value.Of(value.Failed)
	}
	var fields []value.Field
	for _, field := range s.config.Map().Fields {
		if namespace, name, ok := strings.Cut(field.Name, ":"); ok && namespace == pkg {
			field.Name = name
			fields = append(fields, field)
		}
	}
	return value.NewMap(fields...)
}

// undeclared returns the value of a key that the project does not declare, or nil if there is surely none.
func (s *Stack) undeclared(key string) *value.Value {
	if v := s.config.Get(key); v != nil {
		return untyped(v)
	}
	// A provider's setting is seldom in a file that is committed, and cannot be declared.
	if s.isPartial || !s.hasFile && strings.Contains(key, ":") {
		return value.NewUnknown(schema.Any, value.Term{Op: value.Parameter, Name: key})
	}
	return nil
}

// deploymentValue is a text that only a deployment knows. Its name has a space, so that it is no config key's.
func deploymentValue(name string) *value.Value {
	return value.NewUnknown(schema.String, value.Term{Op: value.Parameter, Name: name})
}

// projectName is the project's name, or Unknown.
func projectName(m *model.Module) *value.Value {
	return cmp.Or(ProjectOf(m).Name, deploymentValue("the project's name"))
}

// Parameters implements model.Environment.
func (s *Stack) Parameters() []value.Field { return s.parameters }

// Default implements model.Environment.
func (*Stack) Default(string) *value.Value { return nil }

// Resolve implements model.Environment. Nothing asks it, as the semantics resolve types themselves.
func (*Stack) Resolve(name *value.Value, _, _ string) model.Resolution {
	return model.Resolution{Target: name}
}

// Aliases implements model.Environment.
func (*Stack) Aliases() []model.Alias { return nil }

// Nested implements model.Environment.
func (s *Stack) Nested(string, model.Resolution) model.Environment { return s }
