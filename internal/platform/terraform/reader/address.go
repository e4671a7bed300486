package reader

import (
	"strconv"
	"strings"

	"stack-lint/internal/model"
	"stack-lint/internal/syntax"
	"stack-lint/internal/syntax/hcl"
)

// computedKey stands in an address for a key that is an expression.
const computedKey = "[?]"

// addressOf reads an address such as module.db[0].aws_db_instance.this. It returns nil for any other expression.
func addressOf(n *syntax.Node) (address model.Address) {
	for t := traversalOf(n); len(t) > 0; {
		name, length := t.block()
		if length == 0 || len(address) > 0 && !isCall(address) {
			return nil
		}
		last := model.Step{Name: name}
		if key := t.key(length); key != nil {
			last.Key = keyText(key)
			length++
		}
		address = append(address, last)
		t = t[length:]
	}
	return address
}

func keyText(key *syntax.Node) string {
	switch {
	case !isLiteralKey(key):
		return computedKey
	case key.Kind == syntax.Int:
		return "[" + strconv.FormatInt(key.Int, 10) + "]"
	}
	return "[" + strconv.Quote(key.Text) + "]"
}

// isCall reports whether an address ends with a module call.
func isCall(address model.Address) bool { return endsIn(address, "module.") }

// endsIn reports whether the last name of an address has a prefix.
func endsIn(address model.Address, prefix string) bool {
	return strings.HasPrefix(address[len(address)-1].Name, prefix)
}

func addressText(address model.Address) string {
	parts := make([]string, len(address))
	for i, s := range address {
		parts[i] = s.Name + s.Key
	}
	return strings.Join(parts, ".")
}

// address reads an argument that must be an address. It returns nil if it is missing or faulty, which it reports.
func (r *moduleReader) address(block hcl.BlockOf, argument string) model.Address {
	n := r.require(block, argument)
	if n == nil || n.Tag == hcl.Invalid {
		return nil
	}
	address := addressOf(n)
	switch {
	case isText(n) && addressOf(hcl.Unquote(n)) != nil:
		d := model.Errorf(model.RuleStructure, n.Span, "an address is written without quotes")
		d.Fixes = []model.Fix{{Title: "Remove the quotes", Edits: []model.Edit{{Span: n.Span, Text: n.Text}}, Sure: true}}
		r.report(d)
	case address == nil:
		r.errorf(model.RuleStructure, n.Span, "%q must be an address, such as aws_instance.web or module.db", argument)
	case block.Type != "import" && !traversalOf(n).isStatic():
		r.errorf(model.RuleStructure, n.Span, `the keys in %q must be written out, as in [0] or ["a"]`, argument)
	case endsIn(address, "ephemeral.") || endsIn(address, "data.") && block.Type != "moved":
		r.errorf(model.RuleStructure, n.Span, "%s cannot name a data source or an ephemeral resource", blockNoun(block.Type))
	default:
		return address
	}
	r.mention(n)
	return nil
}
