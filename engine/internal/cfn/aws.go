package cfn

import (
	"maps"
	"slices"
	"strings"

	"stack-lint/engine/internal/constraint"
	"stack-lint/engine/internal/function"
	"stack-lint/engine/internal/model"
	"stack-lint/engine/internal/read"
	"stack-lint/engine/internal/syntax"
	"stack-lint/engine/internal/value"
	"stack-lint/schema"
)

// AWSDialect returns the language as CloudFormation reads it.
func AWSDialect() *model.Dialect {
	d := dialect(awsVersionKey, "2010-09-09", awsLanguage)
	d.Optional = true
	return d
}

func awsLanguage(l *model.Language) {
	l.Sections = keys(commonSections, versionKey(awsVersionKey), conditionsSection,
		model.Key{Name: "Metadata", Doc: "Data about the template."},
		model.Key{Name: "Rules", Doc: "Assertions about the parameters."},
		model.Key{Name: "Transform", Doc: "Macros that rewrite the template."},
		model.Key{Name: "Globals", Doc: "Properties that SAM gives to all its resources."},
		model.Key{Name: "Hooks", Doc: "Blue/green deployments by CodeDeploy."})
	l.ResourceKeys = keys(commonResourceKeys, propertiesKey(syntax.Map, syntax.Null), conditionKey(syntax.String),
		policyKey("DeletionPolicy", model.RoleDeletionPolicy, "deleted", "Delete", "Retain", "RetainExceptOnCreate", "Snapshot"),
		policyKey("UpdateReplacePolicy", model.RoleReplacePolicy, "replaced", "Delete", "Retain", "Snapshot"),
		model.Key{Name: "CreationPolicy", Role: model.RoleCreationPolicy, Kinds: function.Map, Calls: true, Doc: "The signals to wait for."},
		model.Key{Name: "Description", Role: model.RoleDescription, Doc: "What the resource is for."},
		model.Key{Name: "Version", Doc: "The version of a custom resource."},
		model.Key{Name: "Connectors", Doc: "Permissions that SAM sets up."},
		model.Key{Name: "IgnoreGlobals", Doc: "The globals that SAM does not apply."})
	l.OutputKeys = keys(commonOutputKeys, conditionKey(syntax.String),
		model.Key{Name: "Export", Role: model.RoleExpression, Kinds: function.Map, Doc: "The Name by which other stacks import the value."})
	l.ParameterTypes = awsParameterTypes()
	l.OtherParameterType = awsParameterType
	l.ParameterKeys = keys(commonParameterKeys, parameterTypeKey("String", "Number", "List<Number>", "CommaDelimitedList"))
	l.Functions, l.ConditionFunctions = awsFunctions()
	l.Tags = map[string]string{}
	for _, functions := range []map[string]*model.Function{l.Functions, l.ConditionFunctions} {
		for name := range functions {
			l.Tags["!"+strings.TrimPrefix(name, "Fn::")] = name
		}
	}
	for _, name := range ruleFunctions {
		l.Tags["!"+strings.TrimPrefix(name, "Fn::")] = name
	}
	l.Pseudo = map[string]model.Pseudo{
		"AWS::AccountId":        {Kind: schema.String, Meaning: "account id", Doc: "The id of the account."},
		"AWS::NotificationARNs": {Kind: schema.List, Meaning: "notification ARNs", Doc: "The topics that the stack notifies."},
		"AWS::NoValue":          {Doc: "Removes the property or item that holds it."},
		"AWS::Partition":        {Kind: schema.String, Meaning: "partition", Doc: "The partition of the region, such as aws."},
		"AWS::Region":           {Kind: schema.String, Meaning: "region", Doc: "The region of the stack."},
		"AWS::StackId":          {Kind: schema.String, PerStack: true, Meaning: "stack ARN", Doc: "The ARN of this stack."},
		"AWS::StackName":        {Kind: schema.String, PerStack: true, Meaning: "stack name", Doc: "The name of this stack."},
		"AWS::URLSuffix":        {Kind: schema.String, Meaning: "URL suffix", Doc: "The domain of the partition, such as amazonaws.com."},
	}
	l.ScalarOutputs = true
	l.Constraints, l.Prepare, l.Finish = awsConstraints, prepare, finishAWS
}

