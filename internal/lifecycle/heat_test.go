package lifecycle

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"
)

// A verdict is a trial with what Heat did.
type verdict struct {
	trial
	Expect actions `json:"expect"`
	// Idle lists the owners of nested stacks whose update changed nothing.
	Idle     []string `json:"idle"`
	Rejected string   `json:"rejected"`
	Error    string   `json:"error"`
}

// TestHeatAgrees has real Heat create and update generated stacks. See docs/testing.md.
func TestHeatAgrees(t *testing.T) {
	stacks, _ := strconv.Atoi(os.Getenv("STACK_LINT_HEAT_STACKS"))
	record := os.Getenv("STACK_LINT_HEAT_VERDICTS")
	if stacks == 0 && record == "" {
		t.Skip("set STACK_LINT_HEAT_STACKS to the number of stacks to put to Heat")
	}
	record = cmp.Or(record, t.TempDir()+"/verdicts.jsonl")
	if stacks > 0 {
		askHeat(t, stacks, record)
	}
	text, err := os.ReadFile(record)
	if err != nil {
		t.Fatal(err)
	}
	grades, total, seen := map[string]int{}, 0, map[string]int{}
	for line := range bytes.Lines(text) {
		v := verdict{trial: trial{platform: "heat"}}
		if err := json.Unmarshal(line, &v); err != nil {
			t.Fatal(err)
		}
		for _, action := range v.Expect {
			seen[action]++
		}
		grade := "wrong"
		total++
		t.Run(strconv.Itoa(total), func(t *testing.T) { grade = map[bool]string{true: "exact", false: "hedged"}[v.check(t)] })
		grades[grade]++
	}
	t.Logf("%d stacks: %v; Heat's actions: %v", total, grades, seen)
}

// worstUpdate picks from a lifecycle the update that does the most, of those that are small enough.
func worstUpdate(t *rapid.T, mostResources int) trial {
	var worst trial
	most := 0
	for _, u := range lifecycle(t, realHeat(t)) {
		want, weight := modelled(u, nil), 0
		for _, action := range want.actions {
			weight += map[string]int{"create": 1, "update": 1, "delete": 2, "replace": 3, "forbidden": 3}[action]
		}
		if weight > most && want.size <= mostResources {
			worst, most = u.trial(), weight
			worst.Blind = want.blind
		}
	}
	if most < 3 {
		t.Skip("too little happens")
	}
	return worst
}

func askHeat(t *testing.T, stacks int, record string) {
	// Nine resources take Heat about a second.
	size, _ := strconv.Atoi(os.Getenv("STACK_LINT_HEAT_SIZE"))
	// A run goes on from where the last one stopped.
	verdicts, err := os.OpenFile(record, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		t.Fatal(err)
	}
	known, err := io.ReadAll(verdicts)
	if err != nil {
		t.Fatal(err)
	}
	var cases bytes.Buffer
	for seed := range stacks {
		label := fmt.Sprintf(" (seed %d)", seed)
		if bytes.Contains(known, []byte(label)) {
			continue
		}
		c := rapid.Custom(func(t *rapid.T) trial { return worstUpdate(t, cmp.Or(size, 9)) }).Example(seed)
		c.Title += label
		if err := json.NewEncoder(&cases).Encode(c); err != nil {
			t.Fatal(err)
		}
	}
	oracle := exec.CommandContext(t.Context(), "../../tools/oracle/heat_update.py")
	oracle.Stdin, oracle.Stdout, oracle.Stderr = &cases, verdicts, os.Stderr
	if err := cmp.Or(oracle.Run(), verdicts.Close()); err != nil {
		t.Fatalf("the oracle needs Debian's python3-heat and python3-heatclient: %v", err)
	}
}

func (v verdict) check(t *testing.T) (exact bool) {
	if v.Error != "" {
		t.Fatalf("Heat gave no verdict: %s\n%s", v.Error, v.archive(nil))
	}
	result := v.run()
	if result.Plan.Rejected != (v.Rejected != "") {
		t.Fatalf("rejected is %t, and Heat says %q\n%s", result.Plan.Rejected, v.Rejected, v.archive(v.Expect))
	}
	// Heat lists nothing inside what it replaces, creates or deletes, and little once an update is forbidden.
	got := planned(result)
	maps.DeleteFunc(got, func(address, _ string) bool { return v.Expect[address] == "" })
	for address, action := range v.Expect {
		// After a refusal the oracle cannot tell which owners were idle.
		r := result.Stack.At(address)
		idle := slices.Contains(v.Idle, address) || hasForbidden(v.Expect) && action == "update" && r != nil && r.Child() != nil
		if idle && got[address] == "" {
			v.Expect[address] = "none"
		}
	}
	if fault := disagreement(got, v.Expect, v.Blind); fault != "" {
		t.Fatalf("%s\n%s", fault, v.archive(v.Expect))
	}
	return disagreement(got, v.Expect, false) == ""
}
