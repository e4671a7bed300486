// Package platform lists the platforms. It is the only package that imports them: the core is handed a
// platform and never asks which one it is. A new platform is a package below this one and an entry in All.
package platform

import (
	"slices"
	"sync"

	"stack-lint/internal/platform/aws"
	"stack-lint/internal/platform/heat"
	"stack-lint/internal/platform/pulumi"
	"stack-lint/internal/platform/terraform"
	"stack-lint/internal/stack"
)

// All lists the platforms in the order in which they are asked to recognise a file.
// The list must not be changed.
var All = sync.OnceValue(func() []*stack.Platform {
	return []*stack.Platform{heat.Platform(), aws.Platform(), terraform.Platform(), pulumi.Platform()}
})

// Named returns the platform that --platform calls by a name, or nil.
func Named(name string) *stack.Platform {
	for _, platform := range All() {
		if platform.Name == name {
			return platform
		}
	}
	return nil
}

// Extensions lists the endings of the files that may be a template or an environment of some platform.
var Extensions = sync.OnceValue(func() []string {
	var all []string
	for _, platform := range All() {
		for _, extension := range slices.Concat(platform.TemplateExtensions, platform.EnvironmentExtensions) {
			if !slices.Contains(all, extension) {
				all = append(all, extension)
			}
		}
	}
	return all
})
