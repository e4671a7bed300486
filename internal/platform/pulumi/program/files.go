package program

import (
	"crypto/sha256"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/stack/load"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// An asset is a map with just the key assetKey, and an archive one with archiveKey. Pulumi compares both by their
// content, wherever that comes from, and so does a comparison of these.
const (
	assetKey   = "(content)"
	archiveKey = "(files)"
)

func isAsset(v *value.Value) bool {
	return len(v.Fields) == 1 && (v.Fields[0].Name == assetKey || v.Fields[0].Name == archiveKey)
}

// OutsideAssets cuts a path of a resource's properties short where it enters an asset or an archive.
func OutsideAssets(path []string) []string {
	if at := slices.IndexFunc(path, func(step string) bool { return step == assetKey || step == archiveKey }); at > 0 {
		return path[:at]
	}
	return path
}

func isAssetFunction(name string) bool {
	return name != "fn::assetArchive" && (strings.HasSuffix(name, "Asset") || strings.HasSuffix(name, "Archive"))
}

func wrap(c *model.Call, key string, content *value.Value) *value.Value {
	if content.Kind == value.Failed {
		return content
	}
	return value.NewMap(value.Field{Name: key, Key: c.Span(), Value: content}).At(c.Span())
}

func sha256Base64(text string) string {
	sum := sha256.Sum256([]byte(text))
	return toBase64(string(sum[:]))
}

// fingerprint stands for the content of an asset, which may be large, and is not for a message to show.
func fingerprint(text string) *value.Value {
	return value.NewEncoding("content", value.NewString(sha256Base64(text)))
}

func stringAsset(c *model.Call) *value.Value {
	switch {
	case !c.Args.MayBe(schema.String):
		return c.Want(c.Args, "the argument", "a string")
	case c.Args.Opaque():
		return wrap(c, assetKey, c.Args)
	}
	return wrap(c, assetKey, c.Result(fingerprint(c.Args.Str)))
}

func fileAsset(c *model.Call) *value.Value { return wrap(c, assetKey, fileValue(c, fingerprint)) }

func remote(key string) func(*model.Call) *value.Value {
	return func(c *model.Call) *value.Value {
		if !c.Args.MayBe(schema.String) {
			return c.Want(c.Args, "the argument", "a string")
		}
		return wrap(c, key, c.Unknown(schema.Any))
	}
}

func assetArchive(c *model.Call) *value.Value {
	for _, field := range c.Args.Entries() {
		if !isAsset(field.Value) && !field.Value.MayBe(schema.Any) {
			return c.Want(field.Value, "each member", "an asset or an archive")
		}
	}
	return wrap(c, archiveKey, c.Args)
}

func readFile(encode func(string) string) func(*model.Call) *value.Value {
	return func(c *model.Call) *value.Value {
		return fileValue(c, func(text string) *value.Value { return value.NewString(encode(text)) })
	}
}

// localPath returns the file that a call's argument names. It is not ok if only a deployment can tell.
func localPath(c *model.Call) (path string, ok bool) {
	project := ProjectOf(c.Template())
	pieces := c.Args.Pieces()
	folder := project.Folder
	if first := pieces[0]; first.IsTerm(value.Parameter) && first.Term.Name == projectFolder {
		folder = project.Root
		pieces = pieces[1:]
	} else if first.IsTerm(value.Parameter) && first.Term.Name == programFolder {
		pieces = pieces[1:]
	} else if filepath.IsAbs(first.Str) {
		folder = ""
	}
	rest := value.Concat(pieces)
	return filepath.Join(folder, filepath.FromSlash(rest.Str)), rest.Known()
}

// fileValue returns what is made of the text of the file that a call's argument names.
func fileValue(c *model.Call, of func(text string) *value.Value) *value.Value {
	if !c.Args.MayBe(schema.String) {
		return c.Want(c.Args, "the path", "a string")
	}
	path, ok := localPath(c)
	if !ok {
		return c.Unknown(schema.String)
	}
	file, err := eval.FrameOf(c.Scope).Stack().Files.Read(path)
	if err != nil {
		return unreadable(c, path, err)
	}
	return fromFile(c, file, of(file.Text))
}

// fromFile places a value in the file that it is made of, so that an edit of that is found to be the cause of a change.
func fromFile(c *model.Call, file *source.File, v *value.Value) *value.Value {
	hop := value.Hop{Kind: value.ReadFile, Span: c.Span(), Name: shownPath(c, file.Path), Because: c.Args}
	return v.At(file.Span(0, len(file.Text))).Via(hop)
}

func shownPath(c *model.Call, path string) string {
	switch relative, err := filepath.Rel(ProjectOf(c.Template()).Folder, path); {
	case c.Args.HoldsSecret():
		return "(hidden)"
	case err == nil:
		return filepath.ToSlash(relative)
	}
	return path
}

// unreadable reports a file that cannot be read. It is only a fault of the program's if Pulumi could not read it either.
func unreadable(c *model.Call, path string, err error) *value.Value {
	name := shownPath(c, path)
	d := load.Unreadable(name, c.Expr.Arg.Node.Span, err)
	switch {
	case errors.Is(err, source.ErrTooLarge):
		d.Severity = model.Warning
		d.Message += ", so changes to it go unnoticed"
	case errors.Is(err, fs.ErrNotExist):
		d.Message = "file " + model.Quote(name) + " does not exist; the name is relative to the program's folder"
	}
	c.Report(model.Fault{Diagnostic: d})
	if d.Severity == model.Error {
		return value.Of(value.Failed)
	}
	return value.NewCall(schema.String, "file", value.NewString(name)).At(c.Span())
}

func fileArchive(c *model.Call) *value.Value {
	folder, ok := localPath(c)
	if !ok || !c.Args.MayBe(schema.String) {
		return wrap(c, archiveKey, fileValue(c, fingerprint))
	}
	files := eval.FrameOf(c.Scope).Stack().Files
	listing, err := files.Read(source.ListingPath(source.TreeOf(folder)))
	if err != nil || listing.Text == "" {
		return wrap(c, archiveKey, fileValue(c, fingerprint))
	}
	paths := strings.Split(listing.Text, "\n")
	members := make([]value.Field, len(paths))
	for i, path := range paths {
		file, err := files.Read(path)
		if err != nil {
			members[i].Value = wrap(c, assetKey, unreadable(c, path, err))
		} else {
			members[i].Value = wrap(c, assetKey, fromFile(c, file, fingerprint(file.Text)))
		}
		members[i].Name = filepath.ToSlash(strings.TrimPrefix(path, folder+string(filepath.Separator)))
	}
	return wrap(c, archiveKey, value.NewMap(members...).At(c.Span()))
}
