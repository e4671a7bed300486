package terraform

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/config"
	"stack-lint/internal/platform/terraform/evaluate"
	"stack-lint/internal/source"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/stack/load"
	"stack-lint/internal/value"
)

// Resolve implements eval.Resolver.
func (semantics) Resolve(r *eval.Resource) model.Resolution {
	block := config.BlockOf(r.Definition)
	if block.Mode == config.Call {
		return resolveCall(r, block)
	}
	name := evaluate.TypeName(block)
	t := evaluate.TypeOf(r)
	switch {
	case t.Type != nil:
		return model.Resolution{Type: name, Schema: t.Type}
	case !t.Known || block.Mode == config.Provider:
		return model.Resolution{Unseen: true}
	}
	d := unknownType(r, block, t)
	if t.Lacks() {
		r.Report(model.Fault{Diagnostic: d, Early: true, Parsed: true})
		return model.Resolution{}
	}
	if d, worth := t.Doubt(d); worth {
		r.Report(model.Fault{Diagnostic: d, Early: true, Parsed: true})
	}
	return model.Resolution{Unseen: true}
}

var typeNouns = map[config.Mode]string{config.Managed: "resource type", config.Data: "data source", config.Ephemeral: "ephemeral resource type"}

func unknownType(r *eval.Resource, block *config.Block, t evaluate.Type) model.Diagnostic {
	at := model.Within(r.TypeName.Span, block.Type)
	d := model.Errorf(model.RuleUnknownType, at, "unknown %s %s", typeNouns[block.Mode], model.Quote(block.Type))
	prefix := strings.TrimSuffix(evaluate.TypeName(block), block.Type)
	candidates := slices.Clone(t.Candidates())
	for i, candidate := range candidates {
		candidates[i] = strings.TrimPrefix(candidate, prefix)
	}
	d = d.Suggest(block.Type, slices.Values(candidates))
	if d.Suggestion == "" && t.Version != "" && !t.Exact {
		// The catalogue may be older than the provider, and nothing shows this to be a slip.
		d.Severity = model.Warning
		d.Advice = "if it is newer than version " + t.Version + " of the provider, run " + eval.PullCommand
	}
	return d
}

// resolveCall finds the folder of a module: a local one, or a remote one where "init" has left it.
func resolveCall(r *eval.Resource, block *config.Block) model.Resolution {
	if block.Source == nil {
		return model.Resolution{}
	}
	address := r.Scope().Eval(block.Source, model.Reached)
	switch {
	case address.Kind == value.Failed:
		return model.Resolution{}
	case address.Kind != value.String:
		return model.Resolution{Target: address, Remote: true}
	}
	name := strings.ReplaceAll(address.Str, `\`, "/")
	isLocal := strings.HasPrefix(name, "./") || strings.HasPrefix(name, "../")
	folder := config.ModuleOf(r.Stack.Root().Template).Installed[callKey(r)]
	if isLocal {
		folder = filepath.Join(config.ModuleOf(r.Stack.Template).Dir, filepath.FromSlash(name))
	}
	if folder == "" {
		return model.Resolution{Target: address, Remote: true}
	}
	_, err := r.Stack.Files.Template(folder)
	if err == nil {
		return model.Resolution{Target: address, File: folder}
	}
	if !isLocal {
		return model.Resolution{Target: address, Remote: true}
	}
	shown := model.QuoteKey(address, address.Str)
	d := load.Unreadable(address.Str, block.Source.Node.Span, err)
	d.Message = "the module in " + shown + " cannot be read: " + source.Cause(err).Error()
	if d.Severity == model.Error && errors.Is(err, fs.ErrNotExist) {
		d.Message = "there is no module in " + shown + "; the folder is relative to the module that calls it"
	}
	refuse(r, d)
	return model.Resolution{Target: address, Remote: d.Severity != model.Error}
}

// callKey joins the names of the module calls that lead to one, as the list of installed modules does.
func callKey(r *eval.Resource) string {
	names := make([]string, len(r.Path))
	for i, step := range r.Path {
		names[i] = strings.TrimPrefix(step.Name, "module.")
	}
	return strings.Join(names, ".")
}
