package schemafile

import (
	"slices"

	"stack-lint/internal/source"
	"stack-lint/schema"
)

// A Foreign reads a file of the schema folder that is in the format of a platform's own tools, so that users can save
// their output as it is. It is shown the text of every JSON or YAML file before that is parsed, and must be quick to
// pass over one that is not its own.
//
// The types of a file that it claims are laid over the platform's catalogue, and under the project's schema files.
// They are nil if the file is faulty.
type Foreign func(file *source.File) (types schema.Provider, problems []Problem, claimed bool)

// A ForeignFormat is the Foreign of one platform.
type ForeignFormat struct {
	Platform string
	Read     Foreign
}

// foreignTypes is what a Foreign made of a file.
type foreignTypes struct {
	platform string
	types    schema.Provider
}

// claim offers a file to each format, and reports whether one took it.
func (b *bundle) claim(file *source.File, formats []ForeignFormat) bool {
	for _, format := range formats {
		types, problems, claimed := format.Read(file)
		if !claimed {
			continue
		}
		b.problems = problems
		if types != nil {
			b.foreign = &foreignTypes{platform: format.Platform, types: types}
		}
		return true
	}
	return false
}

// layered is a provider that asks top about the types that it has, and the embedded one about the others.
type layered struct {
	schema.Provider
	top schema.Provider
}

func (l *layered) owner(name string) schema.Provider {
	if l.top.Schema(name) != nil {
		return l.top
	}
	return l.Provider
}

func (l *layered) Types() []string {
	names := slices.Concat(l.top.Types(), l.Provider.Types())
	slices.Sort(names)
	return slices.Compact(names)
}

func (l *layered) Schema(name string) *schema.Type { return l.owner(name).Schema(name) }

func (l *layered) ValidateResource(r schema.Resource) []schema.Problem {
	return l.owner(r.Type().Name).ValidateResource(r)
}

func (l *layered) PlanChange(c schema.Change) []schema.Impact {
	return l.owner(c.New.Type().Name).PlanChange(c)
}
