package reader

import (
	"slices"
	"strings"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/config"
	"stack-lint/internal/platform/terraform/evaluate"
	"stack-lint/internal/source"
	"stack-lint/internal/syntax/hcl"
	"stack-lint/schema"
)

// readRefactorings reads the moved, removed and import blocks, once the resources are declared.
func (r *moduleReader) readRefactorings() {
	imported := map[string]source.Span{}
	for _, block := range r.unnamed {
		switch block.Type {
		case "moved":
			r.moved(block)
		case "removed":
			r.removed(block)
		case "import":
			r.imported(block, imported)
		}
	}
	r.checkMoves()
}

func (r *moduleReader) moved(block hcl.BlockOf) {
	from := r.address(block, "from")
	to := r.address(block, "to")
	switch {
	case from == nil || to == nil:
	case isCall(from) != isCall(to):
		r.errorf(model.RuleStructure, block.Body.Get("to").Span, `"from" and "to" must both be resources, or both be modules`)
	case slices.Equal(from, to):
		r.errorf(model.RuleStructure, block.Body.Get("to").Span, `"from" and "to" are the same address`)
	default:
		r.Moves = append(r.Moves, model.Move{
			From: from, To: to, Span: block.Key, FromSpan: block.Body.Get("from").Span, ToSpan: block.Body.Get("to").Span,
		})
	}
}

// checkMoves reports the moves that contradict each other, or the blocks of this module.
func (r *moduleReader) checkMoves() {
	bySource := map[string]*model.Move{}
	// A move of all the instances does not clash with one of the single instance that is spelt the same.
	type end struct {
		address string
		isWhole bool
	}
	sources, targets := map[end]*model.Move{}, map[end]*model.Move{}
	for i := range r.Moves {
		move := &r.Moves[i]
		from, to := addressText(move.From), addressText(move.To)
		isWhole := move.IsWhole()
		sameSource, sameTarget := sources[end{from, isWhole}], targets[end{to, isWhole}]
		declared := r.Resources.Get(from)
		switch {
		case sameSource != nil && !slices.Equal(sameSource.To, move.To):
			d := model.Errorf(model.RuleStructure, move.FromSpan, "%s is moved to two places", model.Quote(from))
			r.report(d.Note(sameSource.FromSpan, "the other move is here"))
		case sameTarget != nil && !slices.Equal(sameTarget.From, move.From):
			d := model.Errorf(model.RuleStructure, move.ToSpan, "two objects are moved to %s", model.Quote(to))
			r.report(d.Note(sameTarget.ToSpan, "the other move is here"))
		case declared != nil && (declared.Repeat == nil || move.To[len(move.To)-1].Key == "" && !isCall(move.From)):
			d := model.Errorf(model.RuleStructure, move.FromSpan,
				"%s is still declared, so it cannot be moved; rename its block, or remove this one", model.Quote(from))
			r.report(d.Note(declared.Key, "it is declared here"))
		}
		bySource[from] = move
		sources[end{from, isWhole}] = move
		targets[end{to, isWhole}] = move
	}
	r.checkMoveCycles(bySource)
}

// checkMoveCycles reports each circle of moves once.
func (r *moduleReader) checkMoveCycles(bySource map[string]*model.Move) {
	// reachedFrom gives the move with which the walk began that first came to each.
	reachedFrom := map[*model.Move]*model.Move{}
	for i := range r.Moves {
		start := &r.Moves[i]
		move := start
		for move != nil && reachedFrom[move] == nil {
			reachedFrom[move] = start
			move = bySource[addressText(move.To)]
		}
		if move != nil && reachedFrom[move] == start && r.Resources.Get(addressText(move.From)) == nil {
			r.errorf(model.RuleCycle, move.FromSpan, `the "moved" blocks lead from %s back to it`, model.Quote(addressText(move.From)))
		}
	}
}

func (r *moduleReader) removed(block hcl.BlockOf) {
	removal := config.Removal{From: r.address(block, "from"), Span: block.Key}
	if destroy := r.constant(bodyOf(block.Body, "lifecycle"), "destroy", schema.Boolean); destroy != nil {
		removal.Destroy = &destroy.Bool
	}
	for _, provisioner := range blocksOf(block.Body, "provisioner") {
		if r.keyword(provisioner.Body, "when", "destroy") == "" && provisioner.Body.Get("when") == nil {
			r.errorf(model.RuleStructure, provisioner.Key, `a provisioner in a "removed" block needs when = destroy`)
		}
		r.checkDestroyReferences(provisioner.Body)
		r.mention(provisioner.Body)
	}
	if removal.From == nil {
		return
	}
	removal.FromSpan = block.Body.Get("from").Span
	if slices.ContainsFunc(removal.From, func(s model.Step) bool { return s.Key != "" }) {
		r.errorf(model.RuleStructure, removal.FromSpan, `a "removed" block names a whole resource or module; leave out the key`)
		return
	}
	if declared := r.Resources.Get(addressText(removal.From)); declared != nil {
		d := model.Errorf(model.RuleStructure, removal.FromSpan,
			"%s is still declared; remove its block, or this one", model.Quote(declared.Name))
		r.report(d.Note(declared.Key, "it is declared here"))
		return
	}
	r.details.Removals = append(r.details.Removals, removal)
}

// imported reads an import block. Earlier holds the addresses that others import to.
func (r *moduleReader) imported(block hcl.BlockOf, earlier map[string]source.Span) {
	body := block.Body
	address := r.address(block, "to")
	r.providerName(body.Get("provider"))
	switch identity := body.Pair("identity"); {
	case identity == nil:
		r.require(block, "id")
	case body.Get("id") != nil:
		r.errorf(model.RuleStructure, identity.Key, `an "import" block cannot have both "id" and "identity"`)
	default:
		r.use(identity.Value)
	}
	if address == nil {
		r.mention(body)
		return
	}
	to := body.Get("to")
	r.mention(to)
	r.details.Imports = append(r.details.Imports, config.Import{
		To: to, ID: evaluate.Expression(body.Get("id")), ForEach: evaluate.Expression(body.Get("for_each")), Span: block.Key,
	})
	text := addressText(address)
	switch {
	case isCall(address):
		r.errorf(model.RuleStructure, to.Span, `"to" must be a resource; a module cannot be imported as a whole`)
	case earlier[text].Valid() && !strings.Contains(text, computedKey) && body.Get("for_each") == nil:
		d := model.Errorf(model.RuleDuplicateKey, to.Span, "%s is imported twice", model.Quote(text))
		r.report(d.Note(earlier[text], "the first is here"))
	case body.Get("for_each") == nil:
		earlier[text] = to.Span
	}
}
