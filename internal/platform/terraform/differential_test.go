package terraform_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform"
	"stack-lint/internal/source"
	"stack-lint/internal/stack"
	"stack-lint/internal/stack/plan"
)

var (
	seed           = flag.Uint64("seed", 1, "the seed of the generated configurations")
	configurations = flag.Int("configurations", 10, "how many configurations to generate, each with several edits")
	verdictsPath   = flag.String("verdicts", "", "a file that keeps OpenTofu's verdicts, so that it is not asked twice")
)

const (
	// A hedge is never wrong, and a case without a verdict proves nothing, so both are held to a share of the cases.
	mostHedgedPercent   = 10
	leastJudgedPercent  = 80
	oracleProgram       = "../../../tools/oracle/tofu_plan.py"
	pythonWithLibraries = "/usr/bin/python3"
)

// A trial is an edit, as a line of tools/oracle/tofu_plan.py, and then OpenTofu's verdict on it.
type trial struct {
	ID       string            `json:"id"`
	Template string            `json:"template"`
	Before   map[string]string `json:"before"`
	After    map[string]string `json:"after"`

	Expect     map[string]string `json:"expect,omitempty"`
	Rejected   string            `json:"rejected,omitempty"`
	Error      string            `json:"error,omitempty"`
	AskedCloud bool              `json:"asked_cloud,omitempty"`

	// blind is the same edit without the values of the variables that it leaves alone, as in a module for others to call.
	blind *trial
}

type grade string

const (
	exact    grade = "exact"
	hedged   grade = "hedged"
	wrong    grade = "wrong"
	unjudged grade = "without a verdict"
)

// TestOpenTofuAgrees has OpenTofu apply generated configurations and plan edits of them. See .ci/tofu-differential.sh.
func TestOpenTofuAgrees(t *testing.T) {
	if os.Getenv("TOFU") == "" {
		t.Skip("set TOFU to the tofu program, and TOFU_PLUGINS to a folder of unpacked providers")
	}
	trials := withVerdicts(t, generateTrials(*seed, *configurations))
	grades := map[grade]int{}
	actions := map[string]int{}
	for _, c := range trials {
		result, remarks := c.grade()
		grades[result]++
		for _, action := range c.Expect {
			actions[action]++
		}
		if result != unjudged && c.Rejected == "" {
			if faults := c.contradictions(); faults != nil {
				t.Errorf("%s is wrong without its values:\n%s\n%s", c.ID, strings.Join(faults, "\n"), c.blind.archive())
			}
		}
		switch result {
		case wrong:
			t.Errorf("%s is wrong:\n%s\n%s", c.ID, strings.Join(remarks, "\n"), c.archive())
		case hedged, unjudged:
			t.Logf("%s is %s: %s", c.ID, result, strings.Join(remarks, "; "))
		}
	}
	t.Logf("%d edits: %v; OpenTofu's actions: %v", len(trials), grades, actions)
	judged := len(trials) - grades[unjudged]
	if judged == 0 || 100*judged < leastJudgedPercent*len(trials) {
		t.Errorf("only %d of %d edits have a verdict", judged, len(trials))
	}
	if 100*grades[hedged] > mostHedgedPercent*judged {
		t.Errorf("%d of %d plans are hedged", grades[hedged], judged)
	}
}

// This one needs no OpenTofu.
func TestUneditedConfigurationHasNoChanges(t *testing.T) {
	for _, c := range generateTrials(*seed, *configurations) {
		c.After = c.Before
		if result := c.analyse(true); len(result.Plan.Changes) > 0 {
			t.Errorf("%s changes %s\n%s", c.ID, result.Plan.Changes[0].Address, c.archive())
		}
	}
}

// withVerdicts returns the trials with their verdicts, and asks OpenTofu for those that are not on record.
func withVerdicts(t *testing.T, trials []trial) []trial {
	path := cmp.Or(*verdictsPath, filepath.Join(t.TempDir(), "verdicts.jsonl"))
	record, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		t.Fatal(err)
	}
	known := readVerdicts(t, path)
	var questions bytes.Buffer
	for _, c := range trials {
		if _, isKnown := known[c.key()]; !isKnown {
			if err := json.NewEncoder(&questions).Encode(c); err != nil {
				t.Fatal(err)
			}
		}
	}
	oracle := exec.CommandContext(t.Context(), pythonWithLibraries, "-B", oracleProgram,
		"--tofu", os.Getenv("TOFU"), "--plugins", os.Getenv("TOFU_PLUGINS"))
	oracle.Stdin = &questions
	oracle.Stdout = record
	oracle.Stderr = os.Stderr
	if err := cmp.Or(oracle.Run(), record.Close()); err != nil {
		t.Fatalf("the oracle failed: %v", err)
	}
	known = readVerdicts(t, path)
	judged := make([]trial, len(trials))
	for i, c := range trials {
		verdict, isKnown := known[c.key()]
		if !isKnown {
			t.Fatalf("the oracle passed over %s", c.ID)
		}
		verdict.blind = c.blind
		judged[i] = verdict
	}
	return judged
}

func readVerdicts(t *testing.T, path string) map[string]trial {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	verdicts := map[string]trial{}
	for line := range bytes.Lines(text) {
		var c trial
		if err := json.Unmarshal(line, &c); err != nil {
			t.Fatal(err)
		}
		verdicts[c.key()] = c
	}
	return verdicts
}

func (c trial) key() string { return fmt.Sprint(c.ID, c.Before, c.After) }

