package lsp

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
	"golang.org/x/tools/txtar"

	"stack-lint/internal/marker"
)

var update = flag.Bool("update", false, "rewrite the @ sections of testdata/lsp")

// probe is a marker of testdata/lsp; the README there gives the format.
type probe struct {
	file string
	// text is the file's text for a marker that types a line of its own.
	text                   string
	at                     protocol.Position
	action, argument, want string
}

var (
	pointing = regexp.MustCompile(`^( *#[ ]*)\^ (\w+) ?(.*?): (.*)$`)
	typing   = regexp.MustCompile(`^#>(.*)‸(.*?) +=> (\w+) ?(.*?): (.*)$`)
)

func units(text string) uint32 { return uint32(len(utf16.Encode([]rune(text)))) }

func takeProbes(name, text string) (string, []probe) {
	var kept []string
	var probes []probe
	for line := range strings.Lines(text) {
		if m := pointing.FindStringSubmatch(strings.TrimSuffix(line, "\n")); m != nil {
			column := units(string([]rune(kept[len(kept)-1])[:len(m[1])]))
			probes = append(probes, probe{name, "", protocol.Position{Line: uint32(len(kept) - 1), Character: column}, m[2], m[3], m[4]})
		} else if m := typing.FindStringSubmatch(strings.TrimSuffix(line, "\n")); m != nil {
			if rest, ok := strings.CutPrefix(m[1], "·"); ok || strings.HasPrefix(m[1], " ") {
				m[1] = "  " + rest
			}
			lines := strings.Split(m[1], "⏎")
			at := protocol.Position{Line: uint32(len(kept) + len(lines) - 1), Character: units(lines[len(lines)-1])}
			probes = append(probes, probe{name, strings.Join(kept, "") + strings.Join(lines, "\n") + strings.ReplaceAll(m[2], "⏎", "\n") + "\n", at, m[3], m[4], m[5]})
		} else {
			kept = append(kept, line)
			for i := range probes {
				if probes[i].text != "" {
					probes[i].text += line
				}
			}
		}
	}
	return strings.Join(kept, ""), probes
}

func TestFeatures(t *testing.T) {
	paths, _ := filepath.Glob("../testdata/lsp/*.txt")
	if len(paths) == 0 {
		t.Fatal("no archives")
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txt"), func(t *testing.T) {
			t.Parallel()
			runFeatures(t, path)
		})
	}
}

func runFeatures(t *testing.T, path string) {
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var probes []probe
	project, golden := &txtar.Archive{}, map[string]int{}
	for i, file := range archive.Files {
		if strings.HasPrefix(file.Name, "@") {
			golden[file.Name] = i
			continue
		}
		text, found := takeProbes(file.Name, string(file.Data))
		project.Files, probes = append(project.Files, txtar.File{Name: file.Name, Data: []byte(text)}), append(probes, found...)
	}
	if len(probes) == 0 {
		t.Fatal("no markers")
	}
	a := marker.Parse(string(txtar.Format(project)))
	e := start(t, a.Checkout(t))
	for _, p := range probes {
		s := &session{e, p, maps.Clone(a.Files)}
		s.files[p.file] = cmp.Or(p.text, s.files[p.file])
		e.set(p.file, s.files[p.file])
		got := s.run()
		for name := range e.texts {
			e.close(name)
		}
		i, known := golden[p.want]
		switch {
		case *update && known:
			archive.Files[i].Data = []byte(got)
		case *update && p.want[0] == '@':
			golden[p.want], archive.Files = len(archive.Files), append(archive.Files, txtar.File{Name: p.want, Data: []byte(got)})
		case known && got != string(archive.Files[i].Data), !known && !p.accepts(got):
			t.Errorf("%s: %s %s\n  at: %s\nwant: %s\n got: %s", p.file, p.action, p.argument, s.show(p.file, protocol.Range{Start: p.at, End: p.at}), p.want, got)
		}
	}
	if *update {
		marker.Write(t, filepath.Dir(path), map[string]string{filepath.Base(path): string(txtar.Format(archive))})
	}
}

func (p probe) accepts(got string) bool {
	if p.want == "nothing" {
		return got == ""
	}
	wanted, has := strings.Split(p.want, " | "), func(part string) bool { return strings.Contains(got, strings.ReplaceAll(part, "⏎", "\n")) }
	if p.action == "complete" {
		wanted, has = strings.Fields(p.want), func(label string) bool { return slices.Contains(strings.Fields(got), label) }
	}
	return !slices.ContainsFunc(wanted, func(part string) bool {
		part, absent := strings.CutPrefix(part, "-")
		return has(part) == absent
	})
}

