package functions

import (
	"path"
	"strings"

	"stack-lint/internal/value"
	"stack-lint/schema"
)

// pathFunctions work on names alone. They treat them as Terraform does on Unix, so that a result is the same wherever
// it is checked.
func pathFunctions() []definition {
	return []definition{
		{"abspath(path string) string", "A path that starts at the top of the file system.", partial, absolutePath},
		{"basename(path string) string", "The last part of a path.", partial, baseName},
		{"dirname(path string) string", "A path without its last part.", partial, dirName},
		{
			"pathexpand(path string) string",
			`A path with a leading "~" replaced by the home folder.`, knownOnly, expandPath,
		},
	}
}

// The names of the unknown folders that differ from one machine to the next.
const (
	rootFolder = "path.cwd"
	homeFolder = "home folder"
)

// RootFolder stands for the absolute path of the root module, which is where Terraform runs. It is unknown, so that two
// checkouts of a project give the same values, but the functions that read files can follow a path that starts with it.
func RootFolder() *value.Value { return value.NewCall(schema.String, rootFolder) }

func startsAt(name *value.Value, folder string) bool {
	first := name.Pieces()[0]
	return first.IsTerm(value.Call) && first.Term.Name == folder
}

// knownPath returns a path that is absolute or starts at the root module's folder, if all of it is known.
func knownPath(name *value.Value) (text string, ok bool) {
	if name.Kind == value.String {
		return name.Str, true
	}
	count := len(name.Pieces())
	isBelow := count == 2 && strings.HasPrefix(tail(name), "/")
	return "." + tail(name), startsAt(name, rootFolder) && (count == 1 || isBelow)
}

// fromRoot returns the absolute path for one that is relative to the root module's folder.
func (c *call) fromRoot(relative string) *value.Value {
	pieces := []*value.Value{RootFolder()}
	if clean := path.Clean(relative); clean != "." {
		pieces = append(pieces, value.NewString("/"+clean))
	}
	return c.joined(pieces)
}

func absolutePath(c *call) *value.Value {
	name, ok := knownPath(c.args[0])
	switch {
	case !ok:
		return c.unknown()
	case path.IsAbs(name):
		return c.text(path.Clean(name))
	}
	return c.fromRoot(name)
}

func baseName(c *call) *value.Value {
	end := tail(c.args[0])
	hasLastPart := strings.Contains(strings.TrimRight(end, "/"), "/") && path.Base(end) != ".."
	if !c.args[0].Known() && !hasLastPart || mayBePending(c.args...) {
		return c.unknown()
	}
	return c.text(path.Base(end))
}

func dirName(c *call) *value.Value {
	name, ok := knownPath(c.args[0])
	switch {
	case !ok:
		return c.unknown()
	case c.args[0].Known():
		return c.text(path.Dir(name))
	case strings.HasSuffix(name, "/"):
		return c.fromRoot(name)
	}
	return c.fromRoot(name + "/..")
}

func expandPath(c *call) *value.Value {
	rest, ok := strings.CutPrefix(c.str(0), "~")
	switch {
	case !ok:
		return c.text(c.str(0))
	case rest != "" && rest[0] != '/' && rest[0] != '\\':
		return c.Fail(c.args[0], "the home folder of another user cannot be found")
	}
	below := strings.TrimSuffix(path.Clean("/"+rest), "/")
	return c.joined([]*value.Value{value.NewCall(schema.String, homeFolder), value.NewString(below)})
}
