package terraform

import (
	"regexp"
	"strings"
	"sync"

	"stack-lint/internal/memo"
	"stack-lint/internal/platform/terraform/config"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/syntax"
	"stack-lint/internal/syntax/hcl"
)

// anyKey matches an instance key with its brackets.
const anyKey = `\[(?:"(?:[^"\\]|\\.)*"|[^\]"]*)\]`

type addressPattern struct {
	text string
	wide bool
}

var compiledPatterns memo.Table[addressPattern, *regexp.Regexp]

// matchesAddress implements stack.Platform.MatchesAddress. A pattern is an address as Terraform writes it, with "*",
// "?" and "{a,b}". Brackets hold a key, whose quotes may be left out, and a step with no key stands for every instance.
func matchesAddress(pattern, address string, wide bool) bool {
	key := addressPattern{pattern, wide}
	compiled := compiledPatterns.GetOrCompute(key, key.compile)
	return compiled != nil && compiled.MatchString(address)
}

// compile returns nil for a pattern whose braces do not pair up.
func (p addressPattern) compile() *regexp.Regexp {
	var out strings.Builder
	out.WriteString("(?s)^")
	if p.wide {
		out.WriteString(`(?:(?:[\w-]+(?:` + anyKey + `)?)\.)*`)
	}
	wildcards := strings.NewReplacer(`\*`, ".*", `\?`, ".")
	braces := 0
	for rest := p.text; rest != ""; {
		key := leadingKey().FindString(rest)
		step := rest[:max(len(key), 1)]
		switch {
		case key != "":
			inner := `"?` + wildcards.Replace(regexp.QuoteMeta(strings.Trim(key[1:len(key)-1], `"`))) + `"?`
			if p.wide {
				inner += `|\*` // the instances that cannot be named may include this one
			}
			out.WriteString(`\[(?:` + inner + `)\]`)
		case step == ".":
			out.WriteString(`(?:` + anyKey + `)?\.`)
		case step == "{":
			braces++
			out.WriteString("(?:")
		case step == "}":
			braces--
			out.WriteString(")")
		case step == "," && braces > 0:
			out.WriteString("|")
		default:
			out.WriteString(wildcards.Replace(regexp.QuoteMeta(step)))
		}
		rest = rest[len(step):]
	}
	compiled, _ := regexp.Compile(out.String() + `(?:$|[.\[])`)
	return compiled
}

var leadingKey = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^` + anyKey) })

// formatOf implements stack.Platform.FormatOf.
func formatOf(path string) syntax.Format {
	if strings.HasSuffix(path, ".json") {
		return nil
	}
	return hcl.Parse
}

// isLookup implements stack.Platform.IsLookup.
func isLookup(r *eval.Resource) bool { return config.BlockOf(r.Definition).Mode != config.Provider }
