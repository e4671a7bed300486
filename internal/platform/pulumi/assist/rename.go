package assist

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"stack-lint/internal/authoring"
	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/authoring/layout"
	"stack-lint/internal/model"
	"stack-lint/internal/platform/pulumi/program"
	"stack-lint/internal/source"
	"stack-lint/internal/stack"
	"stack-lint/internal/syntax"
)

var errNotRenamable = errors.New("only a config key, variable, resource or output of the project can be renamed")

var nameForm = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\pL_][\pL\pN_.-]*$`) })

// Renamable implements authoring.Assistant.
func (a assistant) Renamable(path string, offset int) (name string, at answer.Location, err error) {
	_, s, span, err := a.renamable(path, offset)
	return s.name, authoring.Locate(span), err
}

func (a assistant) renamable(path string, offset int) (f *file, s symbol, span source.Span, err error) {
	f, w, written := a.wordAt(path, offset)
	if w == nil || w.symbol.name == "" {
		return nil, s, span, errNotRenamable
	}
	s = w.symbol
	switch declared := f.module.Parameters.Get(s.name); {
	case s.kind != answer.Parameter:
	case strings.Contains(s.name, ":"):
		err = fmt.Errorf("%s belongs to another namespace, so it cannot be renamed", model.Quote(s.name))
	case !slices.Contains(f.configNames(), s.name):
		err = errNotRenamable
	case f.isStack && declared != nil && program.StoredKey(declared) != s.name:
		err = fmt.Errorf("the program reads this key as %s; rename it there", model.Quote(s.name))
	}
	return f, s, model.Within(written, s.name), err
}

// Rename implements authoring.Assistant. A resource that may be deployed keeps its URN.
func (a assistant) Rename(path string, offset int, to string) (_ []answer.Edit, warning string, err error) {
	f, s, _, err := a.renamable(path, offset)
	if err != nil || to == s.name {
		return nil, "", err
	}
	all := f.occurrences(s)
	if err := f.checkRename(s, to, all); err != nil {
		return nil, "", err
	}
	roles := []role{declares, reads, readsByKey}
	// A key that has a "name" for its stacks keeps that.
	declared := f.module.Parameters.Get(s.name)
	isStoredByName := s.kind == answer.Parameter && (declared == nil || child(declared.Node, "name") == nil)
	if isStoredByName {
		roles = append(roles, sets)
		warning = f.unreachedStacks(s.name)
	}
	var edits []model.Edit
	for _, span := range authoring.SortedSpans(spansOf(all, roles...)) {
		if span.Text() != s.name {
			return nil, "", fmt.Errorf("the name is not spelt out at %s, so it cannot be renamed", authoring.LineName(path, span))
		}
		edits = append(edits, model.Edit{Span: span, Text: to})
	}
	switch s.kind {
	case answer.Attribute:
		warning = "Other stacks and scripts that read the output " + model.Quote(s.name) + " will no longer find it."
	case answer.Resource:
		more, err := f.keepURN(f.module.Resources.Get(s.name), to)
		if err != nil {
			return nil, "", err
		}
		edits = append(edits, more...)
		slices.SortFunc(edits, func(a, b model.Edit) int { return authoring.CompareSpans(a.Span, b.Span) })
	}
	return authoring.LocateEdits(edits...), warning, nil
}

// checkRename refuses a name that is invalid or taken, and a rename that could miss a place.
func (f *file) checkRename(s symbol, to string, all []occurrence) error {
	breaksReads := strings.Contains(to, ".") && len(spansOf(all, reads)) > 0
	if !nameForm().MatchString(to) || !layout.IsPlain(to) || breaksReads {
		return fmt.Errorf("%s cannot be a name: start with a letter, use letters, digits, _ and -, "+
			"and nothing that YAML reads as a boolean or null", model.Quote(to))
	}
	docs := f.module.Docs
	if s.kind == answer.Parameter {
		docs = slices.Concat(docs, f.stackFiles())
	}
	for _, doc := range docs {
		if f.repaired[doc.File.Path] != nil || len(doc.Problems) > 0 || hasFaultyAccess(doc, s.name) {
			return fmt.Errorf("mend the syntax error in %s first: a use of the name could be missed",
				authoring.Relative(f.path, doc.File.Path))
		}
	}
	if program.ProjectOf(f.module).Foreign.Valid() || f.module.Incomplete && s.kind == answer.Parameter {
		return errors.New("the program cannot be read, so a use of the name could be missed")
	}
	isTaken := f.module.Outputs.Get(to) != nil
	if s.kind != answer.Attribute {
		isTaken = f.symbolNamed(to).kind != answer.Parameter || slices.Contains(f.configNames(), f.readAs(to))
	}
	if isTaken {
		return fmt.Errorf("%s is already taken", model.Quote(to))
	}
	return nil
}

// hasFaultyAccess reports whether a name may be read in a string whose "${...}" cannot all be taken apart.
func hasFaultyAccess(doc *syntax.Document, name string) (found bool) {
	for _, section := range []string{"variables", "resources", "outputs"} {
		visitTexts(child(doc.Root, section), func(n *syntax.Node) {
			if strings.Contains(n.Text, "${") && strings.Contains(n.Text, name) {
				_, err := program.Interpolation(n)
				found = found || err != nil
			}
		})
	}
	return found
}

// unreachedStacks warns of the stacks that may get a config key's value from elsewhere than their files.
func (f *file) unreachedStacks(name string) string {
	if len(f.stackFiles()) == 0 {
		return "No stack's file is here, so a stack that sets " + model.Quote(name) + " must be changed by hand."
	}
	var importing []string
	for _, doc := range f.stackFiles() {
		if child(doc.Root, "environment") != nil {
			importing = append(importing, filepath.Base(doc.File.Path))
		}
	}
	if len(importing) == 0 {
		return ""
	}
	return fmt.Sprintf("If a Pulumi ESC environment of %s sets %s, change it there too.",
		authoring.SomeOf(importing), model.Quote(name))
}

// keepURN returns the edits by which a resource with another key stays the same resource: its old key becomes its "name".
// Unlike an alias, that also keeps all that is made of the name, such as "${r.urn}" and the stack that a reference reads.
func (f *file) keepURN(r *model.Resource, to string) ([]model.Edit, error) {
	file := layoutOf(f.programDoc())
	name := entry(r.Node, "name")
	if name != nil && name.Value.Text == to {
		return removeLine(file, name), nil
	}
	if name != nil && name.Value.Text != "" || !r.Node.Is(syntax.Map) {
		return nil, nil
	}
	isTaken := slices.ContainsFunc(f.module.Resources.All, func(other *model.Resource) bool { return urnName(other) == to })
	if !isTaken && r.Type.Str != program.StackReference && !f.mayBeDeployed(r.Name) {
		return nil, nil
	}
	pinned := layout.Entry{Name: "name", Value: layout.Scalar(strings.ReplaceAll(r.Name, "$", "$$"), file.Doc.JSON)}
	if name != nil || len(r.Node.Pairs) == 0 {
		return nil, fmt.Errorf("the resource %s is unfinished or has an empty \"name\", so its URN cannot be kept", model.Quote(r.Name))
	}
	first := r.Node.Pairs[0].Key
	if r.Node.Style == syntax.Block {
		// Right under the key, so that a comment above the first entry stays with that.
		text := file.BlockText([]layout.Entry{pinned}, layout.MarginOf(first))
		return []model.Edit{{Span: file.EndOfLine(int(r.Key.End)), Text: text}}, nil
	}
	text := file.FlowText([]layout.Entry{pinned}, "") + file.Separator(first)
	first.End = first.Start
	return []model.Edit{{Span: first, Text: text}}, nil
}

// removeLine deletes an entry that has a line to itself, and leaves any other.
func removeLine(file layout.File, pair *syntax.Pair) []model.Edit {
	text := file.Doc.File
	number := text.LineOf(int(pair.Key.Start))
	line := text.Line(number)
	if strings.TrimSpace(line.Text()) != layout.Extent(*pair).Text() || file.Doc.JSON {
		return nil
	}
	line.Start = text.Line(number - 1).End
	return []model.Edit{{Span: line}}
}

func urnName(r *model.Resource) string { return program.DefinitionOf(r).Name.Str }

// mayBeDeployed reports whether the old version has a resource with a name in its URN. Without an old version that can
// be read, any may be.
func (f *file) mayBeDeployed(name string) bool {
	return slices.ContainsFunc(f.requests(), func(request stack.Request) bool {
		if request.Old == nil {
			return true
		}
		old, err := request.Loader(request.Old).Template(request.Old.Template)
		return err != nil || old.Language == nil || old.Incomplete ||
			slices.ContainsFunc(old.Resources.All, func(r *model.Resource) bool { return urnName(r) == name })
	})
}
