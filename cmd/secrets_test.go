package cmd_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"stack-lint/internal/marker"
	"stack-lint/internal/model"
	"stack-lint/internal/platform"
)

var seed = flag.Uint64("seed", 1, "the seed from which the calls that carry a secret are chosen")

// ownWriters has the test of each platform whose programs the generator here cannot write.
var ownWriters = map[string]func(*testing.T){
	"terraform": checkTerraformFunctions,
}

// TestNoFunctionGivesASecretAway sends a secret through every function of every language, into each kind of place where
// a value may be used, and looks for it in all that the two programs say.
func TestNoFunctionGivesASecretAway(t *testing.T) {
	for _, p := range platform.All() {
		dialects := p.Grammar().Dialects
		if check := ownWriters[p.Name]; check != nil {
			t.Run(p.Name, check)
			continue
		}
		if len(dialects) == 0 {
			t.Errorf("the functions of %s are not covered: teach this test to write its templates", p.Name)
		}
		for _, dialect := range dialects {
			frame, ok := frames[p.Name+" "+dialect.VersionKey]
			if !ok {
				t.Errorf("frames lacks %q", p.Name+" "+dialect.VersionKey)
				continue
			}
			// An older version is only tried for the functions that it has in a form of its own.
			tried := map[namedFunction]bool{}
			for _, version := range slices.Backward(dialect.Versions) {
				g := &generator{frame: frame, language: dialect.Language(version), random: rand.New(rand.NewPCG(*seed, 0))}
				g.addFunctions(t, tried)
				if len(g.resources) > 0 {
					t.Run(p.Name+"/"+dialect.VersionKey+"/"+version, func(t *testing.T) {
						t.Parallel()
						g.check(t, p.Name)
					})
				}
			}
		}
	}
}

type namedFunction struct {
	name        string
	function    *model.Function
	inCondition bool
}

// A generator writes one template, with a resource or a condition for each call.
type generator struct {
	frame
	language              *model.Language
	random                *rand.Rand
	resources, conditions []string
}

// addFunctions adds calls of the language's functions, except of those that have been tried.
func (g *generator) addFunctions(t *testing.T, tried map[namedFunction]bool) {
	for i, table := range []map[string]*model.Function{g.language.Functions, g.language.ConditionFunctions} {
		for _, name := range slices.Sorted(maps.Keys(table)) {
			f := namedFunction{name: name, function: table[name], inCondition: i == 1}
			if tried[f] || f.function.Removed != "" {
				continue
			}
			tried[f] = true
			if len(samples[name]) == 0 {
				t.Errorf("samples lacks the function %s", name)
			}
			for _, sample := range samples[name] {
				g.addSample(f, parse(sample))
			}
		}
	}
}

func (g *generator) addSample(f namedFunction, argument any) {
	call := func(argument any) any { return map[string]any{f.name: argument} }
	if f.inCondition {
		for _, variant := range append(variants(argument), argument) {
			name := fmt.Sprint("c", len(g.conditions))
			g.conditions = append(g.conditions, fmt.Sprintf("  %s: %s\n", name, g.write(call(variant))))
			g.addResource(g.conditional, name)
		}
		return
	}
	for _, sink := range g.sinks {
		g.addResource(sink, g.write(call(argument)))
	}
	for _, variant := range variants(argument) {
		g.addResource(pick(g.random, g.sinks), g.write(call(variant)))
	}
	// What one function has made of a secret must stay one in the next.
	const chains = 8
	for range chains {
		outer := pick(g.random, slices.Sorted(maps.Keys(g.language.Functions)))
		if len(samples[outer]) > 0 {
			chained := fillHoles(parse(pick(g.random, samples[outer])), func(string) any { return call(argument) })
			g.addResource(pick(g.random, g.sinks), g.write(map[string]any{outer: chained}))
		}
	}
}

func (g *generator) addResource(sink, call string) {
	g.resources = append(g.resources, fmt.Sprintf("  r%d: %s\n", len(g.resources), fmt.Sprintf(sink, call)))
}

// write returns an expression as JSON, with a reference to a hidden parameter in each hole.
func (g *generator) write(expression any) string {
	filled := fillHoles(expression, func(hole string) any { return map[string]any{g.reference: hole[1:]} })
	text, _ := json.Marshal(filled) // it came from JSON
	return string(text)
}

// check looks for the secrets where they are edited, and where the template is new and so all of it is listed.
func (g *generator) check(t *testing.T, platformName string) {
	conditions := ""
	if len(g.language.ConditionFunctions) > 0 {
		conditions = g.frame.conditions + strings.Join(g.conditions, "")
	}
	template := fmt.Sprintf(g.template, g.language.Version, conditions, strings.Join(g.resources, ""))
	version := func(template, secret string) map[string]string {
		files := map[string]string{
			"stack.yaml":       template,
			g.environmentName:  fmt.Sprintf(g.environment, secret),
			".stack-lint.yaml": fmt.Sprintf(stated, platformName, g.environmentName),
		}
		maps.Copy(files, g.files)
		return files
	}
	archive := &marker.Archive{Before: version(template, secretMark+"1"), Files: version(template, secretMark+"2")}
	dir := archive.Checkout(t)
	expectNoSecret(t, dir, "stack.yaml", g.environmentName)

	// The calls must be sound enough to carry a value to the output, or the above proves nothing.
	shown := strings.NewReplacer("hidden: true", "hidden: false", "NoEcho: true", "NoEcho: false").Replace(template)
	dir = (&marker.Archive{Before: version(shown, secretMark+"1"), Files: version(shown, secretMark+"2")}).Checkout(t)
	if output := runLint(t, dir, "plan", "stack.yaml", "--format", "json"); !strings.Contains(output, secretMark) {
		t.Errorf("the value is not shown even when it is not hidden:\n%.2000s", output)
	}
}

const stated = "platform: %s\nstacks:\n  - {template: stack.yaml, environments: [%s]}\n"

func parse(sample string) (argument any) {
	if err := json.Unmarshal([]byte(sample), &argument); err != nil {
		panic(sample + ": " + err.Error())
	}
	return argument
}

func pick(random *rand.Rand, from []string) string { return from[random.IntN(len(from))] }

var holes = []any{textHole, listHole, mapHole}

// fillHoles returns a copy of an expression with its holes filled.
func fillHoles(expression any, fill func(hole string) any) any {
	switch e := expression.(type) {
	case string:
		if slices.Contains(holes, expression) {
			return fill(e)
		}
	case []any:
		filled := make([]any, len(e))
		for i, item := range e {
			filled[i] = fillHoles(item, fill)
		}
		return filled
	case map[string]any:
		filled := map[string]any{}
		for key, item := range e {
			filled[key] = fillHoles(item, fill)
		}
		return filled
	}
	return expression
}

// variants returns the expressions that have a hole in place of one part of the given one, or of all of it.
func variants(expression any) []any {
	all := slices.Clone(holes)
	switch e := expression.(type) {
	case []any:
		for i, item := range e {
			for _, variant := range variants(item) {
				changed := slices.Clone(e)
				changed[i] = variant
				all = append(all, changed)
			}
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(e)) {
			for _, variant := range variants(e[key]) {
				changed := maps.Clone(e)
				changed[key] = variant
				all = append(all, changed)
			}
		}
	}
	return all
}
