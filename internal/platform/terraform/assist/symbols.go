package assist

import (
	"cmp"
	"strings"

	"stack-lint/internal/authoring"
	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/authoring/markdown"
	"stack-lint/internal/source"
	"stack-lint/internal/syntax/hcl"
)

// symbolForms gives the start of the name and the kind of each type of block that declares something.
var symbolForms = map[string]struct {
	prefix string
	kind   answer.Kind
}{
	"resource": {"", answer.Resource}, "data": {"data.", answer.Resource}, "ephemeral": {"ephemeral.", answer.Resource},
	"module": {"module.", answer.Mapping}, "provider": {"provider.", answer.Type}, "check": {"check.", answer.Condition},
	"variable": {"var.", answer.Parameter}, "output": {"output.", answer.Attribute}, "action": {"action.", answer.Function},
}

// Symbols returns a file's blocks by their addresses, or the variables that it sets.
func (a *assistant) Symbols(path string) (symbols []answer.Symbol) {
	doc := a.open(path)
	if doc == nil {
		return nil
	}
	if a.IsEnvironment(path) {
		for _, pair := range hcl.Arguments(doc.Root) {
			symbols = append(symbols, symbolAt(pair.Name, answer.Parameter, pair.Key, pair.Value.Span))
		}
		return symbols
	}
	for _, block := range hcl.Blocks(doc.Root) {
		form, declares := symbolForms[block.Type]
		if !declares || len(block.Labels) == 0 {
			section := symbolAt(block.Type, answer.Keyword, block.TypeSpan, block.Body.Span)
			for _, pair := range hcl.Arguments(block.Body) {
				if block.Type == "locals" {
					local := symbolAt("local."+pair.Name, answer.Parameter, pair.Key, pair.Value.Span)
					section.Children = append(section.Children, local)
				}
			}
			symbols = append(symbols, section)
			continue
		}
		var labels []string
		for _, label := range block.Labels {
			labels = append(labels, label.Text)
		}
		if alias := block.Body.Get("alias"); block.Type == "provider" && isText(alias) {
			labels = append(labels, alias.Text)
		}
		name := block.Labels[len(block.Labels)-1]
		found := symbolAt(form.prefix+strings.Join(labels, "."), form.kind, name.Span, block.Body.Span)
		if !isJSON(path) {
			found.Extent.Start = authoring.Locate(block.TypeSpan).Start
		}
		symbols = append(symbols, found)
	}
	return symbols
}

func symbolAt(name string, kind answer.Kind, key, content source.Span) answer.Symbol {
	extent := key
	extent.End = max(key.End, content.End)
	// An editor refuses the whole outline for one blank name.
	name = cmp.Or(markdown.OneLine(name), `""`)
	return answer.Symbol{Name: name, Kind: kind, Location: authoring.Locate(unquoted(key)), Extent: authoring.Locate(extent)}
}
