package packages

import (
	"strings"
	"sync"

	"stack-lint/internal/platform/aws"
	"stack-lint/schema"
)

// An origin is the Terraform or CloudFormation type that a Pulumi type is generated from.
type origin struct {
	source *schema.Type
	// rules plans a change of the source.
	rules schema.Provider
	// isNative is set for CloudFormation's, whose names are never made plural and whose lists are never flattened.
	isNative bool
	// renamed maps the top-level properties that have a name of Pulumi's own to the source's.
	renamed map[string]string
	derived func() *schema.Type
}

// origins maps a name, as Catalog takes it, to its *origin.
var origins sync.Map

// originOf returns the origin of a resource type, a provider or a "function TOKEN", or nil.
func originOf(name string) *origin {
	if o, known := origins.Load(name); known {
		return o.(*origin)
	}
	written, isFunction := strings.CutPrefix(name, functionPrefix)
	token, ok := ParseToken(written)
	var o *origin
	switch {
	case !ok || strings.Contains(written, " "):
	case IsProvider(written):
		o = bridgedProvider(token.Name)
	case token.Package == nativePackage && !isFunction:
		o = nativeOrigin(token)
		written = token.Package + ":" + token.Module + ":" + token.Name
	default:
		o = bridgedOrigin(token, isFunction)
		written = token.withFile()
	}
	// Unknown names are not remembered, since an editor asks for every half-typed one.
	if o == nil {
		return nil
	}
	o.derived = sync.OnceValue(func() *schema.Type { return o.derive(written) })
	kept, _ := origins.LoadOrStore(name, o)
	return kept.(*origin)
}

// nativePackage is generated from CloudFormation's types: "aws-native:ec2:Vpc" is AWS::EC2::VPC.
const nativePackage = "aws-native"

// nativeTypes maps "module:name", in lower case, to CloudFormation's name.
var nativeTypes = sync.OnceValue(func() map[string]string {
	names := map[string]string{}
	for _, name := range schema.AWS().Types() {
		if rest, ok := strings.CutPrefix(name, "AWS::"); ok && !strings.HasPrefix(rest, "Serverless::") {
			names[strings.ToLower(strings.ReplaceAll(rest, "::", ":"))] = name
		}
	}
	return names
})

func nativeOrigin(token Token) *origin {
	module := token.Module
	if module == "configuration" {
		module = "config"
	}
	name := nativeTypes()[strings.ToLower(module+":"+token.Name)]
	if name == "" {
		return nil
	}
	// The package replaces for the create-only properties alone, so of CloudFormation's own rules only the stakes apply.
	return &origin{source: aws.Platform().Provider(schema.AWS()).Schema(name), rules: schema.AWS(), isNative: true}
}

func nativeTokens() (tokens []string) {
	for _, name := range nativeTypes() {
		parts := strings.Split(name, "::")
		tokens = append(tokens, nativePackage+":"+strings.ToLower(parts[1])+":"+upperFirst(nativeName(parts[2])))
	}
	return tokens
}
