package cmd_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"stack-lint/internal/marker"
	"stack-lint/internal/platform/pulumi/program"
)

// programSamples is samples for the functions of Pulumi YAML.
var programSamples = map[string][]string{
	"fn::invoke":             {`{"function": "mock:find", "arguments": {"size": "$text"}, "return": "id"}`},
	"fn::join":               {`["-", "$list"]`, `["$text", ["a", "b"]]`},
	"fn::split":              {`["-", "$text"]`},
	"fn::select":             {`[0, "$list"]`},
	"fn::stackReference":     {`["other", "$text"]`},
	"fn::toJSON":             {`{"a": "$map"}`, `{"${text}": "a-${text}"}`},
	"fn::toBase64":           {`"$text"`},
	"fn::fromBase64":         {`{"fn::toBase64": "$text"}`},
	"fn::sha1":               {`"$text"`},
	"fn::length":             {`"$list"`},
	"fn::singleOrNone":       {`["$text"]`},
	"fn::secret":             {`"$text"`},
	"fn::unsecret":           {`"$text"`},
	"fn::pulumiResourceName": {`"${target}"`},
	"fn::pulumiResourceType": {`"${target}"`},
	"fn::readFile":           {`"$text"`},
	"fn::filebase64":         {`"$text"`},
	"fn::filebase64sha256":   {`"$text"`},
	"fn::stringAsset":        {`"$text"`},
	"fn::fileAsset":          {`"$text"`},
	"fn::remoteAsset":        {`"$text"`},
	"fn::fileArchive":        {`"$text"`},
	"fn::remoteArchive":      {`"$text"`},
	"fn::assetArchive":       {`{"a": {"fn::stringAsset": "$text"}}`},
}

var programSinks = []string{
	`{type: "mock:Thing", properties: {text: %s}}`,
	`{type: "mock:Thing", properties: {size: %s}}`,
	`{type: "mock:Thing", properties: {any: %s}}`,
	`{type: "mock:Thing", properties: {kind: %s}}`,
	`{type: "mock:Thing", properties: {shape: %s}}`,
	`{type: "mock:Thing", options: {replacementTrigger: %s}}`,
	`{type: "mock:Thing", options: {protect: %s}}`,
	`{type: "mock:Thing", options: {aliases: [%s]}}`,
	`{type: "mock:Thing", get: {id: %s}}`,
	`{type: "other:Thing", properties: {any: %s}}`,
}

const mockPackage = `{"name": "mock",
"provider": {"inputProperties": {"key": {"type": "string", "willReplaceOnChanges": true}}},
"resources": {"mock:index:Thing": {"inputProperties": {
  "text": {"type": "string", "willReplaceOnChanges": true},
  "size": {"type": "integer"},
  "code": {"type": "string", "secret": true, "willReplaceOnChanges": true},
  "kind": {"$ref": "#/types/mock:index:Kind"},
  "shape": {"$ref": "#/types/mock:index:Shape"},
  "any": {"$ref": "pulumi.json#/Any", "willReplaceOnChanges": true}}}},
"types": {"mock:index:Kind": {"type": "string", "enum": [{"value": "a"}]},
  "mock:index:Shape": {"type": "object", "properties": {"a": {"type": "integer"}}}},
"functions": {"mock:index:find": {"inputs": {"properties": {"size": {"type": "integer"}}}}}}`

// programSources are the ways in which "text", "list" and "map" get a secret, which stands at each @.
var programSources = map[string]struct{ program, stack string }{
	"encrypted": {
		program: "config:\n  text: {type: string, secret: true}\n  list: {type: array, items: {type: string}}\n",
		stack: "encryptionsalt: v1:@\nconfig:\n  shop:text: {secure: @}\n  shop:list: [{secure: @}]\n" +
			"  shop:map: {a: {secure: @}}\n  mock:key:\n    secure: @\n",
	},
	"declared, but not encrypted": {
		program: "config:\n  text: {type: string, secret: true}\n  list: {type: array, items: {type: string}, secret: true}\n" +
			"  map: {type: object, secret: true}\n",
		stack: "config:\n  text: @\n  list: [@]\n  map: {@: @}\n",
	},
	"default": {
		program: "configuration:\n  text: {secret: true, default: @}\n  list: {secret: true, default: [@]}\n" +
			"  map: {secret: true, default: {@: @}}\n",
		stack: "config: {}\n",
	},
	"function": {
		program: "variables:\n  text: {fn::secret: @}\n  list: {fn::secret: [@]}\n  map: {fn::secret: {@: @}}\n",
		stack:   "config: {}\n",
	},
}

