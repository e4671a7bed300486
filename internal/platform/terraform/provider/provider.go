// Package provider is Terraform's schema.Provider. It joins the built-in providers of package catalog under one set of
// names, and adds what asking a provider's program cannot tell: what the loss of a resource costs, what a change does
// when that depends on the values, and which different values a provider takes for the same.
//
//	types := provider.New(provider.Catalog())
//	found := provider.Find(types, provider.Want{Source: "hashicorp/aws", Locked: "5.80.0"}, "aws_instance")
//
// A managed resource type goes by its own name. The others have a prefix: "data.aws_ami", "ephemeral.random_password"
// and, for the settings of a provider block, "provider.aws". Nothing is read or built until a type is asked for.
package provider

import "stack-lint/schema"

// provider is a catalogue with the providers' rules on top. It is safe for concurrent use.
type provider struct{ schema.Provider }

// New adds the providers' rules to a catalogue: [Catalog], or a project's schema files laid over it.
func New(types schema.Provider) schema.Provider { return provider{types} }
