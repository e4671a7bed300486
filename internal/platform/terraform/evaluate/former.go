package evaluate

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/config"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// This file follows a variable that an edit renames. Terraform refuses a call that passes the old name, so the callers
// of a module carry their values over, and lose nothing by it. A file of values with the old name only draws a warning,
// so in a module that is deployed itself the default takes over.

// previousModule returns the old version of a stack's module, or nil.
func previousModule(s *eval.Stack) *model.Module {
	if s.Previous == nil || s.Previous() == nil {
		return nil
	}
	old := s.Previous().Template
	if s.Owner != nil {
		old, _ = s.Previous().Files.Template(config.ModuleOf(s.Template).Dir)
	}
	if old == nil || old.Language == nil {
		return nil
	}
	return old
}

// formerName returns the old name of a root's variable that is given no value, or "".
func formerName(s *eval.Stack, p *model.Parameter, given *value.Value) string {
	isSearched := len(s.Masked)+len(s.Parameters) > 0
	if given != nil || p.Default != nil && (!isSearched || IsDeployed(s.Template)) || len(s.Environment.Parameters()) > 0 {
		return ""
	}
	run := runOf(s)
	if run.formerNames == nil {
		run.formerNames = findRenames(previousModule(s), s.Template)
	}
	return run.formerNames[p.Name]
}

// formerValue is what the old version was given under a name, or nil.
func formerValue(s *eval.Stack, p *model.Parameter, name string) *value.Value {
	old := previousModule(s).Parameters.Get(name)
	details := config.VariableOf(old)
	if text, given := s.Parameters[name]; given {
		return fromCommandLine(details.Type, details.Typed, old.Default, value.NewString(text).At(p.Key))
	}
	if old.Default != nil && !slices.Contains(s.Masked, name) {
		return nil
	}
	return value.NewUnknown(schema.Any, value.Term{Op: value.Parameter, Name: name}).At(p.Key)
}

var variableUse = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\bvar\.([\w-]+)`) })

// findRenames maps each variable that only the new version has to one that only the old has, if it takes that one's
// place in some line. The old version may be nil.
func findRenames(before, after *model.Module) map[string]string {
	renames := map[string]string{}
	isGone := func(p *model.Parameter) bool { return after.Parameters.Get(p.Name) == nil }
	if before == nil || !slices.ContainsFunc(before.Parameters.All, isGone) {
		return renames
	}
	old := map[string][]string{}
	eachLineWithout(before, after, func(line string, names []string) { old[line] = names })
	eachLineWithout(after, before, func(line string, names []string) {
		for i, former := range old[line] {
			if renames[names[i]] == "" {
				renames[names[i]] = former
			}
		}
	})
	return renames
}

// eachLineWithout visits the lines of a module that read variables which another lacks, with those names taken out.
func eachLineWithout(m, other *model.Module, visit func(line string, names []string)) {
	for _, doc := range m.Docs {
		for line := range strings.Lines(doc.File.Text) {
			if !strings.Contains(line, "var.") {
				continue
			}
			var names []string
			line = variableUse().ReplaceAllStringFunc(line, func(use string) string {
				name := strings.TrimPrefix(use, "var.")
				if other.Parameters.Get(name) != nil || m.Parameters.Get(name) == nil {
					return use
				}
				names = append(names, name)
				return "\x00"
			})
			if names != nil {
				visit(strings.Join(strings.Fields(line), ""), names)
			}
		}
	}
}
