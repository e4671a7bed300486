package assist

import (
	"path/filepath"
	"slices"
	"strings"

	"stack-lint/internal/authoring"
	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/syntax"
	"stack-lint/internal/syntax/hcl"
)

// expression yields the words of an expression, whose value goes to the expected place.
func (w *walker) expression(s scope, n *syntax.Node, expected lazyPlace) {
	// The span of what follows a splat does not always cover it.
	if n == nil || !w.wanted(n.Span) && s.splatItem == nil {
		return
	}
	switch n.Tag {
	case hcl.Name:
		w.yield(s, n.Span, n.Text, inExpression, func() nameSet { return s.startingNames(expected()) })
	case hcl.Attribute, hcl.Index:
		w.selection(s, n)
	case hcl.Splat:
		w.expression(s, n.Items[0], nowhere)
		w.expression(s.inSplat(n), n.Items[1], nowhere)
	case hcl.Call, hcl.ExpandedCall:
		w.call(s, n)
	case hcl.For:
		w.loop(s, n)
	case hcl.If:
		w.expression(s, n.Items[0], nowhere)
		w.all(s, n.Items[1:], expected)
	case hcl.Invalid:
		w.all(s, n.Items, expected)
	case "":
		w.literal(s, n, expected)
	default:
		w.all(s, n.Items, nowhere)
	}
}

func (w *walker) all(s scope, nodes []*syntax.Node, expected lazyPlace) {
	for _, n := range nodes {
		w.expression(s, n, expected)
	}
}

// startingNames returns all that may be written where a value begins.
func (s scope) startingNames(expected place) nameSet {
	choices := expected.choices(false)
	// The choices are offered first, but a name that is written is not one of them.
	sets := []nameSet{{list: choices.list}, s.names(), choices}
	if s.only == nil {
		sets = append(sets, functions(), keywords("true", "false", "null"))
	}
	return union(sets...)
}

// selection yields the words of a.b or a[b].
func (w *walker) selection(s scope, n *syntax.Node) {
	from, key := n.Items[0], n.Items[1]
	w.expression(s, from, nowhere)
	names := func() nameSet { return s.objectOf(from).names() }
	switch {
	case n.Tag == hcl.Attribute:
		w.yield(s, key.Span, key.Text, inExpression, names)
	case isText(key):
		w.yield(s, key.Span, key.Text, inText, names)
	default:
		s.only = nil // Even in an address, a key is a value.
		w.expression(s, key, nowhere)
	}
}

func (w *walker) literal(s scope, n *syntax.Node, expected lazyPlace) {
	if n.Is(syntax.String) && strings.HasPrefix(n.Span.Text(), `"`) {
		w.yield(s, n.Span, n.Text, inText, func() nameSet { return expected().choices(true) })
	}
	w.all(s, n.Items, func() place { return expected().element() })
	keys := func() nameSet { return expected().keys() }
	for _, pair := range n.Pairs {
		w.yieldWord(word{scope: s, span: pair.Key, text: pair.Name, role: asKey, names: keys, holder: n})
		w.expression(s, pair.Value, func() place { return expected().field(pair.Name) })
	}
}

func (w *walker) loop(s scope, n *syntax.Node) {
	w.expression(s, n.Get("in"), nowhere)
	inner := s.inLoop(n)
	for _, part := range []string{"key_name", "value_name"} {
		if name := n.Get(part); name != nil {
			w.yield(inner, name.Span, name.Text, asDeclaration, inner.names)
		}
	}
	w.all(inner, []*syntax.Node{n.Get("key"), n.Get("value"), n.Get("if")}, nowhere)
}

func (w *walker) call(s scope, n *syntax.Node) {
	name, arguments := n.Items[0], n.Items[1:]
	if s.only != nil {
		w.yield(s, name.Span, name.Text, inExpression, s.names)
		w.all(s, arguments, nowhere)
		return
	}
	if w.onCall != nil {
		w.onCall(n)
	}
	w.yield(s, name.Span, name.Text, inExpression, functions)
	readsFile := name.Text == "templatefile" || strings.HasPrefix(name.Text, "file") && name.Text != "fileset"
	switch {
	case readsFile && len(arguments) > 0 && w.filePath(s, arguments[0]):
		arguments = arguments[1:]
	case name.Text == "lookup" && len(arguments) > 1 && isText(arguments[1]):
		from, key := arguments[0], arguments[1]
		w.yield(s, key.Span, key.Text, inText, func() nameSet { return s.objectOf(from).names() })
		arguments = slices.Concat(arguments[:1], arguments[2:])
	}
	w.all(s, arguments, nowhere)
}

// filePath yields a path that is written out, as "${path.module}/setup.sh" or "setup.sh", and reports whether it is.
func (w *walker) filePath(s scope, n *syntax.Node) bool {
	// Without path.module, a path starts at the root module.
	dir := func() string {
		if roots := s.roots(); len(roots) > 0 && !slices.Contains(roots, s.module) {
			return roots[0].dir
		}
		return s.dir
	}
	if n.Tag == hcl.Template && len(n.Items) == 2 && isText(n.Items[1]) {
		switch n.Items[0].Span.Text() {
		case "path.module":
			dir = func() string { return s.dir }
		case "path.root":
		default:
			return false
		}
		w.expression(s, n.Items[0], nowhere)
		n = n.Items[1]
	} else if !isText(n) || filepath.IsAbs(n.Text) {
		return false
	}
	w.yield(s, n.Span, n.Text, asPath, func() nameSet { return pathsIn(dir(), true) })
	return true
}

// source yields the source of a call, which leads to the module's main file, and reports whether it is written out.
func (w *walker) source(s scope, n *syntax.Node) bool {
	if n.Tag == hcl.Invalid && len(n.Items) > 0 {
		n = n.Items[0]
	}
	if !isText(n) {
		return false
	}
	list := func(typed string) []string {
		if !strings.HasPrefix(typed, "./") && !strings.HasPrefix(typed, "../") {
			return []string{"./", "../"}
		}
		return pathsIn(s.dir, false).all(typed)
	}
	find := func(name string) *meaning {
		found := &meaning{name: name, kind: answer.Folder}
		if called := s.body.modules(); len(called) > 0 && name == n.Text {
			found.file = called[0].Doc.File.Path
		}
		return found
	}
	w.yield(s, n.Span, n.Text, asPath, func() nameSet { return nameSet{list, find} })
	return true
}

// pathsIn gives a meaning to any path from a folder. It lists what may follow the last slash of a half-typed one.
func pathsIn(dir string, withFiles bool) nameSet {
	list := func(typed string) []string {
		files, folders := authoring.ListFolder(filepath.Join(dir, typed[:strings.LastIndexByte(typed, '/')+1]))
		if !withFiles {
			return folders
		}
		return append(files, folders...)
	}
	return nameSet{list, func(name string) *meaning {
		if strings.HasSuffix(name, "/") {
			return &meaning{name: name, kind: answer.Folder}
		}
		return &meaning{name: name, kind: answer.File, file: filepath.Join(dir, filepath.FromSlash(name))}
	}}
}