// analyse plans a trial. Unless it is stated, a variable may have any value that no file gives it.
func (c trial) analyse(isStated bool) *stack.Result {
	root, _ := filepath.Abs("/case")
	version := func(texts map[string]string) stack.Version {
		files := source.Memory{}
		for name, text := range texts {
			files[filepath.Join(root, name)] = text
		}
		return stack.Version{Files: files, Template: root}
	}
	return stack.Run(stack.Request{
		Platform: terraform.Platform(), Old: new(version(c.Before)), New: version(c.After), Stated: isStated, Unedited: true,
	})
}

// grade compares our plan with OpenTofu's, and says where they differ.
func (c trial) grade() (grade, []string) {
	switch {
	case c.Error != "":
		return unjudged, []string{c.Error}
	case c.AskedCloud:
		return unjudged, []string{"a provider asked its cloud"}
	case strings.HasPrefix(c.Rejected, "Cycle:") && strings.Contains(c.Rejected, "(destroy"):
		// The order of the apply is not modelled, and it depends on what the state remembers.
		return unjudged, []string{c.Rejected}
	}
	result := c.analyse(true)
	isRefused := slices.Contains(slices.Collect(maps.Values(c.Expect)), "forbidden")
	switch {
	case c.Rejected != "" && result.Plan.Rejected:
		return exact, nil
	case c.Rejected != "":
		return wrong, []string{"a missed fault: " + c.Rejected}
	case result.Plan.Base == plan.Broken || result.Plan.Rejected && !isRefused:
		return wrong, append(errorsOf(result), "a false alarm: OpenTofu accepts both versions")
	}
	ours := map[string]string{}
	theirs := map[string]string{}
	for _, change := range result.Plan.Changes {
		ours[change.Address] = change.Action.String()
		// prevent_destroy stops OpenTofu's plan, which then lacks whatever waits for that resource.
		if !isRefused {
			theirs[change.Address] = "none"
		}
	}
	maps.Copy(theirs, c.Expect)
	worst := exact
	var remarks []string
	for _, address := range slices.Sorted(maps.Keys(theirs)) {
		got := cmp.Or(ours[address], "none")
		if got == theirs[address] {
			continue
		}
		remarks = append(remarks, fmt.Sprintf("%s: we say %s, and OpenTofu %s", address, got, theirs[address]))
		if got != "may-replace" {
			worst = wrong
		} else if worst == exact {
			worst = hedged
		}
	}
	return worst, remarks
}

// contradictions lists where the plan that is made without the values cannot be true of the values that OpenTofu had.
func (c trial) contradictions() (faults []string) {
	result := c.blind.analyse(false)
	isLoss := func(action string) bool { return action == "replace" || action == "delete" || action == "forbidden" }
	isProtected := func(change plan.Change) bool { return change.Protected }
	if result.Plan.Base == plan.Broken || result.Plan.Rejected && !slices.ContainsFunc(result.Plan.Changes, isProtected) {
		return append(errorsOf(result), "a false alarm: OpenTofu accepts both versions")
	}
	for _, address := range slices.Sorted(maps.Keys(c.Expect)) {
		theirs := c.Expect[address]
		warns := func(change plan.Change) bool {
			// Instances whose keys are of another kind than before stay under their old address, even if the block is moved.
			isIt := standsFor(change.Address, address) || change.RenamedTo != "" && standsFor(change.RenamedTo, address)
			return isIt && (isLoss(change.Action.String()) || change.Action == plan.MayReplace)
		}
		isCertain := func(change plan.Change) bool { return change.Address == address && isLoss(change.Action.String()) }
		switch {
		case isLoss(theirs) && !slices.ContainsFunc(slices.Concat(result.Plan.Changes, result.Plan.Elsewhere), warns):
			faults = append(faults, fmt.Sprintf("%s: we say nothing of a loss, and OpenTofu %s", address, theirs))
		case (theirs == "none" || theirs == "update") && slices.ContainsFunc(result.Plan.Changes, isCertain):
			faults = append(faults, fmt.Sprintf("%s: we say that it is surely lost, and OpenTofu %s", address, theirs))
		}
	}
	return faults
}

// standsFor reports whether an address of ours, in which [*] is any instance, covers one of OpenTofu's.
func standsFor(ours, theirs string) bool {
	pattern := strings.ReplaceAll(regexp.QuoteMeta(ours), `\[\*\]`, `\[.*?\]`)
	return regexp.MustCompile("^" + pattern + "$").MatchString(theirs)
}

func errorsOf(result *stack.Result) (messages []string) {
	for _, d := range result.Diagnostics {
		if d.Severity == model.Error {
			messages = append(messages, d.Text())
		}
	}
	return messages
}

// archive writes a trial as a project of package marker, with OpenTofu's plan.
func (c trial) archive() string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(c.Before)) {
		if c.Before[name] != c.After[name] {
			fmt.Fprintf(&text, "-- before/%s --\n%s", name, c.Before[name])
		}
	}
	var added []string
	for _, name := range slices.Sorted(maps.Keys(c.After)) {
		fmt.Fprintf(&text, "-- %s --\n%s", name, c.After[name])
		if _, existed := c.Before[name]; !existed {
			added = append(added, name)
		}
	}
	if added != nil {
		fmt.Fprintf(&text, "-- new --\n%s\n", strings.Join(added, "\n"))
	}
	text.WriteString("-- plan --\n")
	for _, address := range slices.Sorted(maps.Keys(c.Expect)) {
		if c.Expect[address] != "none" {
			fmt.Fprintf(&text, "%s %s\n", c.Expect[address], address)
		}
	}
	return text.String()
}
