package evaluate

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"stack-lint/internal/limits"
	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/config"
	"stack-lint/internal/source"
	"stack-lint/internal/syntax/hcl"
)

// Link checks every name in a module's expressions, whether or not evaluation gets to them. It fills in the module's
// References and adds to its Findings, so it is for the reader to call last.
func Link(m *model.Module) {
	l := &linker{module: m, uses: map[string][]use{}}
	for _, p := range m.Parameters.All {
		l.enter("", nil)
		l.variable = p.Name
		l.conditions(config.VariableOf(p).Validations)
	}
	for _, local := range m.Locals.All {
		l.enter("local."+local.Name, nil)
		l.expression(local.Value)
	}
	for _, r := range m.Resources.All {
		l.resource(r)
	}
	for _, output := range m.Outputs.All {
		l.enter("", nil)
		l.expression(output.Value)
		l.conditions(config.OutputOf(output).Preconditions)
		l.dependencies(config.OutputOf(output).DependsOn)
	}
	for _, block := range config.ModuleOf(m).Imports {
		l.enter("", nil)
		l.expression(block.ForEach)
		if block.ForEach != nil {
			l.instanceNames = []string{"each"}
		}
		l.expression(block.ID)
		// Only the keys of the address are read.
		for n := block.To; n != nil && len(n.Items) == 2; n = n.Items[0] {
			if n.Tag == hcl.Index {
				l.expression(Expression(n.Items[1]))
			}
		}
	}
	l.enter("", nil)
	l.conditions(config.ModuleOf(m).Checks)
	l.findCycles()
}

type linker struct {
	module *model.Module
	// uses lists what each local and block refers to, and declarations those in the order met.
	uses         map[string][]use
	declarations []string
	faults       int

	// declaration is the local or block at hand, or "" for what nothing can refer to.
	declaration string
	// variable is the one whose validation is at hand, or "".
	variable string
	// instanceNames are those of count, each and self that may be read here.
	instanceNames []string
	// inContent collects the faults of the dynamic block whose content is at hand. Outside one, it is nil.
	inContent *[]model.Diagnostic
}

// A use is a reference to a local or a block.
type use struct {
	name string
	at   source.Span
}

func (l *linker) enter(declaration string, instanceNames []string) {
	l.declaration = declaration
	l.variable = ""
	l.instanceNames = instanceNames
	if declaration != "" {
		l.declarations = append(l.declarations, declaration)
	}
}

func (l *linker) report(d model.Diagnostic) {
	if l.inContent != nil && d.Rule != model.RuleInputLimit {
		*l.inContent = append(*l.inContent, d)
		d = latent(d, "this fails once the dynamic block has an entry")
	}
	l.add(d)
}

func (l *linker) add(d model.Diagnostic) { l.module.Findings = append(l.module.Findings, d) }

func (l *linker) resource(r *model.Resource) {
	block := config.BlockOf(r)
	l.enter(r.Name, nil)
	l.expression(block.Source)
	l.expression(block.Version)
	l.expression(block.ProtectIf)
	l.dependencies(r.DependsOn)
	if r.Repeat != nil {
		l.expression(r.Repeat.Over)
	}
	if isCount(r.Repeat) {
		l.instanceNames = []string{"count"}
	} else if isForEach(r.Repeat) {
		l.instanceNames = []string{"each"}
	}
	if block.Mode == config.Call && r.Properties != nil {
		// The variables of a module wait each for its own argument, so the call as a whole is in no cycle.
		l.declaration = ""
		for i, item := range r.Properties.Items {
			if item.Const == nil {
				name := r.Properties.Node.Pairs[i].Name
				items := []*model.Expr{item}
				r.Properties.Items[i] = &model.Expr{Node: item.Node, Function: moduleArgument, Name: name, Items: items}
			}
		}
	}
	l.expression(r.Properties)
	l.conditions(block.Preconditions)
	for _, trigger := range block.ReplaceTriggeredBy {
		l.expression(Expression(trigger))
	}
	// What runs once the resource exists may read it, by any name.
	l.declaration = ""
	l.instanceNames = append(l.instanceNames, "self")
	l.conditions(block.Postconditions)
	for _, provisioner := range block.Provisioners {
		l.expression(provisioner)
	}
}

func (l *linker) conditions(conditions []config.Condition) {
	for _, condition := range conditions {
		l.expression(condition.Test)
		l.expression(condition.Message)
	}
}

func (l *linker) dependencies(references []model.Reference) {
	for _, reference := range references {
		l.block(reference.Name, reference.Span, reference.Span)
	}
}

func (l *linker) expression(e *model.Expr) { l.walk(e, false) }

