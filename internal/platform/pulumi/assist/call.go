package assist

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"stack-lint/internal/authoring"
	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/authoring/layout"
	"stack-lint/internal/authoring/markdown"
	"stack-lint/internal/model"
	"stack-lint/internal/platform/pulumi/packages"
	"stack-lint/internal/platform/pulumi/program"
	"stack-lint/internal/source"
	"stack-lint/internal/syntax"
)

const callPrefix = "fn::"

// invokeOptions are the options of a resource that an invocation takes too.
var invokeOptions = []string{"dependsOn", "parent", "pluginDownloadURL", "provider", "version"}

// callWords returns the functions of the language, and once "fn::" and more is typed, those of packages too.
func (f *file) callWords(typed string) (words []*word) {
	for _, name := range slices.Sorted(maps.Keys(program.Language().Functions)) {
		words = append(words, f.callWord(name))
	}
	if token, ok := strings.CutPrefix(typed, callPrefix); ok && token != "" {
		for _, token := range f.bestTokens(f.functionTokens(token), token) {
			if !strings.HasSuffix(token, ":") {
				words = append(words, f.callWord(callPrefix+token))
			}
		}
	}
	return words
}

// callWord is the meaning of a key that calls a function, and nil for any other.
func (f *file) callWord(key string) *word {
	name, token := program.FunctionName(key)
	if token != "" {
		w := f.functionWord(token)
		w.name = key
		w.opens = true
		w.value = func(*syntax.Node) *place { return f.argumentsOf(token).place() }
		return w
	}
	function := program.Language().Functions[name]
	if function == nil {
		return nil
	}
	return &word{
		name: name, kind: answer.Function, detail: function.Usage, deprecated: name == "fn::stackReference",
		opens: len(function.Takes) > 0,
		doc: func() string {
			return markdown.Paragraphs(markdown.Heading("function", name, function.Usage), markdown.Escape(function.Doc))
		},
		value: func(argument *syntax.Node) *place {
			switch {
			case name == "fn::invoke":
				return f.invokePlace(textOf(child(argument, "function")))
			case slices.Contains(function.Names, model.FileName):
				at := f.pathPlace(program.ProjectOf(f.module).Folder)
				at.computed = true
				return at
			case function.Usage == "${resource}":
				return referringOption("parent", nil)
			}
			return nil
		},
	}
}

// invocationOf returns the function of a package that a key calls in either form, or "". The field is that of "return".
func invocationOf(pair *syntax.Pair) (token, field string) {
	name, token := program.FunctionName(pair.Name)
	if name == "fn::invoke" {
		return textOf(child(pair.Value, "function")), textOf(child(pair.Value, "return"))
	}
	return token, ""
}

func (f *file) argumentsOf(token string) input {
	t, _ := packages.Function(f.types(), token)
	return input{file: f, owner: t, isFunction: true, property: t.Properties}
}

// functionWord is the meaning of the token of a package's function.
func (f *file) functionWord(token string) *word {
	return &word{name: token, kind: answer.Function, doc: func() string {
		arguments := f.argumentsOf(token)
		var results []string
		for _, w := range f.members(f.resultOf(token)) {
			results = append(results, w.name)
		}
		return markdown.Paragraphs(
			markdown.Heading("function", token, ""), markdown.Escape(arguments.owner.Description),
			listNames("Required", arguments.required()), listNames("Gives", results), describeSource(arguments.owner),
		)
	}}
}

func (f *file) invokePlace(token string) *place {
	return keywords("key", program.InvokeKeys, func(name string, _ *syntax.Node) *place {
		switch name {
		case "function":
			return f.functionPlace()
		case "arguments":
			return f.argumentsOf(token).place()
		case "return":
			return oneOf(f.members(f.resultOf(token))...)
		}
		keys := slices.DeleteFunc(slices.Clone(program.OptionKeys.List), func(key model.Key) bool {
			return !slices.Contains(invokeOptions, key.Name)
		})
		return keywords("option", model.Keys{List: keys}, func(name string, _ *syntax.Node) *place {
			return referringOption(name, nil)
		})
	}, "function")
}

func (f *file) functionPlace() *place {
	return &place{
		values: func(typed string) (words []*word, start int) {
			for _, token := range f.bestTokens(f.functionTokens(typed), typed) {
				if strings.HasSuffix(token, ":") {
					words = append(words, f.typeWord(token))
				} else {
					words = append(words, f.functionWord(token))
				}
			}
			return words, 0
		},
		scalar: func(written *syntax.Node, _ int) (*word, source.Span) {
			return f.functionWord(written.Text), model.Within(written.Span, written.Text)
		},
	}
}

// pathPlace is the place of a file's name, which starts at a folder.
func (f *file) pathPlace(folder string) *place {
	return &place{
		values: func(typed string) (words []*word, start int) {
			start = strings.LastIndexByte(typed, '/') + 1
			dir := f.localPath(folder, typed[:start])
			if dir == "" {
				return nil, 0
			}
			files, folders := authoring.ListFolder(dir)
			for _, name := range files {
				words = append(words, &word{name: name, kind: answer.File})
			}
			for _, name := range folders {
				words = append(words, &word{name: name, kind: answer.Folder})
			}
			return words, start
		},
	}
}

// localPath returns the file that a written name stands for, or "" if only an evaluation could tell.
func (f *file) localPath(folder, written string) string {
	project := program.ProjectOf(f.module)
	for start, named := range map[string]string{"${pulumi.cwd}": project.Folder, "${pulumi.rootDirectory}": project.Root} {
		if rest, ok := strings.CutPrefix(written, start); ok {
			written = named + rest
		}
	}
	written = filepath.FromSlash(written)
	switch {
	case strings.Contains(written, "${"):
		return ""
	case filepath.IsAbs(written):
		return filepath.Clean(written)
	}
	return filepath.Join(folder, written)
}

// Signature implements authoring.Assistant.
func (a assistant) Signature(path string, offset int) *answer.Signature {
	f, cursor := a.openAt(path, offset)
	if f == nil || f.isStack {
		return nil
	}
	for i, step := range slices.Backward(cursor.Path) {
		if step.Pair == nil || step.InKey {
			continue
		}
		if name, _ := program.FunctionName(step.Pair.Name); name != "" {
			return layout.Signature(name, program.Language().Functions[name], cursor.Path[i+1:])
		}
	}
	return nil
}
