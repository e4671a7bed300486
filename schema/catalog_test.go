package schema_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"stack-lint/schema"
	"stack-lint/schema/schematest"
)

type data = map[string]any

func TestPlanChange(t *testing.T) {
	typ := decode(t, `{"typeName": "T",
		"createOnlyProperties": ["/properties/name", "/properties/disks/*/id", "/properties/net/zone"],
		"conditionalCreateOnlyProperties": ["/properties/disks"],
		"x-immutable-properties": ["/properties/name/first"]}`)
	disk := func(id any) data { return data{"id": id} }
	for _, c := range []struct {
		before, after data
		want          string
	}{
		{data{"other": "a"}, data{"other": "b"}, ""},
		{data{"name": "a"}, data{}, "name: replace"},
		{data{"name": "a"}, data{"name": schema.Unknown{}}, "name: replace?, name/first: forbidden?"},
		{data{"name": data{"first": "a"}}, data{"name": data{"first": "b"}}, "name/first: forbidden"},
		{data{}, data{"net": data{"mtu": "1"}}, ""},
		{data{}, data{"net": data{"zone": "a"}}, "net/zone: replace"},
		{data{}, data{"net": data{"zone": schema.Unknown{Present: true}}}, "net/zone: replace"},
		{data{}, data{"net": data{"zone": schema.Unknown{}}}, "net/zone: replace?"},
		{data{"net": schema.Unknown{}}, data{"net": data{}}, "net/zone: replace?"},
		{data{"disks": []any{disk("a")}}, data{"disks": []any{disk("b")}}, "disks/0/id: replace"},
		{data{"disks": []any{data{}, disk("a")}}, data{}, "disks: may replace, disks/1/id: replace"},
		{data{}, data{"disks": schema.Unknown{}}, "disks: may replace?, disks: replace?"},
	} {
		change := schematest.Compare(schematest.Resource{Schema: typ, Properties: c.before}, schematest.Resource{Schema: typ, Properties: c.after})
		var got []string
		for _, impact := range schema.NewCatalog(typ).PlanChange(change) {
			got = append(got, fmt.Sprint(strings.Join(impact.Path, "/"), ": ", impact.Effect, map[bool]string{true: "?"}[impact.Uncertain]))
		}
		equal(t, fmt.Sprint(c.before, " to ", c.after), strings.Join(got, ", "), c.want)
	}
	equal(t, "effect below a rule", typ.EffectOf(schema.Path{"disks", "*", "id"}), schema.Replace)
	equal(t, "effect above a rule", typ.EffectOf(schema.Path{"net"}), schema.InPlace)
}

func TestNewCatalog(t *testing.T) {
	later := &schema.Type{Name: "B", Description: "later"}
	c := schema.NewCatalog(&schema.Type{Name: "B"}, &schema.Type{Name: "A"}, later)
	equal(t, "types", c.Types(), []string{"A", "B"})
	equal(t, "source", decode(t, string(c.Source("B"))).Description, "later")
	if c.Schema("B") != later || c.Schema("C") != nil || c.Source("C") != nil {
		t.Error("wrong type for a name")
	}
}

func TestEveryHeatType(t *testing.T) {
	heat := schema.Heat()
	equal(t, "number of types", len(heat.Types()), 201)
	for _, name := range heat.Types() {
		var both [2]*schema.Type
		var wg sync.WaitGroup
		for i := range both {
			wg.Go(func() { both[i] = heat.Schema(name) })
		}
		wg.Wait()
		typ := both[0]
		if typ != both[1] || typ.Name != name {
			t.Fatalf("%s is not decoded once, under its name", name)
		}
		roundTrip(t, typ)
		if strings.Contains(string(heat.Source(name)), `"description":"`) {
			t.Errorf("%s holds prose", name)
		}
		if next := typ.Support.Successor; next != "" && heat.Schema(next) == nil {
			t.Errorf("%s has the unknown successor %s", name, next)
		}
		properties := []string{typ.IDProperty}
		for _, a := range typ.Attributes {
			properties = append(properties, a.Echo)
		}
		for _, property := range properties {
			if property != "" && typ.Properties.Fields[property] == nil {
				t.Errorf("%s has no property %s", name, property)
			}
		}
	}
}

func TestHeatFacts(t *testing.T) {
	heat := schema.Heat()
	server := heat.Schema("OS::Nova::Server")
	network := server.Properties.Fields["networks"].Element
	mapping := server.Properties.Fields["block_device_mapping_v2"].Element
	equal(t, "required", server.Properties.Required, []string{"flavor"})
	equal(t, "retired name", network.Fields["uuid"].Support, schema.Support{Status: schema.Hidden, Successor: "network"})
	equal(t, "rename", server.Renames[0], schema.Rename{From: []string{"networks", "*", "uuid"}, To: []string{"networks", "*", "network"}})
	equal(t, "later property", mapping.Fields["volume_type"].Support.Since, 26)
	equal(t, "later value", slices.Contains(mapping.Fields["disk_bus"].Constraints[0].Allowed, "sata"), true)
	equal(t, "stake", server.Stake.Weight, schema.Server)
	equal(t, "show", server.Attributes["show"].Kind, schema.Map)
	equal(t, "substitute", heat.Schema("OS::Heat::SoftwareDeploymentGroup").Succeeds, []string{"OS::Heat::SoftwareDeployments"})
	if none := heat.Schema("OS::Heat::None"); !none.Placeholder || none.Properties.Fields != nil {
		t.Error("OS::Heat::None does not take every property")
	}
	for _, c := range []struct {
		typ, property string
		want          schema.Effect
	}{
		{"OS::Nova::Server", "name", schema.InPlace},
		{"OS::Nova::Server", "key_name", schema.Replace},
		{"OS::Neutron::Trunk", "port", schema.Forbidden},
		{"OS::Heat::Delay", "min_wait", schema.Replace},
		{"OS::Neutron::Router", "tenant_id", schema.Replace},
		{"OS::Neutron::SecurityGroup", "stateful", schema.InPlace},
	} {
		equal(t, c.typ+" "+c.property, heat.Schema(c.typ).EffectOf(schema.Path{c.property}), c.want)
	}
}
