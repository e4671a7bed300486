package graph

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

const (
	// mostEdits is how many edited lines get a box of their own.
	mostEdits = 10
	// mostOutcomes is how many fates a box lists, for a resource that has one under each of many values.
	mostOutcomes = 3
)

// A drawer makes the picture of a tree whose nodes have been chosen.
type drawer struct {
	*tree
	*Picture
	// boxOf has the box of each shown node, and restOf the one that counts its hidden children.
	boxOf, restOf map[*node]*box
}

func (t *tree) draw() *Picture {
	d := &drawer{tree: t, Picture: &Picture{}, boxOf: map[*node]*box{}, restOf: map[*node]*box{}}
	resources := d.drawChildren(t.root)
	all := t.root.descendants()
	d.boxes = append(d.drawCauses(all), resources...)
	d.drawRenames(all)
	d.drawNeeds(all)
	if len(t.notes) > 0 {
		note := &box{look: noteLook}
		for _, sentence := range t.notes {
			note.lines = append(note.lines, wrap(sentence)...)
		}
		d.boxes = append(d.boxes, note)
	}
	return d.Picture
}

// drawChildren returns the boxes of a node's shown children, and one that counts the others.
func (d *drawer) drawChildren(parent *node) (boxes []*box) {
	for _, n := range parent.children {
		if n.shown {
			d.boxOf[n] = d.drawNode(n)
			boxes = append(boxes, d.boxOf[n])
		}
	}
	if hidden := parent.hiddenChildren(); len(hidden) > 0 {
		var rest tally
		rest.add(hidden)
		d.restOf[parent] = &box{lines: wrap("and " + rest.words(d.incomplete)), look: fates[rest.worst()].look}
		boxes = append(boxes, d.restOf[parent])
	}
	return boxes
}

func (d *drawer) drawNode(n *node) *box {
	b := &box{look: fates[n.fate()].look}
	if len(n.hiddenChildren()) < len(n.children) {
		b.lines = []string{n.frameTitle()}
		b.inside = d.drawChildren(n)
		if only := b.inside[0]; len(b.inside) == 1 && len(only.inside) > 0 && b.lines[0] == n.label() {
			// A frame with nothing to say, around just one other, becomes a part of that one's title.
			only.lines[0] = n.label() + "/" + only.lines[0]
			return only
		}
		return b
	}
	b.lines = []string{n.label()}
	if n.typeName != "" {
		b.lines = append(b.lines, shortType(n.typeName))
	}
	for _, change := range n.changes[:min(len(n.changes), mostOutcomes)] {
		b.lines = append(b.lines, wrap(change.outcome())...)
	}
	if more := len(n.changes) - mostOutcomes; more > 0 {
		b.lines = append(b.lines, fmt.Sprintf("and in %d more cases", more))
	}
	if n.unexamined {
		b.lines = append(b.lines, "not examined")
	}
	if len(n.children) > 0 {
		var contents tally
		contents.add(n.children)
		b.lines = append(b.lines, wrap("holds "+contents.words(d.incomplete))...)
		b.look = fates[n.worst()].look
	}
	return b
}

// frameTitle is the one line above the resources that a node holds. That those are updated says enough about it.
func (n *node) frameTitle() string {
	title := n.label()
	for _, change := range n.changes {
		if change.fate() == n.fate() && n.fate() != updated {
			title += ": " + clip(change.outcome())
			break
		}
	}
	if n.unexamined {
		title += " (not examined)"
	}
	return title
}

