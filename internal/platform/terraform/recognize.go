package terraform

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"stack-lint/internal/platform/terraform/reader"
	"stack-lint/internal/source"
	"stack-lint/internal/stack"
	"stack-lint/internal/syntax/sniff"
)

// This file tells discovery what Terraform's files are, by their names and by the habits of the people who name them.

var folders = stack.Folders{
	IsTemplate: reader.IsModuleFile,
	Calls:      scanCalls,
	Outline:    scanOutline,
	UseOf:      useOfVariablesFile,
	IsSample:   func(name string) bool { return slices.Contains(sampleFolders, strings.ToLower(name)) },
	IsLoose:    isLoose,
	Companion:  companionFile,
	Completed:  completedByTerragrunt,
	Downloads:  []string{".terraform", ".terragrunt-cache"},
	LockFile:   ".terraform.lock.hcl",
}

// recognize goes by the name, as Terraform does. A file of backend settings has the ending of a variables file.
func recognize(f *sniff.File) sniff.Class {
	switch {
	case reader.IsModuleFile(f.Path):
		return sniff.Class{Kind: sniff.Template}
	case isVariablesFile(f.Path):
		return sniff.Class{Kind: sniff.Environment, Doubtful: looksLikeBackendSettings(f.File)}
	}
	return sniff.Class{}
}

func isVariablesFile(path string) bool {
	return strings.HasSuffix(strings.TrimSuffix(path, ".json"), ".tfvars")
}

// stateLocations are the settings by which the common backends say where a state is kept.
var stateLocations = []string{"bucket", "key", "storage_account_name", "container_name", "conn_str", "dynamodb_table"}

func looksLikeBackendSettings(file *source.File) bool {
	if strings.Contains(strings.ToLower(filepath.Base(filepath.Dir(file.Path))+"/"+filepath.Base(file.Path)), "backend") {
		return true
	}
	names := scanOutline(file).Names
	locatesState := func(name string) bool { return slices.Contains(stateLocations, name) }
	return len(names) <= 8 && slices.ContainsFunc(names, locatesState)
}

var (
	sampleFolders = []string{"example", "examples", "_example", "_examples", "test", "tests", "fixtures", "wrappers"}
	sampleWords   = []string{"example", "sample", "template", "dist"}
	sharedWords   = []string{"common", "shared", "global", "globals", "base", "defaults", "all", "secret", "secrets"}
)

func useOfVariablesFile(name string) stack.EnvironmentUse {
	stem := strings.TrimSuffix(strings.TrimSuffix(path.Base(name), ".json"), ".tfvars")
	if stem == "terraform" || strings.HasSuffix(stem, ".auto") {
		return stack.Automatic
	}
	stem = strings.ToLower(stem)
	lastWord := stem[strings.LastIndexAny(stem, "._-")+1:]
	switch {
	case slices.Contains(sampleWords, lastWord), strings.Contains(name, "/tests/"), strings.Contains(name, "/fixtures/"):
		return stack.NotDeployed
	case slices.Contains(sharedWords, strings.Trim(stem, "_")):
		return stack.Shared
	}
	return stack.OwnDeployment
}

const terragruntFile = "terragrunt.hcl"

func companionFile(path string) (is bool, unplanned string) {
	name := filepath.Base(path)
	if name == terragruntFile {
		return true, "Terragrunt's files are not read, so the edit of this one is not planned"
	}
	endings := []string{".hcl", ".tftest.json", ".tofutest.json", ".tfbackend", ".tfstate"}
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(name, ending) }), ""
}

// isLoose is also true of a Pulumi project, whose HCL has other functions and types.
func isLoose(dir string, files source.Reader) bool {
	if filepath.Base(dir) == "fixtures" {
		return true
	}
	project, err := files.Read(filepath.Join(dir, "Pulumi.yaml"))
	return err == nil && slices.Contains(sniff.Values(project.Text+"\n", "runtime", "hcl"), "hcl")
}
