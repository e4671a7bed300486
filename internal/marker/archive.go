// Package marker reads the small projects in testdata and compares findings
// with what they expect. The linter's and the server's tests both use it.
//
// A project is a txtar archive. Its files are the new version, except for these:
//
//	before/NAME  the old version of NAME; with no NAME beside it, the file was deleted
//	new          the names of the files that the old version lacks, one a line
//	args         the linter's flags and paths; by default it checks the folder
//	plan         every change, as "ACTION ADDRESS"; also "rejected", "absent" or "broken"
//	unexamined   all that the check does not examine, as "FILE:LINE: words of the reason"
//
// The plan is that of the last of args if it is a template or a folder. Otherwise it is that of stack.yaml,
// Pulumi.yaml or the top folder, whichever is the first to be there.
// A marker expects a finding on the line above it, and is removed before the file is used:
//
//	size: big
//	#     ^^^ property-type: words of the message
//
// A severity may come before the rule. Carets that touch the "#" include its
// column. Of a span that goes past its line, only the start is compared.
package marker

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

// Archive is a project and what is expected of it.
type Archive struct {
	// Files and Before are the whole new and old version, by slash-separated name, without markers.
	Files, Before map[string]string
	Args          []string
	// Plan is nil if the archive says nothing of it.
	Plan []string

	expected []Finding
	// unexamined is nil if the archive says nothing of it.
	unexamined []string
}

// Each runs a test, in parallel, for every archive under a folder.
func Each(t *testing.T, dir string, test func(*testing.T, *Archive)) {
	t.Helper()
	found := 0
	err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".txtar" {
			return err
		}
		text, err := os.ReadFile(path)
		found++
		name := strings.TrimSuffix(path[len(filepath.Clean(dir))+1:], ".txtar")
		t.Run(filepath.ToSlash(name), func(t *testing.T) {
			t.Parallel()
			test(t, Parse(string(text)))
		})
		return err
	})
	if err != nil || found == 0 {
		t.Fatalf("%d archives under %s: %v", found, dir, err)
	}
}

// Parse reads an archive in the form that the package's comment describes.
func Parse(text string) *Archive {
	a := &Archive{Files: map[string]string{}, Before: map[string]string{}}
	var added []string
	old := map[string]string{}
	for _, file := range txtar.Parse([]byte(text)).Files {
		text := string(file.Data)
		switch name, isOld := strings.CutPrefix(file.Name, "before/"); {
		case isOld:
			old[name] = text
		case name == "new":
			added = strings.Fields(text)
		case name == "args":
			a.Args = strings.Fields(text)
		case name == "unexamined":
			a.unexamined = append([]string{}, strings.FieldsFunc(text, func(c rune) bool { return c == '\n' })...)
		case name == "plan":
			a.Plan = []string{}
			for line := range strings.Lines(text) {
				if words := strings.Fields(line); len(words) > 0 {
					a.Plan = append(a.Plan, strings.Join(words, " "))
				}
			}
		default:
			a.Files[name] = a.takeMarkers(name, text)
		}
	}
	maps.Copy(a.Before, a.Files)
	maps.Copy(a.Before, old)
	maps.DeleteFunc(a.Before, func(name, _ string) bool { return slices.Contains(added, name) })
	return a
}

// markerLine captures the indentation, the gap after "#", the carets, the severity, the rule and the message's words.
var markerLine = regexp.MustCompile(`^( *)#( *)(\^+) +(?:(error|warning|info) )?([a-z-]+)(?:: *(.*))?\n?$`)

// takeMarkers returns a file's text without its markers, and adds the findings that they expect to the archive.
func (a *Archive) takeMarkers(name, text string) string {
	var kept []string
	for line := range strings.Lines(text) {
		match := markerLine.FindStringSubmatch(line)
		if match == nil {
			kept = append(kept, line)
			continue
		}
		indent, gap, carets := match[1], match[2], match[3]
		start := len(indent) + len("#") + len(gap) + 1
		want := Finding{
			File:      name,
			Line:      len(kept),
			Column:    start,
			EndLine:   len(kept),
			EndColumn: start + len(carets),
			Severity:  match[4],
			Rule:      match[5],
			Message:   match[6],
		}
		if gap == "" {
			want.Column-- // the "#" stands for a caret
		}
		a.expected = append(a.expected, want)
	}
	return strings.Join(kept, "")
}

// Template returns the template whose plan the archive gives, and the linter's other arguments.
func (a *Archive) Template() (name string, flags []string) {
	if len(a.Args) == 0 {
		return a.usualTemplate(), a.Args
	}
	last := len(a.Args) - 1
	isEnvironment := last > 0 && slices.Contains([]string{"-e", "--environment", "--var-file", "--base-dir"}, a.Args[last-1])
	text := a.Files[a.Args[last]]
	isTemplate := strings.Contains(text, "heat_template_version") || strings.Contains(text, "Resources")
	isTemplate = isTemplate || path.Base(a.Args[last]) == "Pulumi.yaml" || a.hasModule(a.Args[last])
	if isTemplate && !isEnvironment {
		return a.Args[last], a.Args[:last]
	}
	return a.usualTemplate(), a.Args
}

func (a *Archive) usualTemplate() string {
	_, hasStack := a.Files["stack.yaml"]
	_, hasProgram := a.Files["Pulumi.yaml"]
	switch {
	case !hasStack && hasProgram:
		return "Pulumi.yaml"
	case !hasStack && a.hasModule("."):
		return "."
	}
	return "stack.yaml"
}

// hasModule reports whether a folder holds Terraform files.
func (a *Archive) hasModule(dir string) bool {
	for name := range a.Files {
		extension := path.Ext(strings.TrimSuffix(name, ".json"))
		if path.Dir(name) == path.Clean(dir) && (extension == ".tf" || extension == ".tofu") {
			return true
		}
	}
	return false
}
