// Package program reads and evaluates Pulumi YAML: a project's file and its program become a model.Module, and a
// stack's file a model.EnvironmentFile. Config keys are its Parameters, and variables its Locals.
//
// The language is described by tables that the reader and an editor share: Language, and the exported lists of keys.
// Module.References has each name in a "${...}", with its exact span.
//
// What must stay true: reading never stops at a fault, and no encrypted value or secret is ever part of a message.
package program

import (
	"strings"
	"sync"

	"stack-lint/internal/model"
	"stack-lint/internal/syntax"
)

// The roles of the keys that only this language has.
const (
	RoleOptions   model.Role = "options"
	RoleGet       model.Role = "get"
	RoleVariables model.Role = "variables"
)

var (
	isText    = []syntax.Kind{syntax.String}
	isBoolean = []syntax.Kind{syntax.Bool}
	isList    = []syntax.Kind{syntax.List}
	isMap     = []syntax.Kind{syntax.Map}
)

// Language returns the tables of the language, which has one version.
var Language = sync.OnceValue(func() *model.Language {
	language := &model.Language{
		Version:       "yaml",
		Sections:      sections,
		ResourceKeys:  resourceKeys,
		ParameterKeys: configKeys,
		Nouns:         model.Nouns{Parameter: "config key"},
		Functions:     functions(),
		ParameterTypes: map[string]*model.ParameterType{
			"string": configType("string"), "integer": configType("integer"), "boolean": configType("boolean"),
			"array": configType("array"), "object": configType("object"),
		},
		OtherParameterType: configType,
	}
	language.Dialect = &model.Dialect{
		VersionKey: "runtime",
		Versions:   []string{language.Version},
		Language:   func(string) *model.Language { return language },
	}
	return language
})

var sections = model.Keys{Lax: true, List: []model.Key{
	{Name: "name", Doc: "The project's name. It is part of every URN."},
	{Name: "runtime", Role: model.RoleVersion, Doc: "The language of the program."},
	{Name: "description", Role: model.RoleDescription, Doc: "What the project is for."},
	{Name: "config", Role: model.RoleParameters, Doc: "The values that each stack may set."},
	{Name: "configuration", Kinds: isMap, Doc: "The older form of config."},
	{Name: "variables", Role: RoleVariables, Kinds: isMap, Doc: "Named values."},
	{Name: "resources", Role: model.RoleResources, Kinds: isMap, Doc: "What the stack consists of."},
	{Name: "outputs", Role: model.RoleOutputs, Kinds: isMap, Doc: "The values that the stack exports."},
	{Name: "main", Doc: "The folder of the program, if it is not that of this file."},
	{Name: "pulumi", Doc: "Requirements on Pulumi itself, such as requiredVersion."},
	{Name: "packages", Doc: "The packages that are added to the project, and where each comes from."},
	{Name: "plugins", Doc: "Local folders that take the place of plug-ins."},
	{Name: "components", Doc: "Components that a plug-in offers to other programs."},
	{Name: "options", Doc: "Defaults for Pulumi's commands."},
	{Name: "backend", Doc: "Where the state is kept."},
	{Name: "stackConfigDir", Doc: "The folder of the stacks' files."},
	{Name: "template", Doc: "What \"pulumi new\" asks when it copies this project."},
	{Name: "requiredPulumiVersion", Doc: "The versions of Pulumi that may run the project."},
	{Name: "namespace", Doc: "The namespace of a plug-in's package."},
	{Name: "version", Doc: "The version of a plug-in's package."},
	{Name: "author", Doc: "Who wrote the project."},
	{Name: "website", Doc: "The project's web site."},
	{Name: "license", Doc: "The project's licence."},
}}

var resourceKeys = model.Keys{List: []model.Key{
	{Name: "type", Role: model.RoleType, Kinds: isText, Doc: "The type, as package:module:Name."},
	{Name: "name", Kinds: isText, Doc: "The name in the URN, if it is not the key. Another name is another resource."},
	{Name: "properties", Role: model.RoleProperties, Kinds: isMap, Calls: true, Doc: "The resource's inputs."},
	{Name: "options", Role: RoleOptions, Kinds: isMap, Doc: "How Pulumi manages the resource."},
	{Name: "get", Role: RoleGet, Kinds: isMap, Doc: "Reads a resource that exists, and does not manage it."},
	{Name: "defaultProvider", Kinds: isBoolean, Doc: "Makes this provider serve the resources that name none."},
}}

// GetKeys are the keys of a resource's "get".
var GetKeys = model.Keys{Lax: true, List: []model.Key{
	{Name: "id", Doc: "The id of the resource to read."},
	{Name: "state", Kinds: isMap, Doc: "Outputs that help the provider to find it."},
}}

