package lifecycle

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"stack-lint/internal/model"
	"stack-lint/internal/platform"
	"stack-lint/internal/source"
	"stack-lint/internal/stack"
	"stack-lint/internal/stack/plan"
	"stack-lint/schema"
)

// clusterFiles are a stack with a large group. Each <slot> is filled with one of its clusterChoices.
var clusterFiles = map[string]string{
	"stack.yaml": `heat_template_version: rocky
parameters:
  label: {type: string}
  big: {type: boolean, default: false}
  size: {type: number, default: <size>}
  zone: {type: string, default: <zone>}
resources:
  net: {type: OS::Neutron::Net, properties: {tenant_id: <tenant>}}
  store: {type: OS::Cinder::Volume, properties: {size: 1}}
  <nodes>:
    type: OS::Heat::ResourceGroup
    properties:
      count: <count>
      <groupOption>
      resource_def:
        type: <memberType>
        properties:
          name: <name>
          index: "%index%"
          zone: {get_param: zone}
          big: {get_param: big}
          net: {get_resource: net}
          store: {get_resource: store}
  plain:
    type: OS::Heat::ResourceGroup
    properties:
      count: <plainCount>
      resource_def: {type: OS::Cinder::Volume, properties: {size: 1, name: <name>, availability_zone: <zone>}}
  scaled:
    type: OS::Heat::AutoScalingGroup
    properties:
      min_size: <scaledCount>
      max_size: 20
      resource: {type: OS::Nova::Server, properties: {flavor: f, image: i, availability_zone: <zone>}}
  <early>
  <late>
outputs:
  addresses: {value: {get_attr: [<nodes>, address]}}
  names: {value: {get_attr: [<nodes>, attributes, told]}}
`,
	"member.yaml": memberTemplate,
	"other.yaml":  strings.Replace(memberTemplate, "flavor: <flavor>", "flavor: huge", 1),
	"env.yaml":    "resource_registry:\n  My::Member: member.yaml\n  <setting>\n",
}

const memberTemplate = `heat_template_version: rocky
parameters:
  name: {type: string, <nameOption>}
  index: {type: <indexType>}
  zone: {type: string}
  big: {type: boolean}
  net: {type: string}
  store: {type: string}
  zones: {type: json, default: <zones>}
resources:
  port: {type: OS::Neutron::Port, properties: {network: {get_param: net}, <portOption>}}
  <disk>:
    type: OS::Cinder::Volume
    <diskOption>
    properties: {size: <diskSize>, availability_zone: <diskZone>}
  server:
    type: OS::Nova::Server
    properties:
      name: {get_param: name}
      image: <image>
      flavor: <flavor>
      networks: [{port: {get_resource: port}}]
      user_data: <script>
      <serverOption>
  <extra>
outputs:
  address: {value: {get_attr: [port, fixed_ips, 0, ip_address]}}
  port: {value: {get_resource: port}}
  disk: {value: {get_resource: <disk>}}
  told: {value: <told>}
  <idOutput>
`

// readers read from the group.
var readers = []string{
	"",
	"{type: OS::Heat::SoftwareConfig, properties: {config: {list_join: [' ', {get_attr: [<nodes>, told]}]}}}",
	"{type: OS::Heat::SoftwareConfig, properties: {config: {list_join: [' ', {get_attr: [<nodes>, address]}]}}}",
	"{type: OS::Heat::SoftwareConfig, properties: {config: {get_attr: [<nodes>, resource.5.address]}}}",
	"{type: OS::Heat::SoftwareConfig, properties: {config: {get_attr: [<nodes>, refs, 6]}}}",
	"{type: OS::Heat::Value, properties: {value: {get_attr: [plain, refs_map]}}}",
	"{type: OS::Heat::Value, properties: {value: {get_attr: [scaled, outputs_list, first_address]}}}",
	"{type: OS::Heat::Value, metadata: {all: {get_attr: [<nodes>, port]}}, properties: {value: 1}}",
	"{type: OS::Heat::SoftwareDeploymentGroup, properties: {config: c, servers: {get_attr: [<nodes>, refs_map]}}}",
	"{type: OS::Neutron::FloatingIP, properties: {floating_network: public, port_id: {get_attr: [<nodes>, resource.5.port]}}}",
	"{type: OS::Nova::KeyPair, properties: {name: node-4}}",
	"{type: OS::Cinder::Volume, properties: {size: 1, availability_zone: a}}",
	"{type: OS::Nova::Server, properties: {flavor: f, image: i, availability_zone: <zone>, block_device_mapping_v2: " +
		"[{volume_id: {get_attr: [plain, refs, 4]}, delete_on_termination: true}]}}",
	"{type: OS::Nova::Server, properties: {flavor: f, image: i, security_groups: {get_attr: [<nodes>, port]}}}",
}

