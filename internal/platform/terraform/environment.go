package terraform

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/config"
	"stack-lint/internal/source"
	"stack-lint/internal/stack"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/stack/load"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// values is the model.Environment of a root module: what its files of values give, later ones winning.
type values []value.Field

func (v values) Parameters() []value.Field                       { return v }
func (values) Default(string) *value.Value                       { return nil }
func (values) Aliases() []model.Alias                            { return nil }
func (values) Nested(string, model.Resolution) model.Environment { return values{} }

func (values) Resolve(typeName *value.Value, _, _ string) model.Resolution {
	return model.Resolution{Target: typeName}
}

// Merge implements eval.Semantics. A value takes the place of an earlier one as a whole; maps are not merged.
func (semantics) Merge(
	files []*model.EnvironmentFile, top *model.Module, _ schema.Provider, report func(model.Diagnostic),
) model.Environment {
	var merged value.MapBuilder
	for _, file := range files {
		for _, field := range file.Parameters {
			merged.Set(field)
			if top.Language != nil && !top.Incomplete && top.Parameters.Get(field.Name) == nil {
				report(undeclaredValue(field, top))
			}
		}
	}
	return values(merged.Map().Fields)
}

// undeclaredValue is the finding for a value that reaches no variable, which Terraform only warns of. One file often
// serves several modules, so it is only a warning here if it looks like a slip.
func undeclaredValue(field value.Field, top *model.Module) model.Diagnostic {
	d := model.Errorf(model.RuleUndefinedParameter, field.Key,
		"the module has no variable %s, so this value is not used", model.Quote(field.Name))
	d = d.Suggest(field.Name, top.Parameters.Names())
	if d.Suggestion == "" {
		return d.As(model.Info)
	}
	return d.As(model.Warning)
}

// Environment implements eval.Semantics. The files that Terraform loads by itself come before those that are named.
func (s semantics) Environment(run *eval.Run, top *model.Module, report func(model.Diagnostic)) model.Environment {
	var automatic []*model.EnvironmentFile
	for _, path := range automaticFiles(run.Files, top) {
		switch file, err := run.Files.Environment(path); {
		case errors.Is(err, fs.ErrNotExist):
			// It is a link to a file that is kept out of the repository.
		case err != nil:
			report(load.Unreadable(filepath.Base(path), top.Doc.File.Line(1), err))
		default:
			automatic = append(automatic, file)
		}
	}
	run.EnvironmentFiles = append(automatic, run.EnvironmentFiles...)
	return s.Merge(run.EnvironmentFiles, top, run.Types, report)
}

// automaticFiles lists the files of values in a root module's folder that need no -var-file, weakest first.
func automaticFiles(files *load.Loader, top *model.Module) []string {
	if top.Language == nil {
		return nil
	}
	listing, err := files.Read(source.ListingPath(config.ModuleOf(top).Dir))
	if err != nil {
		return nil
	}
	var first, rest []string
	for path := range strings.SplitSeq(listing.Text, "\n") {
		switch name := filepath.Base(path); {
		case !isVariablesFile(name) || useOfVariablesFile(name) != stack.Automatic:
		case strings.TrimSuffix(name, ".json") == "terraform.tfvars":
			first = append(first, path)
		default:
			rest = append(rest, path)
		}
	}
	return slices.Concat(first, rest)
}
