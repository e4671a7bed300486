package hcl

// A Shape says what a type of block holds. A language is a tree of them, whose root stands for a file. JSON cannot be
// read without one, since it writes blocks, labels and objects alike.
type Shape struct {
	Type string
	// Labels says what each label is: "type", "name".
	Labels    []string
	Arguments []Argument
	Blocks    []*Shape
	// Open means that other arguments and blocks are allowed. Other says how JSON writes those arguments.
	Open  bool
	Other Notation
	// Once means that a body may hold only one block of this type.
	Once bool
	// Doc is one sentence for the editor.
	Doc string
}

// An Argument is an argument that a Shape names.
type Argument struct {
	Name     string
	Required bool
	Notation Notation
	Doc      string
}

// Notation says what the strings of an argument mean in JSON.
type Notation uint8

// The notations.
const (
	// Templates means that a string is a template, so "${a.b}" is a reference.
	Templates Notation = iota
	// Verbatim means that a string is just its text.
	Verbatim
	// Expressions means that a string is an expression, so "a.b" is a reference.
	Expressions
)

// Argument returns the argument of a name, or nil.
func (s *Shape) Argument(name string) *Argument {
	for i := range s.Arguments {
		if s.Arguments[i].Name == name {
			return &s.Arguments[i]
		}
	}
	return nil
}

// Block returns the shape of the nested blocks of a type, or nil.
func (s *Shape) Block(blockType string) *Shape {
	for _, block := range s.Blocks {
		if block.Type == blockType {
			return block
		}
	}
	return nil
}