func namedAll(name string, definitions []string) (resources []string) {
	for _, definition := range definitions {
		if definition != "" {
			definition = name + ": " + definition
		}
		resources = append(resources, definition)
	}
	return resources
}

// clusterChoices has the usual text of each slot first. Many of the others give the index a say for only some members.
var clusterChoices = map[string][]string{
	"nodes":       {"nodes", "workers"},
	"count":       {"14", "9", "23", "104", "3", "0", "{get_param: size}", "{get_param: label}"},
	"size":        {"13", "16"},
	"plainCount":  {"9", "13"},
	"scaledCount": {"9", "13"},
	"zone":        {"a", "b"},
	"tenant":      {"t", "u"},
	"memberType":  {"member.yaml", "My::Member", "other.yaml", "Unknown::Member", "https://example.com/member.yaml"},
	"groupOption": {
		"", "index_var: '%i%'", "index_var: node", "removal_policies: [{resource_list: ['4']}]",
		"removal_policies: [{resource_list: ['0', '11', '12']}]",
	},
	"name": {
		"node-%index%", "host-%index%", "node-5", "node-1%index%", "node-%index%1", "'%index%12'", "'21%index%'", "'%index%'",
		"{list_join: ['-', [{get_param: label}, '%index%']]}", "a-name-that-is-just-short-enough-to-be-quoted-%index%",
	},
	"setting": {
		"",
		"resources: {nodes: {'5': {restricted_actions: update}}}",
		"resources: {nodes: {'*': {server: {restricted_actions: replace}}}}",
		"resources: {nodes: {'[!4]*': {server: {restricted_actions: replace}}}}",
		"resources: {nodes: {'7': {'My::Member': other.yaml}}}",
		"resources: {nodes: {'6': {port: {'OS::Neutron::Port': 'OS::Heat::None'}}}}",
		"resources: {plain: {'1*': {restricted_actions: replace}}}",
	},
	"early": namedAll("early", readers),
	"late":  namedAll("zlate", readers),
	"nameOption": {
		"", "hidden: true", "immutable: true", "constraints: [{allowed_pattern: '.*[^6]'}]", "constraints: [{length: {max: 6}}]",
	},
	"indexType":  {"string", "number", "json", "comma_delimited_list"},
	"zones":      {"[a, a, a, a, a, a, a, a, a]", "[a, a, a, a, b, a, a, a, a]"},
	"portOption": {"", "name: {get_param: name}", "fixed_ips: [{ip_address: 10.0.0.1}]", "mac_address: {get_param: name}"},
	"disk":       {"disk", "data"},
	"diskSize":   {"5", "4", "{get_param: index}", "{if: [{equals: [{get_param: big}, true]}, 3, 5]}"},
	"diskZone": {
		"{get_param: zone}", "{get_param: [zones, {get_param: index}]}", "{get_param: name}", "node-5",
		"{if: [{equals: [{get_param: index}, '6']}, b, a]}", "{if: [{equals: [{get_param: big}, true]}, {get_param: name}, a]}",
		"{str_split: ['5', {get_param: name}, 0]}", "{str_replace: {template: {get_param: name}, params: {e-4: x}}}",
		"{list_join: ['', {repeat: {for_each: {'7': ['8']}, template: {get_param: name}}}]}",
		"{yaql: {expression: '$.data.endsWith(\"3\")', data: {get_param: name}}}",
	},
	"diskOption": {
		"", "deletion_policy: Retain", "condition: {not: {equals: [{get_param: index}, '4']}}",
		"condition: {contains: [{get_param: name}, [node-3, node-11]]}", "condition: {not: {get_param: big}}",
	},
	"image":  {"i", "j"},
	"flavor": {"f", "g"},
	"script": {
		"{str_replace: {template: \"echo NAME\\nrun 1\", params: {NAME: {get_param: name}}}}",
		"{str_replace: {template: \"echo NAME\\nrun 2\", params: {NAME: {get_param: name}}}}",
		"{list_join: [' ', [{get_param: name}, {get_attr: [port, fixed_ips, 0, ip_address]}]]}",
		"{get_param: name}", "{digest: [md5, {get_param: name}]}",
	},
	"serverOption": {
		"", "key_name: k", "metadata: {name: {get_param: name}}", "user_data_update_policy: IGNORE",
		"block_device_mapping_v2: [{volume_id: {get_resource: <disk>}, delete_on_termination: true}]",
		"block_device_mapping_v2: [{volume_id: {get_param: store}, delete_on_termination: true}]",
	},
	"extra": namedAll("extra", []string{
		"",
		"{type: OS::Neutron::FloatingIP, properties: {floating_network: public, port_id: {get_resource: port}}}",
		"{type: OS::Nova::KeyPair, properties: {name: {get_param: name}}}",
		"{type: OS::Nova::Flavor, properties: {name: one, vcpus: 1, ram: <diskSize>}}",
		"{type: OS::Cinder::VolumeAttachment, properties: {instance_uuid: {get_resource: server}, volume_id: {get_resource: <disk>}}}",
		"{type: OS::Heat::Value, properties: {value: {get_param: name}}}",
		"{type: OS::Heat::Value, properties: {type: number, value: {get_param: index}}}",
		"{type: OS::Heat::SoftwareDeployment, properties: {config: c, server: {get_resource: server}, input_values: {n: {get_param: name}}}}",
		"{type: OS::Heat::ResourceGroup, properties: {count: 8, resource_def: " + innerMember + "}}",
		"{type: OS::Heat::ResourceGroup, properties: {count: 16, index_var: '1', resource_def: " + innerMember + "}}",
		"{type: OS::Heat::ResourceGroup, properties: {count: {get_param: index}, resource_def: {type: OS::Heat::RandomString}}}",
		"{type: Vendor::Thing, properties: {name: {get_param: name}}}",
	}),
	"told": {
		"{get_param: name}", "{get_attr: [server, name]}", "{get_attr: [server, first_address]}",
		"{list_join: [':', [{get_param: name}, {get_resource: port}]]}", "{get_attr: [<disk>, availability_zone]}",
	},
	"idOutput": {"", "OS::stack_id: {value: {get_resource: server}}", "OS::stack_id: {value: {get_param: name}}"},
}