// qualifiedType matches a type's name that has a slash and is no path, such as "aws:s3/bucket:Bucket".
var qualifiedType = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\w-]+:\w[\w./-]*:\w+$`) })

// shortType gives a nested template's file without its folder. Of a URL, that also drops a password or a token.
func shortType(name string) string {
	if strings.Contains(name, "/") && !qualifiedType().MatchString(name) {
		name, _, _ = strings.Cut(name, "?")
		name = path.Base(name)
		name = name[strings.LastIndex(name, "@")+1:]
	}
	return clip(name)
}

// shortPath leaves out the first folders of a long path.
func shortPath(name string) string {
	const longest = 32
	parts := strings.Split(name, "/")
	for len(name) > longest && len(parts) > 1 {
		parts = parts[1:]
		name = "…/" + strings.Join(parts, "/")
	}
	return clip(name)
}

// standIn returns the box in which a node is drawn or counted, and the outermost node that the box stands for.
func (d *drawer) standIn(n *node) (*box, *node) {
	if n.shown {
		return d.boxOf[n], n
	}
	if rest := d.restOf[n.parent]; rest != nil {
		return rest, n
	}
	return d.standIn(n.parent)
}

// drawCauses adds an arrow to each loss from what brings it about, and returns the boxes of the edits.
func (d *drawer) drawCauses(all []*node) []*box {
	edits := editBoxes{byPlace: map[string]*box{}}
	type ends struct{ from, to *box }
	var order []ends
	triggers := map[ends][]trigger{}
	// The edits behind what is shown are the first to get a box.
	isHidden := func(n *node) bool { return !n.shown }
	shown := slices.DeleteFunc(slices.Clone(all), isHidden)
	hidden := slices.DeleteFunc(slices.Clone(all), func(n *node) bool { return n.shown })
	for _, n := range slices.Concat(shown, hidden) {
		to, target := d.standIn(n)
		for _, s := range n.triggers {
			var from *box
			if s.upstream != "" {
				upstream, origin := d.standIn(d.byAddress[s.upstream])
				if upstream == to {
					continue
				}
				// An arrow cannot join a frame to what is inside it.
				if !origin.holds(target) && !target.holds(origin) {
					from = upstream
				}
			}
			if from == nil {
				from = edits.boxFor(s.edit)
			}
			if !n.shown {
				s.property = ""
			}
			key := ends{from, to}
			if triggers[key] == nil {
				order = append(order, key)
			}
			triggers[key] = append(triggers[key], s)
		}
	}
	for _, key := range order {
		d.arrows = append(d.arrows, causeArrow(key.from, key.to, triggers[key]))
	}
	return edits.boxes
}

// causeArrow is the one arrow for all the ways in which one box destroys another.
func causeArrow(from, to *box, triggers []trigger) arrow {
	const mostProperties = 2
	a := arrow{from: from, to: to, kind: destroysElsewhere}
	var properties []string
	for _, s := range triggers {
		if !s.elsewhere {
			a.kind = destroys
		}
		if s.property != "" && !slices.Contains(properties, s.property) {
			properties = append(properties, s.property)
		}
	}
	if len(properties) > mostProperties {
		properties = append(properties[:mostProperties], "…")
	}
	a.label = clip(strings.Join(properties, ", "))
	return a
}

// editBoxes makes a box for each edited line, and one for all that come after mostEdits.
type editBoxes struct {
	boxes   []*box
	byPlace map[string]*box
}

func (e *editBoxes) boxFor(place string) *box {
	if b := e.byPlace[place]; b != nil {
		return b
	}
	if len(e.boxes) <= mostEdits {
		e.boxes = append(e.boxes, &box{lines: []string{"edit", shortPath(place)}, look: editLook})
	} else {
		e.boxes[mostEdits].lines = []string{fmt.Sprint(len(e.byPlace)+1-mostEdits, " more edits")}
	}
	e.byPlace[place] = e.boxes[len(e.boxes)-1]
	return e.byPlace[place]
}

func (d *drawer) drawRenames(all []*node) {
	for _, n := range all {
		for _, change := range n.changes {
			if to := d.boxOf[d.byAddress[change.RenamedTo]]; n.shown && change.RenamedTo != "" && to != nil {
				d.arrows = append(d.arrows, arrow{from: d.boxOf[n], to: to, kind: renamed, label: "renamed?"})
				break
			}
		}
	}
}
