package assist

import (
	"cmp"
	"slices"
	"strings"

	"stack-lint/internal/authoring"
	"stack-lint/internal/platform/pulumi/packages"
	"stack-lint/internal/platform/pulumi/program"
	"stack-lint/internal/stack/read"
	"stack-lint/internal/syntax"
)

// mostTokens bounds the tokens that one completion offers. There are thousands, and more typing narrows them.
const mostTokens = 200

// packagesInUse lists the packages whose resources or functions the program has.
func (f *file) packagesInUse() (names []string) {
	for _, token := range slices.Concat(f.typesInUse(), f.functionsInUse()) {
		if pkg := packages.PackageOf(token); pkg != "pulumi" && !slices.Contains(names, pkg) {
			names = append(names, pkg)
		}
	}
	return names
}

func (f *file) typesInUse() (tokens []string) {
	for _, r := range f.module.Resources.All {
		if r.Type.Str != "" && !f.isAtCursor(r.Type.Span) {
			tokens = append(tokens, r.Type.Str)
		}
	}
	return tokens
}

func (f *file) functionsInUse() (tokens []string) {
	read.Walk(f.programDoc().Root, func(n *syntax.Node) {
		for i, pair := range n.Pairs {
			token, _ := invocationOf(&n.Pairs[i])
			written := cmp.Or(child(pair.Value, "function"), n.Pairs[i].KeyNode())
			if _, ok := packages.ParseToken(token); ok && !f.isAtCursor(written.Span) {
				tokens = append(tokens, token)
			}
		}
	})
	return tokens
}

// resourceTokens lists every type that is known, and the provider of each package.
func (f *file) resourceTokens() []string {
	tokens := append(f.typesInUse(), program.StackReference)
	providers := map[string]bool{}
	for _, text := range f.types().Types() {
		// The project's schemas may be for other platforms too.
		if token, ok := packages.ParseToken(text); ok && token.Module != "" {
			tokens = append(tokens, token.Short())
			providers[packages.PackageOf(text)] = true
		}
	}
	for _, pkg := range f.packagesInUse() {
		providers[pkg] = true
	}
	for pkg := range providers {
		tokens = append(tokens, packages.ProviderPrefix+pkg)
	}
	return tokens
}

// functionTokens lists the functions of the packages in use, and of the one that is being typed.
func (f *file) functionTokens(typed string) []string {
	tokens := f.functionsInUse()
	for _, pkg := range append(f.packagesInUse(), packages.PackageOf(typed)) {
		own := packages.FunctionNames(f.types(), pkg)
		if len(own) == 0 {
			own = packages.LikelyFunctions(pkg)
		}
		tokens = append(tokens, own...)
	}
	return tokens
}

// bestTokens returns the tokens that match what is typed, best first: those that have it in one piece, and among them
// those of the packages in use. Until a package is typed, "package:" is offered for each.
func (f *file) bestTokens(tokens []string, typed string) []string {
	if !strings.Contains(typed, ":") {
		starts := map[string]bool{}
		for _, token := range tokens {
			starts[token[:strings.IndexByte(token, ':')+1]] = true
		}
		for start := range starts {
			tokens = append(tokens, start)
		}
	}
	inUse := f.packagesInUse()
	typed = strings.ToLower(typed)
	type match struct {
		token string
		rank  int
	}
	var matches []match
	for _, token := range tokens {
		if !authoring.Matches(typed, token) {
			continue
		}
		lower := strings.ToLower(token)
		isPackage := strings.HasSuffix(token, ":")
		closeness := slices.Index([]bool{
			isPackage && strings.HasPrefix(lower, typed),
			strings.HasPrefix(lower, typed) || strings.HasSuffix(lower, ":"+typed),
			strings.Contains(lower, typed),
			true,
		}, true)
		rank := 2 * closeness
		if !slices.Contains(inUse, packages.PackageOf(token)) {
			rank++
		}
		matches = append(matches, match{token, rank})
	}
	slices.SortFunc(matches, func(a, b match) int { return cmp.Or(a.rank-b.rank, strings.Compare(a.token, b.token)) })
	matches = slices.Compact(matches)
	best := make([]string, min(len(matches), mostTokens))
	for i := range best {
		best[i] = matches[i].token
	}
	return best
}
