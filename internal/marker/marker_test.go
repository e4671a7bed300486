package marker

import (
	"maps"
	"testing"
)

const sample = `-- before/a --
old
-- before/gone --
-- new --
added
-- added --
-- a --
size: big
#     ^^^ warning some-rule: too big
`

func TestVersions(t *testing.T) {
	a := Parse(sample)
	if want := map[string]string{"a": "size: big\n", "added": ""}; !maps.Equal(a.Files, want) {
		t.Errorf("the new version is %q", a.Files)
	}
	if want := map[string]string{"a": "old\n", "gone": ""}; !maps.Equal(a.Before, want) {
		t.Errorf("the old version is %q", a.Before)
	}
}

func TestCompareNoticesEveryDifference(t *testing.T) {
	a := Parse(sample)
	right := Finding{"a", 1, 7, 1, 10, "warning", "some-rule", "it is too big"}
	if problems := a.Compare([]Finding{right}); problems != nil {
		t.Error(problems)
	}
	if len(a.Compare(nil)) != 1 || len(a.Compare([]Finding{right, right})) != 1 {
		t.Error("a missing or a repeated finding passes")
	}
	for _, spoil := range []func(*Finding){
		func(f *Finding) { f.File = "b" },
		func(f *Finding) { f.Line++ },
		func(f *Finding) { f.Column++ },
		func(f *Finding) { f.EndColumn++ },
		func(f *Finding) { f.Severity = "error" },
		func(f *Finding) { f.Rule = "other" },
		func(f *Finding) { f.Message = "too small" },
	} {
		wrong := right
		spoil(&wrong)
		if len(a.Compare([]Finding{wrong})) != 2 {
			t.Errorf("%+v passes", wrong)
		}
	}
}