const innerMember = "{type: OS::Heat::SoftwareConfig, properties: {config: {get_param: name}, group: '%index%'}}"

var slotPattern = regexp.MustCompile(`<[a-zA-Z]+>`)

// A cluster is one version of clusterFiles: the text of each slot that does not have its usual one.
type cluster map[string]string

func (c cluster) fill(text string) string {
	return slotPattern.ReplaceAllStringFunc(text, func(slot string) string {
		name := strings.Trim(slot, "<>")
		chosen, unusual := c[name]
		if !unusual {
			chosen = clusterChoices[name][0]
		}
		return c.fill(chosen)
	})
}

func (c cluster) version() stack.Version {
	files := source.Memory{}
	for name, text := range clusterFiles {
		files[absolute(name)] = c.fill(text)
	}
	return stack.Version{Files: files, Template: absolute("stack.yaml"), Environments: []string{absolute("env.yaml")}}
}

// varied returns the cluster with new choices for some slots.
func (c cluster) varied(t *rapid.T, fewest, most int) cluster {
	next := maps.Clone(c)
	slots := rapid.Permutation(keys(clusterChoices)).Draw(t, "slots")
	for _, slot := range slots[:rapid.IntRange(fewest, most).Draw(t, "number")] {
		next[slot] = rapid.SampledFrom(clusterChoices[slot]).Draw(t, slot)
	}
	return next
}

