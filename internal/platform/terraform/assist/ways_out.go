package assist

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"stack-lint/internal/authoring"
	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/reader"
	"stack-lint/internal/stack/plan"
	"stack-lint/internal/syntax"
	"stack-lint/internal/syntax/hcl"
)

// WaysOut offers to ignore the changes that replace a resource, and to forget a deleted one without destroying it.
func (a *assistant) WaysOut(loss authoring.Loss) (escapes []authoring.Escape) {
	a.path = loss.Finding.Span.File.Path
	var together authoring.Escape
	for _, group := range authoring.ByDefinition(loss.Lost) {
		if loss.IsOld(group[0].Span) {
			continue
		}
		if escape := a.ignoreChanges(group); len(escape.Edits) > 0 {
			escapes = append(escapes, escape)
			together.Edits = append(together.Edits, escape.Edits...)
			together.Spares = append(together.Spares, group...)
		}
	}
	if len(escapes) > 1 {
		together.Title = fmt.Sprintf("Add ignore_changes to %d resources, so that what exists keeps its old values",
			len(escapes))
		escapes = slices.Insert(escapes, 0, together)
	}
	return append(escapes, a.forget(loss)...)
}

// forcingArguments returns the top-level arguments whose changes force some replacements. It leaves out one that
// only follows another resource's: to ignore that would keep a reference to what is destroyed.
func forcingArguments(changes []plan.Change) (names []string) {
	for _, change := range changes {
		for _, reason := range change.Reasons {
			name, _, _ := strings.Cut(strings.ReplaceAll(reason.Property, "[", "."), ".")
			isEdited := reason.Forces && reason.Old != reason.New && change.Action != plan.Delete
			if isEdited && hcl.IsName(name) && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// ignoreChanges returns the way out for the instances of one block. It has no edits if there is none.
func (a *assistant) ignoreChanges(group []plan.Change) (escape authoring.Escape) {
	at := group[0].Span
	names := forcingArguments(group)
	doc := a.parse(at.File.Path)
	if len(names) == 0 || doc == nil || isJSON(at.File.Path) || a.isDownloaded(at.File.Path) {
		return escape
	}
	for _, block := range hcl.Blocks(doc.Root) {
		if block.Type != "resource" || len(block.Labels) != 2 || !touches(block.Key, int(at.Start)) {
			continue
		}
		if edit := addIgnored(block.Body, strings.Join(names, ", ")); edit.Span.Valid() {
			escape.Title = fmt.Sprintf("Add %s to ignore_changes of %s, so that what exists keeps its old value",
				model.Join(names, "and"), model.Quote(block.Labels[0].Text+"."+block.Labels[1].Text))
			escape.Edits = authoring.LocateEdits(edit)
			escape.Spares = group
		}
	}
	return escape
}

func addIgnored(resource *syntax.Node, names string) model.Edit {
	setting := "ignore_changes = [" + names + "]"
	for _, block := range hcl.Blocks(resource) {
		if block.Type != "lifecycle" {
			continue
		}
		list := block.Body.Get("ignore_changes")
		switch {
		case list == nil:
			return addEntries(block.Body, setting)
		case !list.Is(syntax.List) || list.Tag != "":
			return model.Edit{}
		case len(list.Items) == 0:
			return insertAt(list.Span.File, int(list.Span.Start)+1, names)
		}
		return insertAt(list.Span.File, int(list.Items[len(list.Items)-1].Span.End), ", "+names)
	}
	return addEntries(resource, "lifecycle {\n\t"+setting+"\n}")
}

var (
	instanceKey = regexp.MustCompile(`\[("(\\.|[^"\\])*"|[^\]]*)\]`)
	addressStep = regexp.MustCompile(`[^.]+\.[^.]+`)
)

// forget writes a removed block for each resource or module call that is gone from the module of a finding.
func (a *assistant) forget(loss authoring.Loss) []authoring.Escape {
	file := loss.Finding.Span.File
	m := a.module(filepath.Dir(file.Path))
	doc := a.parse(file.Path)
	if m == nil || doc == nil || isJSON(file.Path) || !reader.IsModuleFile(file.Path) {
		return nil
	}
	old, _ := m.old()
	if old == nil {
		return nil
	}
	var gone, blocks []string
	var spared []plan.Change
	for _, change := range loss.Lost {
		for _, step := range addressStep.FindAllString(instanceKey.ReplaceAllString(change.Address, ""), -1) {
			// What is renamed is better moved.
			if change.RenamedTo != "" || old.Resources.Get(step) == nil || m.Resources.Get(step) != nil {
				continue
			}
			spared = append(spared, change)
			if !slices.Contains(gone, model.Quote(step)) {
				gone = append(gone, model.Quote(step))
				blocks = append(blocks, "removed {\n\tfrom = "+step+"\n\tlifecycle {\n\t\tdestroy = false\n\t}\n}")
			}
			break
		}
	}
	if len(gone) == 0 {
		return nil
	}
	title := "Add a removed block for " + authoring.SomeOf(gone) + ", so that it is forgotten and not destroyed"
	edits := authoring.LocateEdits(appendBlock(doc.File, strings.Join(blocks, "\n\n")))
	return []authoring.Escape{{Fix: answer.Fix{Title: title, Edits: edits}, Spares: spared}}
}
