// Command bareparse reads and parses files with yaml.v3, on all cores, and does nothing else.
// It is the yardstick of tools/benchmark.py. It lies under testdata so that "go install ./..." leaves it out.
package main

import (
	"fmt"
	"os"
	"runtime"

	"golang.org/x/sync/errgroup"
	"gopkg.in/yaml.v3"
)

func main() {
	var group errgroup.Group
	group.SetLimit(runtime.NumCPU())
	for _, path := range os.Args[1:] {
		group.Go(func() error {
			text, err := os.ReadFile(path)
			if err == nil {
				// A file that is not valid has been worked on all the same.
				_ = yaml.Unmarshal(text, new(yaml.Node))
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