func clusterUpdate(before, after cluster) stack.Request {
	old := before.version()
	return stack.Request{Platform: platform.Named("heat"), New: after.version(), Old: &old, Unedited: true}
}

// everything writes out all that a user can learn from a result, one fact on a line.
func everything(result *stack.Result) (lines []string) {
	add := func(facts ...any) { lines = append(lines, fmt.Sprintf("%+v", facts)) }
	place := func(span source.Span) string {
		if !span.Valid() {
			return ""
		}
		return fmt.Sprint(span.File.Path, ":", span.Start, "-", span.End)
	}
	for _, d := range result.Diagnostics {
		add(place(d.Span), d.Severity, d.Rule, d.Address, d.Property, d.Text(), d.Where)
		for _, note := range d.Related {
			add("note", place(note.Span), note.Message)
		}
		for _, loss := range d.Losses {
			add("loss", loss.Address, loss.Type, place(loss.Span), loss.Stateless, len(loss.Owners), len(loss.Chain))
		}
	}
	for _, c := range slices.Concat(result.Plan.Changes, result.Plan.Elsewhere) {
		add(c.Address, c.Type, c.Action, c.Rebuild, c.Partial, c.Blocked, c.Retained, c.RenamedTo, c.Loses, place(c.Span), c.When)
		for _, r := range c.Reasons {
			add(c.Address, r.Property, r.Message, r.Old, r.New, r.Remedy, r.Forces, place(r.Edit))
			for _, step := range r.Chain {
				add(c.Address, place(step.Span), step.Message)
			}
		}
	}
	for _, u := range result.Plan.Unexamined {
		add(place(u.Span), u.Address, u.Why)
	}
	add(result.Plan.Rejected, result.Plan.Base)
	return lines
}

// sharesSoundly fails unless sharing leaves the result of a request as it is, and reports whether it saved work.
func sharesSoundly(t rapid.TB, request stack.Request, title string) (saved bool) {
	t.Helper()
	shared := stack.Run(request)
	request.Unshared = true
	unshared := stack.Run(request)
	got := append(everything(shared), "the end")
	want := append(everything(unshared), "the end")
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			t.Fatalf("%s:\nshared:   %s\nunshared: %s", title, got[i], want[i])
		}
	}
	isEvaluated := func(result *stack.Result) bool {
		r := result.Stack.Nearest("nodes/7/server")
		return r != nil && r.Name == "server"
	}
	return !isEvaluated(shared) && isEvaluated(unshared)
}

func TestSharingChangesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before := cluster{}.varied(t, 0, 8)
		after := before.varied(t, 1, 4)
		request := clusterUpdate(before, after)
		request.Stated = rapid.Bool().Draw(t, "stated")
		failed := rapid.SampledFrom([]string{"", "", "nodes/6/server", "nodes/1", "plain/3"}).Draw(t, "failed")
		request.Forced = func(address string, _ *schema.Type) *schema.Impact {
			if address != failed {
				return nil
			}
			return &schema.Impact{Effect: schema.Replace, Reason: "it has failed"}
		}
		sharesSoundly(t, request, fmt.Sprintf("from %q to %q", before, after))
	})
}

// Each choice is tried once as an edit, with little else in the way, as chance would take long to come by them all.
func TestSharingChangesNothingForEachEdit(t *testing.T) {
	saved := 0
	for _, slot := range keys(clusterChoices) {
		for _, choice := range clusterChoices[slot][1:] {
			edited := cluster{slot: choice, "zone": "b"}
			if sharesSoundly(t, clusterUpdate(cluster{}, edited), fmt.Sprintf("to %q", edited)) {
				saved++
			}
		}
	}
	if saved < 60 {
		t.Errorf("members shared under only %d edits", saved)
	}
}

// choose returns a cluster from pairs of a slot and a part of its text, by which one of its choices is found.
func choose(pairs ...string) cluster {
	c := cluster{}
	for pair := range slices.Chunk(pairs, 2) {
		choices := clusterChoices[pair[0]]
		c[pair[0]] = choices[slices.IndexFunc(choices, func(text string) bool { return strings.Contains(text, pair[1]) })]
	}
	return c
}

