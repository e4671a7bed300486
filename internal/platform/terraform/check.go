package terraform

import (
	"slices"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/config"
	"stack-lint/internal/platform/terraform/evaluate"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/value"
)

// Check implements eval.Semantics.
func (semantics) Check(r *eval.Resource) {
	block := config.BlockOf(r.Definition)
	if r.Stack.Instances(r.Definition)[0] == r {
		checkDefinition(r, block)
	}
	if block.Mode != config.Call {
		r.ApplyTypeRules()
	}
	checkConditions(r.Scope(), block.Preconditions, "the precondition")
	if len(block.Postconditions)+len(block.Provisioners) == 0 {
		return
	}
	// What a resource does once it exists is no reason for others to wait.
	needs := r.Needs
	scope := r.Scope().Bind("self", evaluate.Object(r.Scope(), r, r.Span))
	checkConditions(scope, block.Postconditions, "the postcondition")
	for _, provisioner := range block.Provisioners {
		scope.Eval(provisioner, model.Reached)
	}
	r.Needs = needs
}

// checkDefinition checks what all the instances of a block share.
func checkDefinition(r *eval.Resource, block *config.Block) {
	if r.Definition.Repeat != nil {
		checkKnownAtPlan(r)
	}
	switch {
	case block.Mode == config.Call:
		checkCall(r, block)
	case block.Mode != config.Provider:
		checkProviderName(r, block.Provider)
	}
	if block.Mode != config.Call && !r.Opaque() {
		checkForm(r, r.Definition.Properties, r.Type().Properties, nil)
		checkIgnored(r)
	}
}

// refuse reports what Terraform finds in a block without evaluating it.
func refuse(r *eval.Resource, d model.Diagnostic) {
	r.Report(model.Fault{Diagnostic: d, Early: true, Parsed: true})
}

// checkProviderName reports an alias that no provider block declares.
func checkProviderName(r *eval.Resource, name config.ProviderName) {
	m := r.Stack.Template
	if name.Alias == "" || m.Incomplete || m.Resources.Get(name.String()) != nil {
		return
	}
	if required := config.ModuleOf(m).Requirements[name.Name]; required != nil && slices.Contains(required.Aliases, name.Alias) {
		return
	}
	if evaluate.FindProvider(r, name) != nil {
		return
	}
	var aliases []string
	for _, other := range m.Resources.All {
		if block := config.BlockOf(other); block.Mode == config.Provider && block.Type == name.Name {
			aliases = append(aliases, block.Name)
		}
	}
	// A top module that does not configure the provider at all leaves that to its callers, or to a generated file.
	if r.Stack.Owner != nil || len(aliases) > 0 {
		d := model.Errorf(model.RuleUndefinedResource, model.Within(name.Span, name.Alias),
			"no provider %s has the alias %s", model.Quote(name.Name), model.Quote(name.Alias))
		refuse(r, d.Suggest(name.Alias, slices.Values(aliases)))
	}
}

// checkKnownAtPlan reports a count or a for_each that is only known once other resources exist. That works if they do,
// so it is no fault where the old version has them.
func checkKnownAtPlan(r *eval.Resource) {
	over := r.Stack.RepeatValue(r.Definition)
	if over.Kind == value.Map || over.Known() || r.Stack.Reach != model.Reached {
		return
	}
	for _, address := range awaited(r.Stack, over) {
		if other := r.Stack.At(address); other.Reach() == model.Reached && other.Previous() == nil {
			word := evaluate.RepeatWord(r.Definition.Repeat)
			r.Stack.Scope().Report(model.Fault{Diagnostic: model.Errorf(model.RuleExpression, r.Definition.Repeat.Over.Node.Span,
				"%s is only known once %s exists, so the first plan fails; work it out from what is written instead",
				word, model.Quote(address))})
			return
		}
	}
}

// awaited lists the resources whose ids or computed attributes a value certainly is, or is a text or a set of.
func awaited(s *eval.Stack, v *value.Value) (addresses []string) {
	parts := v.Items
	switch {
	case v.IsTerm(value.ID) || v.IsTerm(value.Attribute):
		r := s.At(v.Term.Name)
		isComputed := v.IsTerm(value.ID) || v.Term.Schema != nil && v.Term.Schema.ReadOnly
		if isComputed && r != nil && config.BlockOf(r.Definition).Mode == config.Managed {
			return []string{r.Address}
		}
	case v.IsTerm(value.Concatenation), v.IsTerm(value.Call) && slices.Contains([]string{"length", "toset", "less", "not"}, v.Term.Name):
		parts = v.Term.Args
	case v.IsTerm(value.Choice):
		parts = v.Term.Args[:1]
	}
	for _, part := range parts {
		addresses = append(addresses, awaited(s, part)...)
	}
	return addresses
}