// callingResources returns the lines of resources that send a secret through every function, to each kind of place.
func callingResources(t *testing.T) string {
	random := rand.New(rand.NewPCG(*seed, 0))
	var lines []string
	add := func(sink string, expression any) {
		text, _ := json.Marshal(fillHoles(expression, func(hole string) any { return "${" + hole[1:] + "}" }))
		lines = append(lines, fmt.Sprintf("  r%d: %s\n", len(lines), fmt.Sprintf(sink, text)))
	}
	for _, sink := range programSinks {
		for _, hole := range append(slices.Clone(holes), "a-${text}", "${map.a}", "${list[3]}", "${map}-${list}") {
			add(sink, hole)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(program.Language().Functions)) {
		if len(programSamples[name]) == 0 {
			t.Errorf("programSamples lacks the function %s", name)
		}
		for _, sample := range programSamples[name] {
			add(programSinks[2], map[string]any{name: parse(sample)})
			for _, variant := range append(variants(parse(sample)), parse(sample)) {
				add(pick(random, programSinks), map[string]any{name: variant})
			}
		}
	}
	return strings.Join(lines, "")
}

func programFiles(program, stack string) map[string]string {
	return map[string]string{
		"Pulumi.yaml":                   "name: shop\nruntime: yaml\n" + program,
		"Pulumi.dev.yaml":               stack,
		".stack-lint/schemas/mock.json": mockPackage,
	}
}

func init() { ownWriters["pulumi"] = checkProgramFunctions }

func checkProgramFunctions(t *testing.T) {
	resources := "resources:\n  target: {type: \"mock:Thing\"}\n" + callingResources(t)
	for name, source := range programSources {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			version := func(secret string) map[string]string {
				return programFiles(strings.ReplaceAll(source.program, "@", secret)+resources,
					strings.ReplaceAll(source.stack, "@", secret))
			}
			dir := (&marker.Archive{Before: version(secretMark + "1"), Files: version(secretMark + "2")}).Checkout(t)
			expectNoSecret(t, dir, "Pulumi.yaml", "Pulumi.dev.yaml")
			if output := runLint(t, dir, "plan", "Pulumi.yaml"); !strings.Contains(output, "replace") {
				t.Errorf("the secret reaches no resource, so the above proves nothing:\n%.2000s", output)
			}
		})
	}
}

// TestNoSlipInAProgramGivesASecretAway edits a secret on a line that also has a finding.
func TestNoSlipInAProgramGivesASecretAway(t *testing.T) {
	const uses = "resources:\n  thing: {type: \"mock:Thing\", properties: {text: \"${text}\"}}\n"
	for name, files := range map[string][2]string{
		"broken stack":   {uses, "config:\n  text: {secure: @}}\n"},
		"broken quote":   {uses, "config:\n  text:\n    secure: \"@\n"},
		"set twice":      {uses, "config: {text: {secure: @}, text: {secure: b@}}\n"},
		"misspelt":       {uses, "confg: {text: {secure: @}}\n"},
		"not a map":      {uses, "config: [{secure: @}]\n"},
		"wrong type":     {"config:\n  text: {type: integer, secret: true, default: @}\n" + uses, "{}"},
		"broken program": {"config:\n  text: {secret: true, default: @}}\n" + uses, "{}"},
		"broken call":    {"variables:\n  text: {fn::secret: @}}\n" + uses, "{}"},
		"secret input":   {"resources:\n  thing: {type: \"mock:Thing\", properties: {code: @, size: big}}\n", "{}"},
		"no schema":      {"resources:\n  thing: {type: \"other:Thing\", properties: {password: @}}\n", "{}"},
		"setting": {"resources:\n  thing: {type: \"other:Thing\"}\n",
			"config:\n  other:apiKey: @\n  other:region: {secure: @}\n"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			version := func(secret string) map[string]string {
				return programFiles(strings.ReplaceAll(files[0], "@", secret), strings.ReplaceAll(files[1], "@", secret))
			}
			dir := (&marker.Archive{Before: version(secretMark + "1"), Files: version(secretMark + "2")}).Checkout(t)
			expectNoSecret(t, dir, "Pulumi.yaml", "Pulumi.dev.yaml")
		})
	}
}