// session runs one marker, and gives the answer as text.
type session struct {
	*testEditor
	probe
	files map[string]string
}

type textEdit struct {
	Range   protocol.Range
	NewText string
}

type workspaceEdit struct {
	Changes         map[uri.URI][]textEdit
	DocumentChanges []struct {
		TextDocument struct{ URI uri.URI }
		Edits        []textEdit
	}
	ChangeAnnotations map[string]struct {
		Label             string
		NeedsConfirmation bool
	}
}

type completionList struct {
	Items []struct {
		Label    string
		TextEdit textEdit
	}
}

type outline struct {
	Name, Detail string
	Children     []outline
}

func (s *session) run() string {
	params := s.testEditor.at(s.file, s.probe.at)
	var out strings.Builder
	switch s.action {
	case "complete", "accept":
		var list completionList
		s.call("textDocument/completion", params, &list)
		for _, item := range list.Items {
			if s.action == "complete" {
				fmt.Fprintln(&out, item.Label)
			} else if item.Label == s.argument {
				text := s.files[s.file]
				start, end := s.unit.offsets(text, item.TextEdit.Range)
				line := text[strings.LastIndexByte(text[:start], '\n')+1 : start]
				rest, _, _ := strings.Cut(text[end:], "\n")
				fmt.Fprintf(&out, "«%s%s%s»\n", strings.TrimLeft(line, " "), item.TextEdit.NewText, rest)
			}
		}
	case "hover":
		var hover struct{ Contents struct{ Value string } }
		if s.call("textDocument/hover", params, &hover); hover.Contents.Value != "" {
			fmt.Fprintln(&out, strings.ReplaceAll(hover.Contents.Value, s.uri("").String(), "file://"))
		}
	case "definition", "references", "documentHighlight":
		var found []protocol.Location
		params["context"] = object{"includeDeclaration": true}
		s.call("textDocument/"+s.action, params, &found)
		for _, l := range found {
			name := s.name(cmp.Or(l.URI, s.uri(s.file)))
			fmt.Fprintf(&out, "%s %s\n", name, s.show(name, l.Range))
		}
	case "links":
		var links []struct {
			Range  protocol.Range
			Target string
		}
		s.call("textDocument/documentLink", params, &links)
		for _, link := range links {
			fmt.Fprintf(&out, "%s => %s\n", s.show(s.file, link.Range), strings.TrimPrefix(link.Target, s.uri("").String()+"/"))
		}
	case "symbols":
		var sections []outline
		s.call("textDocument/documentSymbol", params, &sections)
		for _, section := range sections {
			if len(section.Children) == 0 {
				fmt.Fprintln(&out, section.Name)
			}
			for _, child := range section.Children {
				fmt.Fprintln(&out, strings.TrimSpace(section.Name+" "+child.Name+" "+child.Detail))
			}
		}
	case "search":
		var found []struct{ Location protocol.Location }
		s.call("workspace/symbol", object{"query": s.argument}, &found)
		for _, symbol := range found {
			fmt.Fprintf(&out, "%s %s\n", s.name(symbol.Location.URI), s.show(s.name(symbol.Location.URI), symbol.Location.Range))
		}
	case "lenses":
		var lenses []struct {
			Range   protocol.Range
			Command struct{ Title string }
		}
		s.call("textDocument/codeLens", params, &lenses)
		for _, lens := range lenses {
			fmt.Fprintf(&out, "%s %s\n", strings.Trim(s.show(s.file, lens.Range), "«» "), lens.Command.Title)
		}
	case "plan":
		var result struct{ Text string }
		command := object{"command": "stack-lsp.plan", "arguments": []any{s.document(s.file)}}
		if err := s.try("workspace/executeCommand", command, &result); err != nil {
			return fmt.Sprintf("refused: %v\n", err)
		}
		return result.Text
	case "signature":
		return s.signature(params)
	case "refactor":
		return s.refactor(params)
	case "rename":
		return s.rename(params)
	case "fix":
		return s.fix(params)
	default:
		s.Fatalf("unknown action %q", s.action)
	}
	return out.String()
}

// show returns the line that a range starts on, with the range marked.
func (s *session) show(name string, r protocol.Range) string {
	text := s.files[name]
	start, end := s.unit.offsets(text, r)
	rest, _, _ := strings.Cut(text[end:], "\n")
	return strings.TrimSpace(text[strings.LastIndexByte(text[:start], '\n')+1:start] + "«" + text[start:end] + "»" + rest)
}

func (s *session) errors() (n int) {
	s.settle()
	for _, diagnostics := range s.shown() {
		for _, d := range diagnostics {
			if d.Severity == int(protocol.DiagnosticSeverityError) {
				n++
			}
		}
	}
	return n
}

