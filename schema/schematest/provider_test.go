package schematest_test

import (
	"reflect"
	"testing"

	"stack-lint/schema"
	"stack-lint/schema/schematest"
)

func TestProvider(t *testing.T) {
	if _, err := schematest.Parse(`{}`); err == nil {
		t.Error("a schema without a name was accepted")
	}
	p, err := schematest.Parse(`{"typeName": "Disk", "properties": {"size": {"default": 1}}, "createOnlyProperties": ["/properties/size"]}`)
	if err != nil {
		t.Fatal(err)
	}
	before := schematest.Resource{Schema: p.Schema("Disk")}
	after := schematest.Resource{Schema: before.Schema, Properties: map[string]any{"size": int64(2)}}
	if before.Get("size") != int64(1) || before.Given("size") != nil {
		t.Error("the default must show in Get, and only there")
	}
	change := schematest.Compare(before, after)
	if got := p.PlanChange(change); len(got) != 1 || got[0].Effect != schema.Replace {
		t.Errorf("unscripted plan = %v, want one replacement", got)
	}

	p.Plan = func(schema.Change) []schema.Impact { return nil }
	p.Validate = func(schema.Resource) []schema.Problem { return []schema.Problem{{Message: "no"}} }
	if p.PlanChange(change) != nil || len(p.ValidateResource(after)) != 1 {
		t.Error("the script was not followed")
	}
	want := []schematest.Call{{Method: "ValidateResource", Type: "Disk", Resource: after}}
	if got := p.Calls("ValidateResource"); !reflect.DeepEqual(got, want) || len(p.Calls("")) != 4 {
		t.Errorf("calls = %v", p.Calls(""))
	}
}