// OptionKeys are the keys of a resource's "options". One with Kinds must be written out.
var OptionKeys = model.Keys{List: []model.Key{
	{Name: "additionalSecretOutputs", Kinds: isList, Doc: "Outputs to encrypt in the state."},
	{Name: "aliases", Doc: "Former identities, under which the resource is kept and not replaced."},
	{Name: "customTimeouts", Kinds: isMap, Doc: "How long to wait for each operation."},
	{Name: "deleteBeforeReplace", Kinds: isBoolean,
		Doc: "Deletes the old resource, and its users, before the new one is made."},
	{Name: "deletedWith", Doc: "A resource whose deletion takes this one along."},
	{Name: "dependsOn", Doc: "Resources to wait for."},
	{Name: "envVarMappings", Doc: "Environment variables that a provider sees under other names."},
	{Name: "hideDiffs", Kinds: isList, Doc: "Properties whose differences a preview leaves out."},
	{Name: "ignoreChanges", Kinds: isList, Doc: "Properties that keep their old values in an update."},
	{Name: "import", Kinds: isText, Doc: "The id of an existing resource to adopt."},
	{Name: "parent", Doc: "The parent. Its type is part of the URN, and its protection and provider are inherited."},
	{Name: "pluginDownloadURL", Kinds: isText, Doc: "Where to get the provider's plug-in."},
	{Name: "protect", Doc: "Refuses to delete or replace the resource."},
	{Name: "provider", Doc: "The provider resource that manages it."},
	{Name: "providers", Doc: "Providers for the resource's children."},
	{Name: "replaceOnChanges", Kinds: isList, Doc: "Properties whose change replaces the resource."},
	{Name: "replaceWith", Doc: "Resources whose replacement replaces this one too."},
	{Name: "replacementTrigger", Doc: "A value whose change replaces the resource."},
	{Name: "retainOnDelete", Kinds: isBoolean, Doc: "Leaves the resource in the cloud when it leaves the stack."},
	{Name: "version", Kinds: isText, Doc: "The version of the provider's plug-in."},
}}

// AliasKeys are the keys of an item of "aliases". What is left out is as it is now.
var AliasKeys = model.Keys{List: []model.Key{
	{Name: "name", Doc: "The former name."},
	{Name: "type", Doc: "The former type, as its full token."},
	{Name: "parent", Doc: "The former parent, or its URN."},
	{Name: "noParent", Doc: "Says that it had no parent."},
	{Name: "project", Doc: "The former project."},
	{Name: "stack", Doc: "The former stack."},
	{Name: "urn", Doc: "The whole former URN."},
}}

// TimeoutKeys are the keys of "customTimeouts".
var TimeoutKeys = model.Keys{Lax: true, List: []model.Key{
	{Name: "create", Doc: "How long creation may take, such as 10m."},
	{Name: "update", Doc: "How long an update may take."},
	{Name: "delete", Doc: "How long deletion may take."},
	{Name: "read", Doc: "How long reading may take."},
}}

var configKeys = model.Keys{Lax: true, List: []model.Key{
	{Name: "type", Role: model.RoleType, Kinds: isText, Doc: "string, integer, boolean, array or object."},
	{Name: "items", Kinds: isMap, Doc: "The type of an array's items."},
	{Name: "default", Role: model.RoleDefault, Doc: "The value for a stack that sets none."},
	{Name: "value", Doc: "Like default, and the only form for another namespace's key."},
	{Name: "secret", Role: model.RoleHidden, Kinds: isBoolean, Doc: "Each stack must set it encrypted."},
	{Name: "description", Role: model.RoleDescription, Doc: "What the value is for."},
	{Name: "name", Kinds: isText, Doc: "The key in the stack's file, if it is another."},
}}

// InvokeKeys are the keys of the argument of fn::invoke.
var InvokeKeys = model.Keys{Lax: true, List: []model.Key{
	{Name: "function", Kinds: isText, Doc: "The function, as package:module:name."},
	{Name: "arguments", Kinds: isMap, Doc: "Its arguments."},
	{Name: "options", Kinds: isMap, Doc: "The provider to ask, and the resources to wait for."},
	{Name: "return", Kinds: isText, Doc: "The one field of the result to give."},
}}

// BuiltIns are the fields of "${pulumi}".
var BuiltIns = model.Keys{List: []model.Key{
	{Name: "cwd", Doc: "The folder of the program."},
	{Name: "organization", Doc: "The organization that owns the stack."},
	{Name: "project", Doc: "The project's name."},
	{Name: "rootDirectory", Doc: "The folder of Pulumi.yaml."},
	{Name: "stack", Doc: "The stack's name."},
}}

// StackKeys are the top-level keys of a stack's file.
var StackKeys = model.Keys{Lax: true, List: []model.Key{
	{Name: "config", Role: model.RoleParameters, Doc: "The stack's values, and the settings of default providers."},
	{Name: "environment", Doc: "Pulumi ESC environments that give further values."},
	{Name: "secretsprovider", Doc: "What encrypts the stack's secrets."},
	{Name: "encryptedkey", Doc: "The stack's data key, encrypted."},
	{Name: "encryptionsalt", Doc: "The salt of the stack's passphrase."},
}}

// keyNamed finds a key in any letter case, as Pulumi does.
func keyNamed(keys model.Keys, name string) *model.Key {
	for i := range keys.List {
		if key := &keys.List[i]; len(key.Name) == len(name) && strings.EqualFold(key.Name, name) {
			return key
		}
	}
	return nil
}
