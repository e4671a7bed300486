package assist

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"stack-lint/internal/authoring"
	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/config"
	"stack-lint/internal/platform/terraform/reader"
	"stack-lint/internal/source"
	"stack-lint/internal/syntax"
	"stack-lint/internal/syntax/hcl"
)

var errNotRenamable = errors.New(
	"only a variable, local, output, resource, data source or module call that the project declares can be renamed")

// Renamable returns the name at an offset, if it can be renamed.
func (a *assistant) Renamable(path string, offset int) (name string, at answer.Location, err error) {
	w, _, err := a.renamableAt(path, offset)
	return w.text, authoring.Locate(w.span), err
}

func (a *assistant) renamableAt(path string, offset int) (word, symbol, error) {
	w, found := a.meaningAt(path, offset)
	switch {
	case found == nil || found.symbol.address == "" || strings.HasPrefix(found.symbol.address, providerPrefix):
		return word{}, symbol{}, errNotRenamable
	case a.isDownloaded(found.symbol.dir):
		return word{}, symbol{}, fmt.Errorf("%s belongs to a downloaded module, so it cannot be renamed", model.Quote(w.text))
	}
	return w, found.symbol, nil
}

// Rename returns the edits that rename the name at an offset in its module, in the callers and in the files of values.
// For a resource or a module call they include the moved block that keeps what is deployed.
func (a *assistant) Rename(path string, offset int, to string) (_ []answer.Edit, warning string, err error) {
	_, s, err := a.renamableAt(path, offset)
	if err != nil || to == s.name() {
		return nil, "", err
	}
	home := a.module(s.dir)
	files := a.filesThatMayUse(s)
	uses := a.occurrences(s, files)
	err = cmp.Or(home.checkNewName(s, to), a.checkReadable(files), a.checkUses(uses, to), a.checkUnshared(uses))
	if err != nil {
		return nil, "", err
	}
	var edits []model.Edit
	switch r := home.Resources.Get(s.address); {
	case r != nil && !r.Unmanaged:
		move := &relocation{module: home, resource: r, from: s.address, to: s.prefix() + to}
		if err := move.plan(); err != nil {
			return nil, "", err
		}
		uses = slices.DeleteFunc(uses, move.leaves)
		edits = move.edits
		warning = move.warning
	case s.prefix() == "var.":
		warning = home.variableWarning(s.name())
	case s.prefix() == "output.":
		warning = home.outputWarning()
	}
	for _, use := range uses {
		edits = append(edits, model.Edit{Span: use.span, Text: to})
	}
	slices.SortStableFunc(edits, func(a, b model.Edit) int {
		return cmp.Or(authoring.CompareSpans(a.Span, b.Span), cmp.Compare(a.Span.End, b.Span.End))
	})
	return authoring.LocateEdits(slices.Compact(edits)...), warning, nil
}

// reservedVariables are the names that a module call has for itself.
var reservedVariables = []string{
	"source", "version", "providers", "count", "for_each", "lifecycle", "depends_on", "locals", "_",
}

func (m *module) checkNewName(s symbol, to string) error {
	taken := m.Resources.Get(s.prefix()+to) != nil
	switch s.prefix() {
	case "var.":
		if slices.Contains(reservedVariables, to) {
			return fmt.Errorf("%s is a setting of module calls, so no variable may have that name", model.Quote(to))
		}
		taken = m.Parameters.Get(to) != nil
	case "local.":
		taken = m.Locals.Get(to) != nil
	case "output.":
		taken = m.Outputs.Get(to) != nil
	}
	switch {
	case !hcl.IsName(to):
		return fmt.Errorf("%s cannot be a name: use letters, digits, _ and -, and start with a letter or _", model.Quote(to))
	case taken:
		return fmt.Errorf("%s is already taken", model.Quote(s.prefix()+to))
	}
	return nil
}

// checkReadable refuses files in which a use could be overlooked.
func (a *assistant) checkReadable(paths []string) error {
	for _, path := range paths {
		doc, err := a.Loader.Parse(path, reader.Parse)
		if err != nil {
			return err
		}
		for _, problem := range doc.Problems {
			if problem.Kind != syntax.DuplicateKey {
				return fmt.Errorf("mend the syntax error at %s first, since that file may use the name",
					authoring.LineName(a.path, problem.Span))
			}
		}
	}
	return nil
}

func (a *assistant) checkUses(uses []word, to string) error {
	for _, use := range uses {
		where := authoring.LineName(a.path, use.span)
		switch {
		case use.span.Text() != use.text:
			return fmt.Errorf("the name is not spelt out at %s, so it cannot be renamed", where)
		case len(use.variablesSet()) > 1:
			return fmt.Errorf("%s also sets a variable of another module, so it cannot be renamed in this one alone", where)
		case use.holder.Pair(to) != nil:
			return fmt.Errorf("%s is already taken, beside %s", model.Quote(to), where)
		}
	}
	return nil
}

// checkUnshared refuses to edit a file that a symbolic link makes a part of another module too.
func (a *assistant) checkUnshared(uses []word) error {
	edited := map[string]string{}
	for _, use := range uses {
		edited[source.RealPath(use.span.File.Path)] = use.span.File.Path
	}
	templates, environments := a.Index()
	for _, other := range slices.Concat(templates, environments) {
		if path := edited[source.RealPath(other)]; path != "" && filepath.Dir(path) != filepath.Dir(other) {
			return fmt.Errorf("%s is the same file as %s, so a rename in this module would break that one",
				authoring.Relative(a.path, path), authoring.Relative(a.path, other))
		}
	}
	return nil
}

// variableWarning is for a root's variable with a default. Whoever still sets the old name by TF_VAR_ gets no error,
// but the default.
func (m *module) variableWarning(name string) string {
	if isRequired(m.Parameters.Get(name)) || !slices.Contains(m.rootsOf(m.stacks()), m) {
		return ""
	}
	if old, known := m.old(); known && (old == nil || old.Parameters.Get(name) == nil) {
		return ""
	}
	return fmt.Sprintf("Whatever sets %s from outside these files, such as TF_VAR_%s, must use the new name too, "+
		"or the default takes its place.", model.Quote(name), name)
}

// selects matches what follows a module call's name where one of its outputs is read.
var selects = regexp.MustCompile(`^(\[.*?\])?\s*\.|^\["`)

// outputWarning names a place where a call of the module is passed on whole. Its outputs may be read from there on in
// ways that cannot be followed.
func (m *module) outputWarning() string {
	for _, caller := range m.withCallers() {
		for _, r := range caller.Resources.All {
			if block := config.BlockOf(r); block.Mode != config.Call || caller.callee(block.Name, r.Node) != m {
				continue
			}
			for _, use := range m.occurrences(symbol{caller.dir, r.Name}, caller.files()) {
				if use.argument != nil && use.only == nil && !selects.MatchString(use.span.File.Text[use.span.End:]) {
					return fmt.Sprintf("%s is used as a whole at %s; the old name may still be read from there.",
						model.Quote(r.Name), authoring.LineName(m.path, use.span))
				}
			}
		}
	}
	return ""
}