// A nested stack takes every parameter as a string.
var (
	awsString = &model.ParameterType{
		Kind: schema.String, Property: schema.Property{Kind: schema.String}, Expected: "a string",
		Convert: func(v *value.Value) *value.Value {
			if !v.Scalar() {
				return nil
			}
			return value.NewString(v.JSONText()).From(v)
		},
	}
	awsNumber = &model.ParameterType{Kind: schema.Number, Property: awsString.Property, Expected: "a number", Convert: function.Number}
	awsList   = listOf(awsString, "a string with commas")
)

func listOf(item *model.ParameterType, expected string) *model.ParameterType {
	return &model.ParameterType{
		Kind: schema.List, Property: awsString.Property, Expected: expected,
		Convert: func(v *value.Value) *value.Value {
			if !v.Scalar() {
				return nil
			}
			var items []*value.Value
			for part := range strings.SplitSeq(v.JSONText(), ",") {
				text := value.NewString(strings.TrimSpace(part)).At(v.Span)
				if item.Convert(text) == nil && v.Str != "" {
					return nil
				}
				items = append(items, text)
			}
			return value.NewList(items...).From(v)
		},
	}
}

func awsParameterTypes() map[string]*model.ParameterType {
	types := map[string]*model.ParameterType{
		"String": awsString, "Number": awsNumber, "CommaDelimitedList": awsList, "List<String>": awsList,
		"List<Number>": listOf(awsNumber, "numbers with commas between them"), "AWS::SSM::Parameter::Name": awsString,
	}
	for _, name := range []string{
		"EC2::AvailabilityZone::Name", "EC2::Image::Id", "EC2::Instance::Id", "EC2::KeyPair::KeyName", "EC2::SecurityGroup::GroupName",
		"EC2::SecurityGroup::Id", "EC2::Subnet::Id", "EC2::Volume::Id", "EC2::VPC::Id", "Route53::HostedZone::Id",
	} {
		types["AWS::"+name], types["List<AWS::"+name+">"] = awsString, awsList
	}
	return types
}

// awsParameterType reads the types whose value is the name of a parameter in Systems Manager.
func awsParameterType(name string) *model.ParameterType {
	inner, ok := strings.CutPrefix(name, "AWS::SSM::Parameter::Value<")
	stored := awsParameterTypes()[strings.TrimSuffix(inner, ">")]
	if !ok || stored == nil || !strings.HasSuffix(inner, ">") {
		return nil
	}
	indirect := *awsString
	indirect.Kind, indirect.Indirect = stored.Kind, true
	return &indirect
}

// awsConstraints leaves out what CloudFormation ignores, and patterns in a syntax that only Java has.
func awsConstraints(p *model.Parameter, report func(model.Diagnostic)) []model.Constraint {
	if p.Type.Indirect {
		return nil
	}
	pattern := p.Node.Pair("AllowedPattern")
	found := constraints(p, func(d model.Diagnostic) {
		if pattern == nil || d.Span != pattern.Key.Span {
			report(d.As(model.Warning))
		}
	}, schema.String)
	for i, c := range found {
		// Java backtracks until the whole text matches, where Python takes the first match.
		if whole := "^(?:" + c.Pattern + ")$"; strings.Contains(c.Pattern, "|") && constraint.CheckPattern(whole) == nil {
			found[i].Pattern = whole
		}
	}
	return slices.DeleteFunc(found, func(c model.Constraint) bool {
		return p.Type.Kind == schema.List && c.Length != nil
	})
}

func finishAWS(t *model.Template) {
	report := func(d model.Diagnostic) { t.Findings = append(t.Findings, d) }
	checkSharedNames(t)
	for _, p := range t.Parameters.All {
		checkLogicalID(p.Declaration, report)
	}
	transforms := transformsOf(t.Doc.Root)
	for _, r := range t.Resources.All {
		if !t.Incomplete {
			checkLogicalID(r.Declaration, report)
		}
		if strings.HasPrefix(r.Type.Str, "AWS::Serverless::") && !slices.Contains(transforms, samTransform) {
			report(model.Errorf(model.RuleUnknownType, r.Type.Span, "%s needs \"Transform: %s\" in the template", r.Type.Str, samTransform))
		}
	}
	if len(t.Resources.All) == 0 && !t.Incomplete && t.Transform == model.NoTransform {
		report(model.Errorf(model.RuleStructure, t.Doc.File.Line(1), "the template needs at least one resource under \"Resources\""))
	}
	referToParameters(t)
	if t.Transform == model.RewritesAll {
		t.Findings = read.Problems(t.Doc)
	}
}