// In each case a member in the middle of the group fares otherwise than those at its ends, in the plan or the findings.
func TestOneMemberIsSingledOut(t *testing.T) {
	for _, c := range []struct {
		before, after cluster
		address       string
		action        plan.Action
	}{
		{choose("diskZone", "zones"), choose("diskZone", "zones", "zones", "b"), "nodes/4/disk", plan.Replace},
		{choose("diskZone", "get_param: name"), choose("diskZone", "repeat"), "nodes/7/disk", plan.Replace},
		{choose("diskZone", "get_param: name"), choose("diskZone", "str_replace"), "nodes/4/disk", plan.Replace},
		{choose(), choose("diskOption", "'4'"), "nodes/4/disk", plan.Delete},
		{choose(), choose("groupOption", "'4'"), "nodes/4/disk", plan.Delete},
		{choose(), choose("setting", "'5'"), "nodes/5", plan.Forbidden},
		{choose("name", "node-5"), choose(), "nodes/5/server", plan.None},
		{choose("name", "%12"), choose("name", "21%"), "nodes/2/server", plan.None},
		{choose("nameOption", "^6"), choose("nameOption", "^6", "name", "host"), "nodes/6/server", plan.None},
		{choose("early", "FloatingIP"), choose("extra", "FloatingIP"), "nodes/5/extra", plan.Create},
		{choose("extra", "FloatingIP"), choose("early", "FloatingIP"), "early", plan.Create},
		{choose("early", "KeyPair"), choose("extra", "KeyPair"), "nodes/4/extra", plan.Create},
		{choose("extra", "Flavor"), choose("extra", "Flavor", "diskSize", "4"), "nodes/4/extra", plan.Replace},
		{choose("early", "volume_id"), choose("early", "volume_id", "zone", "b"), "plain/4", plan.Replace},
		{choose("early", "resource.5.address"), choose("early", "resource.5.address", "nodes", "workers"), "early", plan.Replace},
		{choose(), choose("disk", "data"), "nodes/4/disk", plan.Delete},
		{choose(), choose("diskOption", "big"), "nodes/4/disk", plan.Delete},
	} {
		title := fmt.Sprintf("from %q to %q", c.before, c.after)
		request := clusterUpdate(c.before, c.after)
		sharesSoundly(t, request, title)
		result := stack.Run(request)
		changes := slices.Concat(result.Plan.Elsewhere, result.Plan.Changes)
		got := plan.None
		if at := slices.IndexFunc(changes, func(change plan.Change) bool { return change.Address == c.address }); at >= 0 {
			got = changes[at].Action
		}
		if got != c.action {
			t.Errorf("%s: %s gets %s, want %s", title, c.address, got, c.action)
		}
	}
}

// largeUpdate is an edit of a cluster with 10,000 members, whose addresses another resource reads.
func largeUpdate(edit cluster) stack.Request {
	before := cluster{"count": "10000", "late": "zlate: " + readers[2]}
	after := maps.Clone(before)
	maps.Copy(after, edit)
	return clusterUpdate(before, after)
}

func TestLargeGroupIsPlannedInFull(t *testing.T) {
	result := stack.Run(largeUpdate(cluster{"tenant": "u"}))
	if slices.ContainsFunc(result.Diagnostics, func(d model.Diagnostic) bool { return d.Rule == model.RuleInputLimit }) {
		t.Fatal("the plan passes a limit")
	}
	got := planned(result)
	for i := range 10000 {
		if address := fmt.Sprintf("nodes/%d/port", i); got[address] != "replace" {
			t.Fatalf("%s gets %q, want replace", address, got[address])
		}
	}
}

func BenchmarkMembers(b *testing.B) {
	edits := map[string]cluster{
		"unedited": {},
		"harmless": {"flavor": "g"},
		"replaced": {"zone": "b", "script": clusterChoices["script"][1]},
		"halved":   {"count": "5000"},
	}
	for _, name := range keys(edits) {
		b.Run(name, func(b *testing.B) {
			request := largeUpdate(edits[name])
			b.ReportAllocs()
			for b.Loop() {
				if stack.Run(request).Stack.Limit != nil {
					b.Fatal("the plan passes a limit")
				}
			}
		})
	}
}
