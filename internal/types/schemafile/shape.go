package schemafile

import (
	"cmp"
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"stack-lint/internal/jsonpointer"
	"stack-lint/internal/jsonshape"
	"stack-lint/internal/spell"
	"stack-lint/internal/syntax"
	"stack-lint/schema"
)

//go:embed meta.json
var metaText string

// metaSchema is the schema of schema files.
var metaSchema = sync.OnceValue(func() *jsonshape.Schema { return jsonshape.MustParse(metaText) })

// checkShape reports every keyword whose value has the wrong form, under the name of the nearest key above it.
func (b *bundle) checkShape(data map[string]any) {
	for _, fault := range metaSchema().Check(data) {
		subject := "the file"
		for _, step := range slices.Backward(fault.Path) {
			subject = fmt.Sprintf("%q", step)
			if strings.Trim(step, "0123456789") != "" {
				break
			}
		}
		b.report(b.locate(fault.Path), "%s: %s", subject, fault.Message())
	}
}

// updateLists are the lists of pointers that say what an edit does.
var updateLists = []string{
	"createOnlyProperties", "conditionalCreateOnlyProperties", "x-rebuild-properties", "x-immutable-properties",
}

// checkPointers warns of an update rule for a property that the type lacks, since the slip hides a
// replacement. The rest of the file is sound, so it is still used.
func (b *bundle) checkPointers(t *schema.Type) {
	for _, list := range updateLists {
		for _, item := range cmp.Or(b.root.Get(list), &syntax.Node{}).Items {
			name := jsonpointer.Split(item.Text)[1] // it was decoded, so it starts with "/properties/"
			if t.Properties.Fields == nil || t.Properties.Fields[name] != nil || name == "*" {
				continue
			}
			message := fmt.Sprintf("the type has no property %q, so this pointer does nothing", name)
			nearest := spell.Nearest(name, maps.Keys(t.Properties.Fields))
			b.problems = append(b.problems, Problem{
				Span: item.Span, Message: message, Doubtful: true, Name: name, Suggestion: nearest,
			})
		}
	}
}
