package cli

import (
	"regexp"
	"strings"
	"testing"
)

func TestManPagesHaveEveryFlagOfTheHelp(t *testing.T) {
	pages := ManPages("1.2.3", "2026-01-02")
	for _, command := range []string{"", "check", "plan", "graph", "rules", "schema pull", "completion bash"} {
		var help strings.Builder
		Run(t.Context(), append(strings.Fields(command), "--help"), Process{Stdout: &help})
		flags := regexp.MustCompile(`(?m)^ +(?:-\w, )?(--[a-z-]+)`).FindAllStringSubmatch(help.String(), -1)
		if len(flags) == 0 {
			t.Fatalf("the help of %q has no flags", command)
		}
		name := strings.Join(strings.Fields("stack-lint "+command), "-") + ".1"
		for _, flag := range flags {
			if !strings.Contains(pages[name], `\fB`+strings.ReplaceAll(flag[1], "-", `\-`)+`\fR`) {
				t.Errorf("%s lacks %s", name, flag[1])
			}
		}
	}
}

func TestTextStaysTextInManPages(t *testing.T) {
	got := manParagraphs(".stack-lint.yaml has\n'a\\b'\n\n\trun it\n")
	want := "\\&.stack\\-lint.yaml has\n\\(aqa\\eb\\(aq\n.PP\n.nf\n  run it\n.fi\n"
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
