package engine_test

import (
	"context"
	"fmt"
	"log"
	"path/filepath"

	"stack-lint/engine"
)

// This checks an edited project against the version that is deployed, and prints the findings and the replacements.
func Example() {
	workspace, err := engine.New(engine.Options{Dir: "../examples/shop/edited", Base: engine.DirBase("../deployed")})
	if err != nil {
		log.Fatal(err)
	}
	defer workspace.Close()

	report, err := workspace.Snapshot(nil).Check(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	for _, d := range report.Diagnostics {
		fmt.Printf("%s:%d: %s: %s\n", filepath.Base(d.Path), d.Start.Line, d.Severity, d.Rule)
	}
	for _, change := range report.Stacks[0].Plan.Changes {
		if change.Action == engine.Replace && change.Loses != "" {
			fmt.Println(change.Address, "loses", change.Loses)
		}
	}
	// Output:
	// cloud-init.cfg:4: warning: replacement
	// stack_env.yaml:5: warning: replacement
	// orders loses its data
	// pool/0/server loses its local disks
	// pool/1/server loses its local disks
	// pool/2/server loses its local disks
}
