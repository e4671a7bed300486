package program

import (
	"slices"
	"strings"

	"stack-lint/internal/model"
	"stack-lint/internal/stack/read"
	"stack-lint/internal/syntax"
)

// entries are the pairs of a map whose keys have been checked.
type entries struct {
	pairs []syntax.Pair
	// faulty names the keys whose values have the wrong kind, or that an unknown key is a misspelling of.
	faulty []string
}

// pair returns a sound entry, whatever the letter case of its key, or nil.
func (e entries) pair(name string) *syntax.Pair {
	for i := range e.pairs {
		if pair := &e.pairs[i]; len(pair.Name) == len(name) && strings.EqualFold(pair.Name, name) && !e.isFaulty(name) {
			return pair
		}
	}
	return nil
}

func (e entries) node(name string) *syntax.Node {
	if pair := e.pair(name); pair != nil {
		return pair.Value
	}
	return nil
}

func (e entries) isFaulty(name string) bool { return slices.Contains(e.faulty, name) }

// keys checks the keys of a map, which may be nil, and the kinds of their values. Where names the map in messages.
func (r *reader) keys(n *syntax.Node, keys model.Keys, where string) entries {
	found := entries{pairs: pairsOf(n)}
	for i := range found.pairs {
		pair := &found.pairs[i]
		switch key := keyNamed(keys, pair.Name); {
		case key == nil:
			d := unknownKey(pair, keys, where)
			if d.Suggestion != "" && !keys.Lax && n.Pair(d.Suggestion) == nil {
				found.faulty = append(found.faulty, d.Suggestion)
			}
			r.report(d)
		case len(key.Kinds) > 0 && !slices.Contains(key.Kinds, pair.Value.Kind) && (!key.Calls || !isAccess(pair.Value)):
			r.report(read.WrongKind(model.RuleStructure, pair, key.Kinds...))
			found.faulty = append(found.faulty, key.Name)
		}
	}
	return found
}

func unknownKey(pair *syntax.Pair, keys model.Keys, where string) model.Diagnostic {
	if keys.For(RoleOptions) != nil && keyNamed(OptionKeys, pair.Name) != nil {
		return model.Errorf(model.RuleUnknownKey, pair.Key,
			`%s is an option; put it under "options"`, model.Quote(pair.Name))
	}
	d := read.UnknownKey(pair, keys, where)
	isTolerated := pair.Name == "condition" || pair.Name == "metadata"
	if keys.For(RoleOptions) != nil && isTolerated {
		d.Severity = model.Warning
		d.Aside = "Pulumi ignores it"
	}
	return d
}

// isAccess reports whether a node is a string that may give a value of any kind.
func isAccess(n *syntax.Node) bool { return n.Is(syntax.String) && strings.HasPrefix(n.Text, "${") }
