package lifecycle

import (
	"fmt"
	"slices"
)

// This file is a small engine in the manner of Pulumi's: it keeps a state of URNs and ids, and applies a program to
// that. It shares nothing with the planner, which never has a state.

// A declared is a resource of a generated program. It only names resources that come before it.
type declared struct {
	key, name, kind, parent string
	// fixed replaces when it changes, and free does not. Uses is the key of one whose id is in a property that replaces.
	fixed, free int
	uses        string
	// protect and retain are "", "true" or "false".
	protect, retain string
	aliases         []formerly
}

// formerly is an alias. What is empty is as it is now.
type formerly struct {
	name, kind string
	noParent   bool
}

// A deployed is a resource in the state.
type deployed struct {
	key, types, name string
	id               int
	fixed, free, use int
	protect, retain  bool
	// formerTypes are the types in its aliases, which its children may have been under.
	formerTypes []string
}

func (d *deployed) urn() string { return d.types + "::" + d.name }

type engine struct {
	state  []*deployed
	lastID int
}

func (r declared) urnName() string {
	if r.name != "" {
		return r.name
	}
	return r.key
}

func flag3(written string, inherited bool) bool {
	return written == "true" || written == "" && inherited
}

// register works out a resource's goal, and lists the URNs that the state may have it under.
func register(r declared, byKey map[string]*deployed) (goal *deployed, urns []string) {
	parent := byKey[r.parent]
	prefix := ""
	if parent != nil {
		prefix = parent.types + "$"
	} else {
		parent = &deployed{}
	}
	goal = &deployed{
		key: r.key, types: prefix + r.kind, name: r.urnName(), fixed: r.fixed, free: r.free,
		protect: flag3(r.protect, parent.protect), retain: flag3(r.retain, parent.retain),
	}
	if used := byKey[r.uses]; used != nil {
		goal.use = used.id
	}
	for _, alias := range append([]formerly{{}}, r.aliases...) {
		name, kind := goal.name, r.kind
		if alias.name != "" {
			name = alias.name
		}
		if alias.kind != "" {
			kind = alias.kind
		}
		types := []string{prefix + kind}
		if alias.noParent {
			types = []string{kind}
		}
		for _, former := range parent.formerTypes {
			types = append(types, former+"$"+kind)
		}
		for _, t := range types {
			urns = append(urns, t+"::"+name)
			if t != goal.types || name != goal.name {
				goal.formerTypes = append(goal.formerTypes, t)
			}
		}
	}
	return goal, urns
}

// up applies a program, even where protection would stop that, and returns what happens to each key.
func (e *engine) up(program []declared) actions {
	done := actions{}
	byKey := map[string]*deployed{}
	left := slices.Clone(e.state)
	e.state = nil
	for _, r := range program {
		goal, urns := register(r, byKey)
		var old *deployed
		for _, urn := range urns {
			if at := slices.IndexFunc(left, func(d *deployed) bool { return d.urn() == urn }); at >= 0 && old == nil {
				old = left[at]
				left = slices.Delete(left, at, at+1)
			}
		}
		e.lastID++
		goal.id = e.lastID
		switch {
		case old == nil:
			done[r.key] = "create"
		case (old.fixed != goal.fixed || old.use != goal.use) && old.protect && goal.protect:
			done[r.key] = "forbidden"
		case old.fixed != goal.fixed || old.use != goal.use:
			done[r.key] = "replace"
		default:
			goal.id = old.id
			if old.free != goal.free {
				done[r.key] = "update"
			}
		}
		byKey[r.key] = goal
		e.state = append(e.state, goal)
	}
	for _, old := range left {
		switch {
		case old.protect:
			done[old.key] = "forbidden"
		case done[old.key] == "create":
			done[old.key] = "replace"
		case old.retain:
			done[old.key] = "forget"
		default:
			done[old.key] = "delete"
		}
	}
	return done
}

// programText writes a program in YAML.
func programText(program []declared) string {
	text := "name: shop\nruntime: yaml\nresources:\n"
	if len(program) == 0 {
		return "name: shop\nruntime: yaml\n"
	}
	line := func(indent int, format string, value any, isSet bool) {
		if isSet {
			text += fmt.Sprintf("%*s"+format+"\n", indent, "", value)
		}
	}
	for _, r := range program {
		line(2, "%s:", r.key, true)
		line(4, "type: %s", r.kind, true)
		line(4, "name: %s", r.name, r.name != "")
		line(4, "%s:", "properties", true)
		line(6, "fixed: %d", r.fixed, true)
		line(6, "free: %d", r.free, true)
		line(6, "uses: ${%s.id}", r.uses, r.uses != "")
		line(4, "%s:", "options", r.parent+r.protect+r.retain != "" || len(r.aliases) > 0)
		line(6, "parent: ${%s}", r.parent, r.parent != "")
		line(6, "protect: %s", r.protect, r.protect != "")
		line(6, "retainOnDelete: %s", r.retain, r.retain != "")
		line(6, "%s:", "aliases", len(r.aliases) > 0)
		for _, alias := range r.aliases {
			line(8, "- noParent: %t", alias.noParent, true)
			line(10, "name: %s", alias.name, alias.name != "")
			line(10, "type: %s", alias.kind, alias.kind != "")
		}
	}
	return text
}