func (l *linker) visit(e *model.Expr) {
	switch e.Function {
	case nil:
	case variableReference:
		l.note(model.Reference{Kind: model.ParameterName, Name: e.Name, Span: nameSpan(e), Listing: e.Name == l.variable})
		if l.module.Parameters.Get(e.Name) == nil {
			l.undeclared(model.RuleUndefinedParameter, "variable", e.Name, nameSpan(e), l.module.Parameters.Names())
		}
	case localReference:
		l.note(model.Reference{Kind: model.LocalName, Name: e.Name, Span: nameSpan(e)})
		l.use("local."+e.Name, e.Node.Span)
		if l.module.Locals.Get(e.Name) == nil {
			l.undeclared(model.RuleUndefinedLocal, "local value", e.Name, nameSpan(e), l.module.Locals.Names())
		}
	case blockReference:
		l.block(e.Name, e.Node.Span, nameSpan(e))
	case contextReference:
		if !slices.Contains(contextNames, e.Name) {
			d := model.Errorf(model.RuleUnknownAttribute, e.Node.Span, "there is no %s", model.Quote(e.Name))
			l.report(d.Suggest(e.Name, slices.Values(contextNames)))
		}
	case instanceName:
		if !slices.Contains(l.instanceNames, e.Name) {
			l.report(model.Errorf(model.RuleExpression, e.Node.Span,
				"%s can only be read in %s", model.Quote(e.Name), instancePlaces[e.Name]))
		}
	case traverse:
		l.instanceAttribute(e.Items[0], e.Items[1:])
	case malformed:
		l.add(model.Errorf(model.RuleExpression, e.Node.Span, "%s", e.Name))
	}
}

var instancePlaces = map[string]string{
	"count": "a block that has count",
	"each":  "a block that has for_each; a dynamic block gives its entry under its own name",
	"self":  "a provisioner, a connection or a postcondition",
}

var instanceAttributes = map[string][]string{"count": {"index"}, "each": {"key", "value"}}

// instanceAttribute checks what is read of count or each.
func (l *linker) instanceAttribute(start *model.Expr, steps []*model.Expr) {
	names := instanceAttributes[start.Name]
	readsAttribute := start.Function == instanceName && steps[0].Function == attributeStep
	if !readsAttribute || names == nil || slices.Contains(names, steps[0].Name) {
		return
	}
	d := model.Errorf(model.RuleUnknownAttribute, nameSpan(steps[0]),
		"%s has only %s", start.Name, model.Join(names, "and"))
	l.report(d.Suggest(steps[0].Name, slices.Values(names)))
}

func (l *linker) note(reference model.Reference) {
	l.module.References = append(l.module.References, reference)
}

func (l *linker) use(name string, at source.Span) {
	if l.declaration != "" {
		l.uses[l.declaration] = append(l.uses[l.declaration], use{name, at})
	}
}

var blockNouns = map[string]string{"data": "data source", "ephemeral": "ephemeral resource", "module": "module call"}

// mistakenWords are what people write in place of the first word of a reference.
var mistakenWords = map[string]string{
	"locals": "local", "vars": "var", "variable": "var", "variables": "var", "modules": "module",
}

// block notes a reference to a block, which is written at a place and has its last name at another.
func (l *linker) block(name string, at, last source.Span) {
	l.note(model.Reference{Kind: model.ResourceName, Name: name, Span: last})
	l.use(name, at)
	if l.module.Resources.Get(name) != nil {
		return
	}
	word, rest, _ := strings.Cut(name, ".")
	candidates := l.module.Resources.Names()
	switch {
	case mistakenWords[word] != "":
		candidates = slices.Values([]string{mistakenWords[word] + "." + rest})
	case l.module.Resources.Get("data."+name) != nil && !l.module.Incomplete:
		d := model.Errorf(model.RuleUndefinedResource, at, "there is no resource %s", model.Quote(name))
		d.Suggestion = "data." + name
		l.report(d.Replacing(name, d.Suggestion, true))
		return
	}
	l.undeclared(model.RuleUndefinedResource, cmp.Or(blockNouns[word], "resource"), name, at, candidates)
}

func (l *linker) undeclared(rule, noun, name string, at source.Span, candidates iter.Seq[string]) {
	l.faults++
	switch {
	case l.module.Incomplete || l.faults > limits.Faults+1:
	case l.faults > limits.Faults:
		l.report(model.Errorf(model.RuleInputLimit, at,
			"more than %d names are wrong; the rest are not reported", limits.Faults))
	default:
		l.report(model.Errorf(rule, at, "there is no %s %s", noun, model.Quote(name)).Suggest(name, candidates))
	}
}

// callFault finds what is wrong with a call as it is written.
func callFault(e *model.Expr) (d model.Diagnostic, faulty bool) {
	if e.Function != functionCall {
		return d, false
	}
	at := e.Node.Items[0].Span
	switch fn := Function(e.Name); {
	case fn == nil && isProviderFunction(e.Name):
	case fn == nil:
		d = model.Errorf(model.RuleFunction, at, "there is no function %s", model.Quote(e.Name))
		return d.Suggest(e.Name, slices.Values(FunctionNames())), true
	case fn.Removed != "":
		return model.Errorf(model.RuleFunctionPlace, at, "%s was removed from the language; %s", e.Name, fn.Removed), true
	case e.Node.Tag == hcl.Call && !takes(fn, len(e.Items)):
		return wrongCount(e, fn, len(e.Items)), true
	}
	return d, false
}