func checkLogicalID(d model.Declaration, report func(model.Diagnostic)) {
	if alphanumeric(d.Name) != d.Name {
		report(model.Errorf(model.RuleStructure, d.Key, "the name %s may hold only letters and digits", model.Quote(d.Name)))
	}
}

func alphanumeric(text string) string {
	return strings.Map(func(r rune) rune {
		if letter := r | 0x20; 'a' <= letter && letter <= 'z' || '0' <= r && r <= '9' {
			return r
		}
		return -1
	}, text)
}

// referToParameters records the mentions of parameters in the sections that are not evaluated.
func referToParameters(t *model.Template) {
	refer := func(name string, n *syntax.Node, listing bool) {
		if n != nil && t.Parameters.Get(name) != nil {
			t.References = append(t.References, model.Reference{Kind: model.ParameterName, Name: name, Span: model.Within(n.Span, name), Listing: listing})
		}
	}
	metadata := t.Doc.Root.Get("Metadata")
	for _, section := range []*syntax.Node{t.Doc.Root.Get("Rules"), t.Doc.Root.Get("Globals"), metadata} {
		read.Walk(section, func(n *syntax.Node) {
			if name := argument(n, "Ref"); name != nil {
				refer(name.Text, name, false)
			} else if args := argument(n, "Fn::ValueOf"); args != nil && len(args.Items) > 0 {
				refer(args.Items[0].Text, args.Items[0], false)
			}
		})
	}
	layout := metadata.Get("AWS::CloudFormation::Interface")
	read.Walk(layout.Get("ParameterGroups"), func(n *syntax.Node) {
		for _, item := range n.Items {
			refer(item.Text, item, true)
		}
	})
	if labels := layout.Get("ParameterLabels"); labels != nil {
		for _, pair := range labels.Pairs {
			refer(pair.Name, pair.Key, true)
		}
	}
}

// argument returns the argument of a call of the named function, in its long or its short form, or nil.
func argument(n *syntax.Node, name string) *syntax.Node {
	switch {
	case n == nil:
	case n.Tag != "" && n.Tag[1:] == strings.TrimPrefix(name, "Fn::"):
		return n
	case n.Tag == "" && len(n.Pairs) == 1 && n.Pairs[0].Name == name:
		return n.Pairs[0].Value
	}
	return nil
}

// ruleFunctions are the short forms that only the Rules section has.
var ruleFunctions = []string{"Fn::Contains", "Fn::EachMemberEquals", "Fn::EachMemberIn", "Fn::RefAll", "Fn::ValueOf", "Fn::ValueOfAll"}

func awsFunctions() (functions, conditions map[string]*model.Function) {
	functions = map[string]*model.Function{
		"Ref": function.Ref, "Fn::GetAtt": getAtt, "Fn::Sub": sub, "Fn::If": awsIf,
		"Fn::FindInMap": awsFindInMap, "Fn::Join": function.Join(function.Scalars|function.Lowercase, false), "Fn::Split": split,
		"Fn::Select": awsSelect, "Fn::Base64": awsBase64, "Fn::Cidr": cidr, "Fn::GetAZs": getAZs, "Fn::ImportValue": importValue,
		"Fn::GetStackOutput": stackOutput, "Fn::Length": length, "Fn::ToJsonString": toJSONString, "Fn::Transform": transform,
	}
	conditions = maps.Clone(functions)
	for _, name := range []string{"Fn::GetAtt", "Fn::GetAZs", "Fn::ImportValue", "Fn::GetStackOutput"} {
		delete(conditions, name)
	}
	maps.Copy(conditions, map[string]*model.Function{
		"Ref": parameterRef, "Condition": namedCondition, "Fn::Equals": function.Equals(true),
		"Fn::Not": onConditions(function.NotOfList, 1), "Fn::And": onConditions(function.And, 10), "Fn::Or": onConditions(function.Or, 10),
	})
	return functions, conditions
}
