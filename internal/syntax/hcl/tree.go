package hcl

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"stack-lint/internal/source"
	"stack-lint/internal/syntax"
)

// The tags of the nodes that are not plain data. An operator is a List of its operands, tagged with the operator as
// it is written: "+", "==", "&&" or "!".
const (
	// Block is the Map that is the body of a block. Blocks takes it apart.
	Block = "block"
	// Name is a String whose Text is a name that an expression starts with.
	Name = "name"
	// Attribute is the List of an object and the String that names its attribute.
	Attribute = "attribute"
	// Index is the List of a collection and a key. It also stands for a.0.
	Index = "index"
	// Splat is the List of a source and an expression for each of its items, in which Item stands for the item.
	Splat = "splat"
	// Item is a Null; see Splat.
	Item = "item"
	// Call is the List of the String that names a function, and the arguments.
	Call = "call"
	// ExpandedCall is a Call with "..." after its last argument.
	ExpandedCall = "expanded call"
	// Template is the List of the parts of a text. %{if} is a part tagged If, and %{for} one tagged Join.
	Template = "template"
	// Join is a List that holds one For, whose results are put together as a text.
	Join = "join"
	// If is the List of a condition and the two results.
	If = "if"
	// Negate is the List of the operand of a minus sign. A negative literal is just a number.
	Negate = "negate"
	// Object is the List of the keys and values, in turn, of an object in which a key is computed.
	Object = "object"
	// For is a Map with the pairs "value_name", "in" and "value", and "key_name", "key", "if" and "grouped" where they
	// are written. "key" is there if it makes an object.
	For = "for"
	// Invalid is a Null that stands for what could not be read. As the value of an argument it may have one item, for
	// the editor: a guess at what is being typed, with an empty Invalid for each name or value that is missing.
	Invalid = "invalid"
)

// BlockOf is a block of a body.
type BlockOf struct {
	Type     string
	TypeSpan source.Span
	Labels   []Label
	// Key covers the type and the labels.
	Key source.Span
	// Body spans the braces.
	Body *syntax.Node
}

// Label is a label of a block. Its Span includes the quotes.
type Label struct {
	Text string
	Span source.Span
}

// Blocks returns the blocks of a body, in the order of the text. The body may be nil.
func Blocks(body *syntax.Node) []BlockOf {
	if body == nil {
		return nil
	}
	var blocks []BlockOf
	for i := range body.Pairs {
		if block, ok := AsBlock(&body.Pairs[i]); ok {
			blocks = append(blocks, block)
		}
	}
	return blocks
}

// AsBlock returns the block that a pair of a body stands for. It is not ok for an argument.
func AsBlock(pair *syntax.Pair) (block BlockOf, ok bool) {
	if pair.Value.Tag != Block {
		return BlockOf{}, false
	}
	// A Map has no other use for Items, so a body keeps its header there.
	header := pair.Value.Items
	block = BlockOf{Type: header[0].Text, TypeSpan: header[0].Span, Key: pair.Key, Body: pair.Value}
	if len(header) > 1 {
		block.Labels = make([]Label, len(header)-1)
	}
	for i, label := range header[1:] {
		block.Labels[i] = Label{Text: label.Text, Span: label.Span}
	}
	return block, true
}

// Arguments returns the arguments of a body, in the order of the text, as a new slice. The body may be nil.
func Arguments(body *syntax.Node) []syntax.Pair {
	if body == nil {
		return nil
	}
	arguments := make([]syntax.Pair, 0, len(body.Pairs))
	for _, pair := range body.Pairs {
		if pair.Value.Tag != Block {
			arguments = append(arguments, pair)
		}
	}
	return arguments
}

// blockNames names the pairs of the blocks of one body, as in resource.aws_instance.web[0]. No argument has such a name.
type blockNames struct{ counts map[string]int }

func (b *blockNames) next(header []*syntax.Node) string {
	var name strings.Builder
	for i, part := range header {
		if i > 0 {
			name.WriteByte('.')
		}
		name.WriteString(part.Text)
	}
	if b.counts == nil {
		b.counts = map[string]int{}
	}
	like := name.String()
	number := b.counts[like]
	b.counts[like]++
	return like + "[" + strconv.Itoa(number) + "]"
}

// IsName reports whether a text can be written as a name in an expression.
func IsName(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return hclsyntax.ValidIdentifier(text)
		}
		if !isWordByte(text[i]) {
			return false
		}
	}
	return text != "" && text[0] != '-' && (text[0] < '0' || text[0] > '9')
}