// losses counts what is destroyed in Terraform's modules, where a rename can avoid that.
func (s *session) losses() (n int) {
	s.settle()
	for name, diagnostics := range s.shown() {
		for _, d := range diagnostics {
			if strings.HasSuffix(name, ".tf") && (d.Code == "deletion" || d.Code == "replacement") {
				n++
			}
		}
	}
	return n
}

func (s *session) rename(params object) string {
	var edit workspaceEdit
	params["newName"] = s.argument
	if err := cmp.Or(s.try("textDocument/prepareRename", params, nil), s.try("textDocument/rename", params, &edit)); err != nil {
		return fmt.Sprintf("refused: %v\n", err)
	}
	before := s.errors()
	lost := s.losses()
	out := s.apply(edit)
	if s.losses() > lost && len(edit.ChangeAnnotations) == 0 {
		s.Errorf("renaming to %s destroys something without asking: %q", s.argument, s.rules())
	}
	if s.errors() > before {
		s.Errorf("renaming to %s leaves errors: %q", s.argument, s.rules())
	}
	for _, annotation := range edit.ChangeAnnotations {
		if annotation.NeedsConfirmation {
			out += "asks: " + annotation.Label + "\n"
		}
	}
	return out
}

// fix lists the fixes that are on offer, or applies the one that the marker names.
func (s *session) fix(params object) (out string) {
	var actions []struct {
		Title       string
		Edit        workspaceEdit
		Diagnostics []diagnostic
	}
	params["range"], params["context"] = protocol.Range{Start: s.probe.at, End: s.probe.at}, object{"diagnostics": []any{}, "only": []string{"quickfix"}}
	s.call("textDocument/codeAction", params, &actions)
	for _, action := range actions {
		if out += action.Title + "\n"; s.argument == "" || !strings.HasPrefix(action.Title, s.argument) {
			continue
		}
		like := func() int {
			s.settle()
			return len(slices.DeleteFunc(slices.Clone(s.shown()[s.file]), func(d diagnostic) bool { return d.Message != action.Diagnostics[0].Message }))
		}
		before := like()
		if out = s.apply(action.Edit); like() >= before {
			s.Errorf("%s does not remove the finding", action.Title)
		}
		break
	}
	return out
}

// signature shows the call at the cursor, with the active part marked.
func (s *session) signature(params object) string {
	var help struct {
		ActiveParameter int
		Signatures      []struct {
			Label      string
			Parameters []struct{ Label [2]int }
		}
	}
	s.call("textDocument/signatureHelp", params, &help)
	if len(help.Signatures) == 0 {
		return ""
	}
	label := help.Signatures[0].Label
	if parts := help.Signatures[0].Parameters; help.ActiveParameter < len(parts) {
		at := parts[help.ActiveParameter].Label
		label = label[:at[0]] + "«" + label[at[0]:at[1]] + "»" + label[at[1]:]
	}
	return label + "\n"
}

// refactor lists the refactorings that are on offer, or applies the one that the marker names and returns the file.
func (s *session) refactor(params object) (out string) {
	var actions []struct {
		Title string
		Edit  workspaceEdit
	}
	params["range"] = protocol.Range{Start: s.probe.at, End: s.probe.at}
	params["context"] = object{"diagnostics": []any{}, "only": []string{"refactor"}}
	s.call("textDocument/codeAction", params, &actions)
	for _, action := range actions {
		if s.argument != "" && strings.HasPrefix(action.Title, s.argument) {
			s.apply(action.Edit)
			return s.texts[s.file]
		}
		out += action.Title + "\n"
	}
	return out
}

// apply makes an edit, and returns the lines that it has changed or added.
func (s *session) apply(edit workspaceEdit) (out string) {
	for _, change := range edit.DocumentChanges {
		name := s.name(change.TextDocument.URI)
		old := s.files[name]
		text := old
		for _, e := range slices.Backward(change.Edits) {
			start, end := s.unit.offsets(old, e.Range)
			text = text[:start] + e.NewText + text[end:]
		}
		s.set(name, text)
		oldLines, lines := strings.Split(old, "\n"), strings.Split(text, "\n")
		for len(lines) > 0 && len(oldLines) > 0 && lines[0] == oldLines[0] {
			lines, oldLines = lines[1:], oldLines[1:]
		}
		for len(lines) > 0 && len(oldLines) > 0 && lines[len(lines)-1] == oldLines[len(oldLines)-1] {
			lines, oldLines = lines[:len(lines)-1], oldLines[:len(oldLines)-1]
		}
		for i, line := range lines {
			if i >= len(oldLines) || line != oldLines[i] {
				out += name + "|" + line + "\n"
			}
		}
	}
	return out
}

func readFile(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
