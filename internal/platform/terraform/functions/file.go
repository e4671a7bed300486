package functions

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/config"
	"stack-lint/internal/platform/terraform/convert"
	"stack-lint/internal/source"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/stack/load"
	"stack-lint/internal/value"
)

// fileFunctions read through the stack's loader, so that they stay within the project, and an edit to a file is an
// edit to the stack.
func fileFunctions() []definition {
	definitions := []definition{
		{"file(path string) string", "The content of a UTF-8 file.", partial, readText},
		{"filebase64(path string) string", "The content of a file, in Base64.", partial, readBase64},
		{"fileexists(path string) bool", "Whether there is a file at a path.", partial, fileExists},
		{
			"fileset(path string, pattern string) set(string)",
			"The files in a folder that match a pattern.", partial, fileSet,
		},
	}
	for _, d := range digests() {
		definitions = append(definitions, definition{
			"file" + d.name + "(path string) string", fmt.Sprintf(d.doc, "file"), partial,
			func(c *call) *value.Value {
				return c.read(func(content string) *value.Value { return c.text(d.of(content)) })
			},
		})
	}
	return definitions
}

// Locate returns the path of the file that a value names, as Terraform finds it from the root module's folder. It is
// not ok if the name is unknown, or leads into a home folder.
func Locate(scope model.Scope, name *value.Value) (absolute string, ok bool) {
	text, ok := knownPath(name)
	if !ok || strings.HasPrefix(text, "~") {
		return "", false
	}
	text = filepath.FromSlash(text)
	if filepath.IsAbs(text) {
		return filepath.Clean(text), true
	}
	root := eval.FrameOf(scope).Stack().Root()
	return filepath.Join(config.ModuleOf(root.Template).Dir, text), true
}

func (c *call) files() *load.Loader { return eval.FrameOf(c.scope).Stack().Files }

// read returns what use makes of the content of the file that the first argument names.
func (c *call) read(use func(content string) *value.Value) *value.Value {
	name := c.args[0]
	absolute, ok := Locate(c.scope, name)
	if !ok {
		return WithContents(c.scope, name, c.unknown())
	}
	file, err := c.files().Read(absolute)
	if err != nil {
		return c.unreadable(err)
	}
	result := use(file.Text)
	if result.Kind == value.Failed {
		return result
	}
	result.Made = nil
	hop := value.Hop{Kind: value.ReadFile, Span: c.Span(), Name: c.shownPath(), Because: name}
	return result.At(file.Span(0, len(file.Text))).Via(hop)
}

// shownPath is the first argument, as a message may show it.
func (c *call) shownPath() string {
	if c.args[0].HoldsSecret() {
		return "(hidden)"
	}
	name, _ := knownPath(c.args[0])
	return name
}

func (c *call) unreadable(err error) *value.Value {
	name := c.shownPath()
	d := load.Unreadable(name, c.Span(), err)
	d.Span = c.Span()
	isArchive := slices.Contains([]string{".zip", ".jar", ".war", ".gz", ".tgz", ".tar"}, path.Ext(name))
	switch {
	case errors.Is(err, fs.ErrNotExist) && isArchive:
		// An archive is seldom kept with the sources that it is built from.
		d.Severity = model.Warning
		d.Message = "file " + model.Quote(name) + " does not exist, so it must be built before the plan is made"
	case errors.Is(err, fs.ErrNotExist):
		d.Message = "file " + model.Quote(name) + " does not exist; the name is relative to the root module's folder"
	case errors.Is(err, source.ErrTooLarge):
		d.Severity = model.Warning
		d.Message += ", so changes to it go unnoticed"
	}
	c.Report(model.Fault{Diagnostic: d})
	if d.Severity != model.Error {
		return c.unknown()
	}
	return value.Of(value.Failed).At(c.Span())
}

func readText(c *call) *value.Value {
	return c.read(func(content string) *value.Value {
		if !utf8.ValidString(content) {
			return c.failAt("file %s is not UTF-8 text; filebase64 reads any file", model.Quote(c.shownPath()))
		}
		return c.text(content)
	})
}

func readBase64(c *call) *value.Value {
	return c.read(func(content string) *value.Value { return c.base64([]byte(content)) })
}

func fileExists(c *call) *value.Value {
	absolute, ok := Locate(c.scope, c.args[0])
	if !ok {
		return c.unknown()
	}
	switch _, err := c.files().Read(absolute); {
	case err == nil, errors.Is(err, source.ErrTooLarge):
		return c.boolean(true)
	case errors.Is(err, fs.ErrNotExist):
		return c.boolean(false)
	}
	return c.unknown()
}

func fileSet(c *call) *value.Value {
	folder, ok := Locate(c.scope, c.args[0])
	if !ok || !c.args[1].Known() {
		return c.unknown()
	}
	pattern := path.Clean("./" + c.str(1))
	if !doublestar.ValidatePattern(pattern) {
		return c.reject(1, `a pattern such as "**/*.json"`)
	}
	fixed, varying := doublestar.SplitPattern(pattern)
	start := filepath.Join(folder, filepath.FromSlash(fixed))
	listed := start
	if strings.Contains(varying, "/") || strings.Contains(varying, "**") {
		listed = source.TreeOf(start)
	}
	listing, err := c.files().Read(source.ListingPath(listed))
	if err != nil {
		return c.unknown()
	}
	var names []*value.Value
	for file := range strings.SplitSeq(listing.Text, "\n") {
		below, err := filepath.Rel(start, file)
		if err == nil && doublestar.MatchUnvalidated(varying, filepath.ToSlash(below)) {
			names = append(names, c.text(path.Join(fixed, filepath.ToSlash(below))))
		}
	}
	return c.made(convert.Set(names))
}
