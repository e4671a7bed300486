package functions

import (
	"crypto/sha256"
	"encoding/hex"
	"path/filepath"
	"slices"
	"strings"

	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// WithContents returns the unknown result of a call that reads a file whose name is not known, made to depend on the
// files that the name could lead to. An edit of one of them then shows. That is done for a name that is taken from a
// table, and for one with a single gap, such as "scripts/${var.os}.sh".
func WithContents(scope model.Scope, name, result *value.Value) *value.Value {
	key, paths := possibleFiles(scope, name)
	var table []value.Field
	for _, row := range paths {
		if file, err := eval.FrameOf(scope).Stack().Files.Read(row.path); err == nil {
			sum := sha256.Sum256([]byte(file.Text))
			digest := value.NewString(hex.EncodeToString(sum[:])).At(file.Span(0, len(file.Text)))
			hop := value.Hop{Kind: value.ReadFile, Span: result.Span, Name: filepath.Base(row.path)}
			table = append(table, value.Field{Name: row.key, Value: digest.Via(hop)})
		}
	}
	if table == nil {
		return result
	}
	args := []*value.Value{value.NewMap(table...), key}
	content := value.NewUnknown(schema.String, value.Term{Op: value.Call, Name: "select", Args: args, Table: true})
	content.Made = value.NewList(args...)
	term := *result.Term
	term.Args = append(slices.Clip(term.Args), content)
	extended := value.NewUnknown(result.As, term).From(result)
	extended.Made = value.NewList(term.Args...)
	return extended
}

// A possibleFile is the one that a name leads to where its unknown part is key.
type possibleFile struct{ key, path string }

// possibleFiles returns the unknown part of a name, and the files for its values.
func possibleFiles(scope model.Scope, name *value.Value) (key *value.Value, files []possibleFile) {
	pieces := name.Pieces()
	gap := slices.IndexFunc(pieces, func(piece *value.Value) bool { return piece.Kind != value.String })
	if gap < 0 || len(pieces) > gap+2 || name.HoldsSecret() || !value.NewList(pieces[gap+1:]...).Known() {
		return nil, nil
	}
	prefix, suffix := value.Concat(pieces[:gap]).Str, value.Concat(pieces[gap+1:]).Str
	if unknown := pieces[gap]; unknown.IsTerm(value.Call) && unknown.Term.Table {
		for _, row := range unknown.Term.Args[0].Fields {
			path, ok := Locate(scope, value.NewString(prefix+row.Value.Str+suffix))
			if ok && row.Value.Kind == value.String {
				files = append(files, possibleFile{row.Name, path})
			}
		}
		return unknown.Term.Args[1], files
	}
	// With nothing after the gap, a name in the module's own folder would match the module itself.
	const placeholder = "x"
	start, ok := Locate(scope, value.NewString(prefix+placeholder))
	if !ok || prefix == "" || suffix == "" && strings.Trim(prefix, "./") == "" {
		return nil, nil
	}
	listed := filepath.Dir(start)
	if strings.Contains(suffix, "/") {
		listed = source.TreeOf(listed)
	}
	listing, err := eval.FrameOf(scope).Stack().Files.Read(source.ListingPath(listed))
	if err != nil {
		return nil, nil
	}
	for path := range strings.SplitSeq(listing.Text, "\n") {
		rest, starts := strings.CutPrefix(path, strings.TrimSuffix(start, placeholder))
		if middle, ends := strings.CutSuffix(filepath.ToSlash(rest), suffix); starts && ends {
			files = append(files, possibleFile{middle, path})
		}
	}
	return pieces[gap], files
}
