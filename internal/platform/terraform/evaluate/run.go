package evaluate

import (
	"slices"

	"stack-lint/internal/model"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/value"
)

// run is what the evaluation of one version keeps, in eval.Run.Details.
type run struct {
	types map[typeKey]Type
	// hasUncertainTypes is set once a type has been taken from a release that may not be the module's.
	hasUncertainTypes bool
	placeholders      []string
	// formerNames is set on first use. See formerName.
	formerNames map[string]string
	// risks are the unknowns that the arguments of try and can which are being evaluated have made, and that may fail.
	risks []*value.Value
	// templateDepth counts the template files that are being rendered.
	templateDepth int
}

func runOf(s *eval.Stack) *run {
	if s.Details == nil {
		s.Details = &run{types: map[typeKey]Type{}, placeholders: findPlaceholders(s.Root())}
	}
	return s.Details.(*run)
}

// Placeholders lists the root's variables that are given no value and whose default is null or empty. Such a default
// says "not set" more often than it is meant to be deployed, so a fault that comes of it proves little.
// There are none if a file of values states the deployment.
func Placeholders(s *eval.Stack) []string { return runOf(s).placeholders }

func findPlaceholders(root *eval.Stack) (names []string) {
	if root.Environment == nil || len(root.Environment.Parameters()) > 0 {
		return nil
	}
	for _, p := range root.Template.Parameters.All {
		if _, given := root.Parameters[p.Name]; !given && isPlaceholder(p) && !slices.Contains(root.Masked, p.Name) {
			names = append(names, p.Name)
		}
	}
	return names
}

func isPlaceholder(p *model.Parameter) bool {
	if p.Default == nil {
		return false
	}
	found := false
	var visit func(v *value.Value)
	visit = func(v *value.Value) {
		_, isNumber := v.Number()
		found = found || v.Empty() && !isNumber
		// An object's optional attributes are null.
		for _, field := range v.Fields {
			visit(field.Value)
		}
	}
	visit(p.Default)
	return found
}
