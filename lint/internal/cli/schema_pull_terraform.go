package cli

import (
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"

	"stack-lint/internal/limits"
	"stack-lint/internal/platform/terraform/provider"
	"stack-lint/internal/source"
	"stack-lint/lint/internal/cloud"
)

// pullProviders writes schema files for the providers in the output of "terraform providers schema -json". Each has a
// folder of its own in dir, so that a pull in one root module leaves the providers of another alone.
func (a *app) pullProviders(path, dir string) error {
	if a.flags.cloud.Cloud != "" || a.flags.cloud.Endpoint != "" {
		return errors.New("--os-cloud and --endpoint are for Heat, and cannot be used with a file")
	}
	var providers []provider.Converted
	text, err := a.readProviderSchemas(path)
	if err == nil {
		providers, err = provider.Convert(source.NewFile(path, string(text)))
	}
	if err != nil {
		if path == "-" {
			path = "standard input"
		}
		return fmt.Errorf("%s: %w", path, source.Cause(err))
	}
	for _, p := range providers {
		if p.Types == nil {
			a.logf("skipped %s: it is built in", sanitize(p.Source))
			continue
		}
		folder := filepath.Join(dir, "terraform-provider-"+url.QueryEscape(p.Name))
		pulled, err := cloud.WriteSchemas(folder, "terraform", p.Types)
		if err != nil {
			return err
		}
		a.reportPulled(folder, pulled)
	}
	return nil
}

// readProviderSchemas reads a file, which may be a pipe, or standard input for "-".
func (a *app) readProviderSchemas(path string) ([]byte, error) {
	input := a.Stdin
	if path != "-" {
		file, err := os.Open(a.absolute(path))
		if err != nil {
			return nil, err
		}
		defer file.Close()
		input = file
	}
	text, err := io.ReadAll(io.LimitReader(input, limits.ForeignSchemaSize+1))
	if len(text) > limits.ForeignSchemaSize {
		return nil, fmt.Errorf("it is larger than the limit of %d MiB", limits.ForeignSchemaSize>>20)
	}
	return text, err
}
