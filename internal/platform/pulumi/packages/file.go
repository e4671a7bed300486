package packages

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"sync"

	"stack-lint/internal/jsonscan"
	"stack-lint/schema"
)

// A File is the output of "pulumi package get-schema", as a schema.Provider of the names that the package comment lists.
// Opening it only finds where each entry lies; one is decoded when it is first asked for. It is safe for concurrent use.
type File struct {
	schema.Catalog
	name                         string
	resources, functions, shapes section
	// provider and language are the texts of those members.
	provider, language string
	// hasMarks is worked out once: whether the package says of any input that it replaces.
	hasMarks func() bool

	mutex     sync.Mutex
	types     map[string]*schema.Type
	converter converter
}

// A section maps each token to the text of its entry.
type section map[string]string

// Open reads a package's schema. The file is nil if the text is something else. If it is a schema that cannot be read,
// faultAt is the offset of the fault, and otherwise -1.
func Open(text string) (file *File, faultAt int) {
	f := &File{resources: section{}, functions: section{}, shapes: section{}, types: map[string]*schema.Type{}}
	sections := map[string]section{"resources": f.resources, "functions": f.functions, "types": f.shapes}
	isPackage := false
	isOurs := false
	s := jsonscan.New(text)
	s.Members(func(key string) {
		entries := sections[key]
		isPackage = isPackage || entries != nil || key == "provider" || key == "meta" || key == "language"
		isOurs = isOurs || key == "typeName"
		switch {
		case key == "name" && s.Peek() == '"':
			f.name = s.DecodeString()
		case key == "provider":
			f.provider = s.Value()
		case key == "language":
			f.language = s.Value()
		case entries != nil && s.Peek() == '{':
			s.Members(func(token string) { entries[token] = s.Value() })
		default:
			s.Value()
		}
	})
	if f.name == "" || !isPackage || isOurs {
		return nil, -1
	}
	f.hasMarks = sync.OnceValue(func() bool { return strings.Contains(text, `"willReplaceOnChanges"`) })
	f.converter = newConverter(f.shapes)
	if !s.Finished() {
		return f, s.Offset()
	}
	return f, -1
}

// Types lists the resource types and the provider, sorted.
func (f *File) Types() []string {
	names := append(slices.Collect(maps.Keys(f.resources)), ProviderPrefix+f.name)
	slices.Sort(names)
	return names
}

// Schema implements schema.Provider.
func (f *File) Schema(name string) *schema.Type {
	token := name[strings.LastIndexByte(name, ' ')+1:]
	if PackageOf(token) != f.name {
		return nil
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if t := f.types[name]; t != nil {
		return t
	}
	t := f.decode(strings.TrimSuffix(name, token), token)
	if t != nil {
		f.types[name] = t
	}
	return t
}

// find returns the token that the engine takes a written one for, and its entry.
func (s section) find(written string) (token, entry string) {
	for _, spelling := range spellings(written) {
		if entry, ok := s[spelling]; ok {
			return spelling, entry
		}
	}
	for _, spelling := range spellings(written) {
		for candidate, text := range s {
			if strings.EqualFold(candidate, spelling) && (token == "" || candidate < token) {
				token = candidate
				entry = text
			}
		}
	}
	return token, entry
}

func (f *File) decode(prefix, written string) *schema.Type {
	if prefix == functionListPrefix {
		return &schema.Type{Name: written, Succeeds: slices.Sorted(maps.Keys(f.functions))}
	}
	entries := f.resources
	if strings.HasSuffix(prefix, functionPrefix) {
		entries = f.functions
	}
	token, text := entries.find(written)
	if written == ProviderPrefix+f.name {
		token = written
		text = f.provider
	}
	if token == "" {
		return nil
	}
	var e entry
	if text != "" && json.Unmarshal([]byte(text), &e) != nil {
		return unknownType(token)
	}
	switch prefix {
	case "":
		return f.resourceType(token, &e)
	case outputsPrefix:
		return &schema.Type{Name: token, Properties: f.converter.object(e.Properties, nil)}
	case functionPrefix:
		return &schema.Type{Name: token, Description: summary(e.Description), Properties: f.converter.arguments(&e)}
	case outputsPrefix + functionPrefix:
		return &schema.Type{Name: token, Properties: f.converter.result(&e)}
	}
	return nil
}

func (f *File) resourceType(token string, e *entry) *schema.Type {
	t := &schema.Type{
		Name:           token,
		Description:    summary(e.Description),
		Support:        support(e.DeprecationMessage),
		Implementation: anyResource,
		Properties:     f.converter.object(e.InputProperties, e.RequiredInputs),
		Attributes:     map[string]*schema.Attribute{"urn": {Kind: schema.String}},
	}
	for name, output := range f.converter.object(e.Properties, nil).Fields {
		t.Attributes[name] = &schema.Attribute{Kind: output.Kind, Description: output.Description}
		if t.Properties.Fields[name] != nil && !e.IsComponent {
			t.Attributes[name].Echo = name
		}
	}
	if !e.IsComponent {
		t.Attributes["id"] = &schema.Attribute{Kind: schema.String}
	}
	for _, alias := range e.Aliases {
		t.Succeeds = append(t.Succeeds, alias.Type)
	}

	t.Updates = f.converter.marks(e.InputProperties)
	for name, output := range e.Properties {
		if output.ReplaceOnChanges && t.Properties.Fields[name] != nil {
			t.Updates = append(t.Updates, schema.UpdateRule{Path: []string{name}, Effect: schema.Replace})
		}
	}
	switch {
	case IsProvider(token):
		t.Stake.Weight = schema.Stateless
		if len(t.Updates) == 0 {
			t.Updates = providerUpdates(f.name)
		}
	case e.IsComponent || !f.hasMarks():
		// The lack of a mark only proves something in a package that has marks.
		t.Updates = append(t.Updates, anythingMayReplace)
	}
	if origin := originOf(token); origin != nil {
		t.Stake = origin.source.Stake
	}
	if strings.Contains(f.language, "tfbridge") {
		markComputed(t.Properties, e)
	}
	return t
}

// markComputed marks the inputs for which a bridged provider may choose a value. Its schema has none of the provider's
// defaults, so that holds for every optional input that states none.
func markComputed(inputs *schema.Property, e *entry) {
	for name, input := range inputs.Fields {
		isAlwaysSet := slices.Contains(e.Required, name) || input.Kind != schema.List && input.Kind != schema.Map
		input.Computed = isAlwaysSet && input.Default == nil && !slices.Contains(inputs.Required, name)
	}
}
