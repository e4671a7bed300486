package reader

import (
	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/evaluate"
	"stack-lint/internal/stack/load"
	"stack-lint/internal/syntax/hcl"
	"stack-lint/internal/value"
)

// Environment implements load.Reader, for a .tfvars or a .tfvars.json file.
func (Reader) Environment(path string, files load.Files) (*model.EnvironmentFile, error) {
	doc, err := files.Parse(path, Parse)
	if err != nil {
		return nil, err
	}
	file := &model.EnvironmentFile{Doc: doc, Broken: isBroken(doc)}
	var faults []model.Diagnostic
	for _, pair := range hcl.Arguments(doc.Root) {
		v, findings := evaluate.Constant(pair.Value)
		faults = append(faults, findings...)
		if v == nil {
			v = value.Of(value.Failed).At(pair.Value.Span)
		}
		file.Parameters = append(file.Parameters, value.Field{Name: pair.Name, Key: pair.Key, Value: v})
	}
	for _, block := range hcl.Blocks(doc.Root) {
		faults = append(faults, strayBlock(block))
	}
	file.Findings = textFindings(doc)
	if !file.Broken {
		file.Findings = append(file.Findings, faults...)
		// A block was meant to give a value.
		file.Broken = len(file.Parameters) < len(doc.Root.Pairs)
	}
	return file, nil
}

// strayBlock is the finding for a block in a file of values.
func strayBlock(block hcl.BlockOf) model.Diagnostic {
	switch {
	case block.Type == "variable" && len(block.Labels) == 1:
		return model.Errorf(model.RuleEnvironment, block.Key,
			"a file of values cannot declare a variable; move this block to a .tf file, and write NAME = VALUE here")
	case len(block.Labels) > 0:
		return model.Errorf(model.RuleEnvironment, block.Key, "a file of values holds only lines of the form NAME = VALUE")
	}
	d := notABlock(block)
	d.Rule = model.RuleEnvironment
	return d
}
