package evaluate

import (
	"slices"
	"strings"

	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/value"
)

// findCycles reports the locals and blocks of a module that wait for each other. Terraform goes by what is written,
// so a reference counts even in a branch that is not taken, and even between instances of one block.
func (l *linker) findCycles() {
	// depth is 1 plus the place in path for a declaration that is being visited, and -1 for one that is done.
	depth := make(map[string]int, len(l.declarations))
	reported := map[string]bool{}
	var path []use
	var visit func(name string)
	visit = func(name string) {
		depth[name] = len(path) + 1
		for _, next := range l.uses[name] {
			path = append(path, next)
			if start := depth[next.name]; start == 0 {
				visit(next.name)
			} else if start > 0 && !reported[name] && !reported[next.name] {
				reported[name] = true
				reported[next.name] = true
				l.report(cycleFinding(path[start-1:]))
			}
			path = path[:len(path)-1]
		}
		depth[name] = -1
	}
	for _, name := range l.declarations {
		if depth[name] == 0 {
			visit(name)
		}
	}
}

func cycleFinding(cycle []use) model.Diagnostic {
	const mostShown = 12
	first := model.Quote(cycle[len(cycle)-1].name)
	if len(cycle) == 1 {
		return model.Errorf(model.RuleCycle, cycle[0].at, "%s depends on itself", first)
	}
	d := model.Diagnostic{Rule: model.RuleCycle, Span: cycle[0].at}
	names := []string{first}
	for i, step := range cycle[:min(len(cycle)-1, mostShown)] {
		names = append(names, model.Quote(step.name))
		d = d.Note(cycle[i+1].at, "%s needs %s here", model.Quote(step.name), model.Quote(cycle[i+1].name))
	}
	if len(cycle)-1 > mostShown {
		names = append(names, "…")
	}
	d.Message = "these wait for each other: " + strings.Join(slices.Concat(names, []string{first}), " → ") +
		"; remove one of the references"
	return d
}

// reportCycle reports a value that depends on itself through the variables and outputs of modules, which only
// evaluation shows.
func reportCycle(scope model.Scope, at source.Span, subject string) *value.Value {
	d := model.Errorf(model.RuleCycle, at, "%s depends on itself, through a module's variables and outputs", subject)
	scope.Report(model.Fault{Diagnostic: d, Early: true})
	return value.Of(value.Failed)
}
