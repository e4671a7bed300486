package cmd_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"stack-lint/internal/marker"
	"stack-lint/internal/platform/terraform/functions"
)

const sensitiveVariables = `variable "text" {
  sensitive = true
}
variable "list" {
  sensitive = true
}
variable "map" {
  sensitive = true
}
`

var (
	terraformHoles  = []string{"var.text", "var.list", "var.map"}
	terraformValues = []string{`"a"`, `"%s"`, `"(.*)"`, "0", "1", `["a", "b"]`, `{a = "b"}`}
	// terraformForms are the expressions that are no calls.
	terraformForms = []string{
		`"a${@}"`, `"%{ for x in @ }${x}%{ endfor }"`, `[for x in @ : x]`, `{ for k, v in @ : k => v }`,
		`{ for x in @ : x => 1 }`, `{ (@) = 1 }`, `@[0]`, `@[*]`, `{ a = 1 }[@]`, `@.absent`, `@ + 1`, `true ? @ : null`,
		`@ ? 1 : 2`, `try(@)`, `can(@)`, `templatefile(@, {})`, `templatestring(var.text, { a = @ })`,
		`templatefile("t.tpl", { a = @ })`,
	}
	terraformSinks = []string{
		`resource "terraform_data" "r%d" { triggers_replace = %s }`,
		`resource "random_string" "r%d" { length = %s }`,
		`resource "aws_sqs_queue" "r%d" { name = %s }`,
		`resource "aws_ebs_volume" "r%d" { availability_zone = %s }`,
		`resource "terraform_data" "r%d" { for_each = %s }`,
		`resource "acme_thing" "r%d" { size = %s }`,
		"module \"r%d\" {\n  source = \"./child\"\n  plain  = %s\n}",
	}
)

// checkTerraformFunctions gives a secret to each function in each position, with other arguments picked at random.
func checkTerraformFunctions(t *testing.T) {
	random := rand.New(rand.NewPCG(*seed, 0))
	var module strings.Builder
	module.WriteString(sensitiveVariables)
	count := 0
	add := func(expression string) {
		for _, sink := range []string{terraformSinks[0], pick(random, terraformSinks)} {
			count++
			fmt.Fprintf(&module, sink+"\n", count, expression)
		}
	}
	for _, hole := range terraformHoles {
		for _, form := range terraformForms {
			add(strings.ReplaceAll(form, "@", hole))
		}
		for _, sink := range terraformSinks {
			count++
			fmt.Fprintf(&module, sink+"\n", count, hole)
		}
		for _, name := range slices.Sorted(maps.Keys(functions.All())) {
			if strings.HasSuffix(name, "nonsensitive") {
				continue // to show the value is what it is for
			}
			arguments := make([]string, max(functions.All()[name].Min, 1))
			for position := range arguments {
				for i := range arguments {
					arguments[i] = pick(random, terraformValues)
				}
				arguments[position] = hole
				add(name + "(" + strings.Join(arguments, ", ") + ")")
			}
		}
	}
	checkout := func(module string) string {
		version := func(secret string) map[string]string {
			return map[string]string{
				"main.tf":          module,
				"t.tpl":            "${a}",
				"child/main.tf":    "variable \"plain\" { type = number }\n",
				"terraform.tfvars": fmt.Sprintf("text = %[1]q\nlist = [%[1]q]\nmap = { %[1]s = %[1]q }\n", secret),
			}
		}
		return (&marker.Archive{Before: version(secretMark + "1"), Files: version(secretMark + "2")}).Checkout(t)
	}
	expectNoSecret(t, checkout(module.String()), "main.tf", "terraform.tfvars")

	shown := checkout(strings.ReplaceAll(module.String(), "sensitive = true", ""))
	if output := runLint(t, shown, "plan", ".", "--format", "json"); !strings.Contains(output, secretMark) {
		t.Errorf("the value is not shown even when it is not sensitive:\n%.2000s", output)
	}
}

// TestNoSlipGivesATerraformSecretAway puts a finding on a line with a secret, in each way that a secret is written.
func TestNoSlipGivesATerraformSecretAway(t *testing.T) {
	variable := func(body string) string {
		return "-- main.tf --\nvariable \"code\" {\n" + body + "\n  sensitive = true\n}\n"
	}
	values := func(text string) string {
		return variable("  type = number") + "-- terraform.tfvars --\n" + text + "\n"
	}
	database := func(body string) string {
		return "-- main.tf --\nresource \"aws_db_instance\" \"db\" {\n  instance_class = \"a\"\n" + body + "\n}\n"
	}
	edited := func(text string) string {
		before := strings.ReplaceAll(strings.ReplaceAll(text, "-- main", "-- before/main"), "zqx", "zqx0")
		return text + before
	}
	for name, archive := range map[string]string{
		"a default of the wrong type":   variable("  type = number\n  default = \"zqx\""),
		"a default with no end":         variable("  default = \"zqx"),
		"a default with no quotes":      variable("  default = zqx"),
		"a default with no sign":        variable("  default \"zqx\""),
		"a default in single quotes":    variable("  default = 'zqx'"),
		"a default that is set twice":   variable("  default = \"zqx\"\n  default = \"zqx\""),
		"a default in a heredoc":        variable("  default = <<E\nzqx ${\nE"),
		"a default deep in an object":   variable("  type = map(number)\n  default = {\n    a = \"zqx\"\n  }"),
		"a misspelt default":            variable("  defalt = \"zqx\""),
		"a value of the wrong type":     values(`code = "zqx"`),
		"a value with no end":           values(`code = "zqx`),
		"a value with no quotes":        values(`code = zqx`),
		"a value with a stray quote":    values(`code = "a"zqx"`),
		"a value under a misspelt name": values(`cdoe = "zqx"`),
		"a value that is set twice":     values("code = \"zqx\"\ncode = \"zqx\""),
		"a value in a heredoc":          values("code = <<E\nzqx\nE"),
		"a value that is overridden":    values(`code = upper("zqx")`) + "-- z.auto.tfvars --\ncode = 1\n",
		"values in JSON":                variable("  type = number") + "-- terraform.tfvars.json --\n{\"code\": \"zqx\", \"b\": 1}\n",
		"broken values in JSON":         variable("") + "-- terraform.tfvars.json --\n{\"code\": \"zqx\",,}\n",
		"a default in broken JSON": variable("") +
			"-- a.tf.json --\n{\"variable\": {\"b\": {\"default\": \"zqx\", \"sensitive\": true},,}}\n",
		"an argument beside a fault":    database(`  password = "zqx${var.absent}"`),
		"an argument in a broken file":  database(`  password = "zqx" x`),
		"a heredoc beside a fault":      database("  password = <<E\nzqx ${var.absent}\nE"),
		"a misspelt argument":           database(`  pasword = "zqx"`),
		"marked by a function":          database(`  port = sensitive("zqx")`),
		"an edited argument":            edited(database(`  password = "zqx"`)),
		"sensitive by the schema alone": edited("-- main.tf --\nresource \"local_sensitive_file\" \"f\" {\n  filename = \"f\"\n  content = \"zqx\"\n}\n"),
		"given to a module": "-- main.tf --\nmodule \"m\" {\n  source = \"./m\"\n  code = \"zqx\"\n}\n" +
			strings.Replace(variable("  type = number"), "main.tf", "m/main.tf", 1),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			expectNoSecret(t, marker.Parse(archive).Checkout(t), "main.tf")
		})
	}
}
