package scalar

import (
	"strconv"
	"strings"

	"stack-lint/internal/syntax/tree"
)

// AsVersion12 corrects the type that Resolve gave a plain scalar to that of YAML 1.2, as Go's libraries apply it.
func AsVersion12(n *tree.Node) {
	switch n.Kind {
	case tree.Bool:
		if !strings.EqualFold(n.Text, "true") && !strings.EqualFold(n.Text, "false") {
			n.Kind = tree.String
			n.Bool = false
		}
	case tree.Int, tree.Float:
		if strings.Contains(n.Text, ":") {
			n.Kind = tree.String
		}
	case tree.String:
		if strings.Trim(n.Text, "0123456789+-.eEo") != "" {
			return
		}
		if integer, err := strconv.ParseInt(n.Text, 0, 64); err == nil {
			n.Kind = tree.Int
			n.Int = integer
		} else if number, err := strconv.ParseFloat(n.Text, 64); err == nil {
			n.Kind = tree.Float
			n.Float = number
		}
	}
}
