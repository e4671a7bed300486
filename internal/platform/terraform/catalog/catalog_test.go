package catalog

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"stack-lint/schema"
)

// providerOf returns the newest release of the provider that a type's name starts with.
func providerOf(typeName string) *Provider {
	name, _, _ := strings.Cut(typeName, "_")
	return Named(name)[0]
}

// propertyAt follows a dotted path, in which "*" steps into a collection. It returns nil if there is none.
func propertyAt(t *schema.Type, path []string) *schema.Property {
	p := t.Properties
	for _, step := range path {
		switch {
		case p == nil:
			return nil
		case step == "*":
			p = p.Element
		default:
			p = p.Fields[step]
		}
	}
	return p
}

// lookUp takes a type's name and a path within it, as in "aws_instance.root_block_device.*.encrypted".
func lookUp(t *testing.T, address string) (*schema.Type, []string) {
	t.Helper()
	steps := strings.Split(address, ".")
	resource := providerOf(steps[0]).Resource(steps[0])
	if resource == nil || propertyAt(resource, steps[1:]) == nil {
		t.Fatalf("%s is not in the catalogue", address)
	}
	return resource, steps[1:]
}

func TestReleases(t *testing.T) {
	var got []string
	for _, name := range Names() {
		for _, p := range Named(name) {
			got = append(got, fmt.Sprint(p.Source, " ", p.Major))
		}
	}
	want := []string{
		"hashicorp/aws 6", "hashicorp/aws 5", "hashicorp/azurerm 4", "hashicorp/google 7", "hashicorp/kubernetes 3",
		"hashicorp/local 2", "hashicorp/null 3", "terraform-provider-openstack/openstack 1", "hashicorp/random 3",
		"builtin/terraform 0", "hashicorp/time 0", "hashicorp/tls 4",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if Named("acme") != nil || Named("aws")[0].Resource("aws_ami_ids") != nil {
		t.Error("an unknown provider or type was found")
	}
}

func TestEveryEntryDecodes(t *testing.T) {
	for _, name := range Names() {
		for _, p := range Named(name) {
			if p.Config() == nil || len(p.Resources()) == 0 {
				t.Errorf("%s %s has no provider block or no resources", name, p.Version)
			}
			for _, key := range p.store.keys() {
				built := p.store.entry(key).build(key, strings.HasPrefix(key, resourceSection))
				for _, rule := range slices.Concat(built.schema.Updates, built.facts.Resizes) {
					if property := propertyAt(built.schema, rule.Path); property == nil || property.ReadOnly {
						t.Errorf("%s: a rule is about %q, which cannot be set", key, rule.Path)
					}
				}
				for _, field := range namesIn(built.facts) {
					if built.schema.Attributes[field] == nil {
						t.Errorf("%s: a fact is about %q, which it does not have", key, field)
					}
				}
			}
		}
	}
}

func namesIn(facts Facts) []string {
	names := slices.Concat(slices.Concat(facts.Conflicts, facts.ExactlyOne, facts.AtLeastOne)...)
	for _, table := range []map[string][]string{facts.Moving, facts.Needs} {
		for name, others := range table {
			names = append(append(names, name), others...)
		}
	}
	return names
}

func TestEffects(t *testing.T) {
	for effect, addresses := range map[schema.Effect]string{
		schema.Replace: `aws_instance.ami aws_instance.root_block_device.*.encrypted aws_s3_bucket.bucket
			aws_db_instance.storage_encrypted aws_lambda_function.function_name aws_dynamodb_table.hash_key
			google_compute_instance.boot_disk.*.initialize_params.*.image azurerm_storage_account.location
			azurerm_linux_virtual_machine.admin_username kubernetes_deployment_v1.metadata.*.name
			openstack_compute_instance_v2.key_pair openstack_identity_project_v3.parent_id random_password.length
			null_resource.triggers tls_self_signed_cert.private_key_pem local_file.file_permission time_static.triggers
			terraform_data.triggers_replace`,
		schema.InPlace: `aws_instance.tags aws_instance.root_block_device.*.volume_size aws_s3_bucket.force_destroy
			aws_security_group.ingress.*.from_port aws_db_instance.timeouts aws_lambda_function.memory_size
			google_sql_database_instance.settings.*.ip_configuration.*.authorized_networks.*.value
			azurerm_resource_group.tags openstack_blockstorage_volume_v3.volume_type
			kubernetes_deployment_v1.spec.*.template.*.spec.*.container.*.image time_sleep.create_duration
			terraform_data.input`,
		schema.MayReplace: `google_compute_disk.size azurerm_storage_account.account_replication_type
			aws_vpc.instance_tenancy`,
	} {
		for address := range strings.FieldsSeq(addresses) {
			resource, path := lookUp(t, address)
			if got := resource.EffectOf(path); got != effect {
				t.Errorf("%s: got %v, want %v", address, got, effect)
			}
		}
	}
}

// describe words the flags, default and constraints of a property.
func describe(p *schema.Property) string {
	words := []string{p.Kind.String()}
	for _, flag := range []string{"Block", "Unordered", "Computed", "ReadOnly", "Sensitive", "WriteOnly"} {
		if reflect.ValueOf(*p).FieldByName(flag).Bool() {
			words = append(words, flag)
		}
	}
	if p.Default != nil {
		words = append(words, fmt.Sprintf("%T(%[1]v)", p.Default))
	}
	for _, c := range p.Constraints {
		if c.Format != "" {
			words = append(words, c.Format)
		} else if c.Allowed != nil {
			words = append(words, fmt.Sprint(c.Allowed))
		}
		for _, bounds := range []*schema.Bounds{c.Range, c.Length} {
			if bounds != nil && bounds.Min != nil {
				words = append(words, fmt.Sprint(">=", *bounds.Min))
			}
			if bounds != nil && bounds.Max != nil {
				words = append(words, fmt.Sprint("<=", *bounds.Max))
			}
		}
	}
	return strings.Join(words, " ")
}

func TestProperties(t *testing.T) {
	for address, want := range map[string]string{
		"aws_instance.arn":                          "string ReadOnly",
		"aws_instance.tenancy":                      "string Computed [default dedicated host]",
		"aws_instance.root_block_device":            "list Block Computed <=1",
		"aws_instance.timeouts":                     "map Block",
		"aws_instance.vpc_security_group_ids":       "list Unordered Computed",
		"aws_instance.tags.*":                       "string",
		"aws_security_group.ingress":                "list Unordered Computed",
		"aws_security_group.ingress.*.self":         "boolean bool(false)",
		"aws_db_instance.password_wo":               "string Sensitive WriteOnly",
		"aws_vpc.cidr_block":                        "string Computed network-address",
		"aws_lambda_function.runtime":               "string listed-or-newer-value",
		"google_compute_instance.network_interface": "list Block >=1",
		"random_password.length":                    "number >=1",
		"random_password.special":                   "boolean bool(true)",
		"random_pet.length":                         "number int64(2)",
		"tls_private_key.algorithm":                 "string [RSA ECDSA ED25519]",
		"tls_self_signed_cert.max_path_length":      "number Computed >=-1",
		"terraform_data.input":                      "any",
	} {
		if got := describe(propertyAt(lookUp(t, address))); got != want {
			t.Errorf("%s: got %q, want %q", address, got, want)
		}
	}
}

func TestMoving(t *testing.T) {
	for _, c := range []struct {
		resource, changed, attribute string
		moves                        bool
	}{
		{"aws_launch_template", "image_id", "latest_version", true},
		{"aws_launch_template", "image_id", "id", false},
		{"aws_instance", "instance_type", "public_ip", true},
		{"aws_instance", "tags", "public_ip", false},
		{"terraform_data", "input", "output", true},
	} {
		moving := providerOf(c.resource).Moving(c.resource, c.changed)
		if slices.Contains(moving, c.attribute) != c.moves {
			t.Errorf("%s: a change to %s moves %q", c.resource, c.changed, moving)
		}
	}
}

func TestFacts(t *testing.T) {
	bucket := Named("aws")[0].Facts("aws_s3_bucket")
	if !bucket.ZeroIsUnset || !strings.Contains(fmt.Sprint(bucket.Conflicts), "[bucket bucket_prefix]") {
		t.Errorf("aws_s3_bucket: %+v", bucket)
	}
	file := Named("local")[0].Facts("local_file")
	if file.ZeroIsUnset || fmt.Sprint(file.ExactlyOne) != "[[content content_base64 sensitive_content source]]" {
		t.Errorf("local_file: %+v", file)
	}
	// A network interface can be changed in place, but not added.
	resizes := schema.Type{Updates: Named("google")[0].Facts("google_compute_instance").Resizes}
	if got := resizes.EffectOf(schema.Path{"network_interface"}); got != schema.Replace {
		t.Errorf("adding a network interface: %v", got)
	}
}

func TestRepeatedBlocksAreShared(t *testing.T) {
	seen := map[*schema.Property]bool{}
	var visit func(p *schema.Property)
	visit = func(p *schema.Property) {
		if p != nil && !seen[p] {
			seen[p] = true
			visit(p.Element)
			for _, field := range p.Fields {
				visit(field)
			}
		}
	}
	acl := Named("aws")[0].Resource("aws_wafv2_web_acl")
	visit(acl.Properties)
	if len(seen) > 5000 || len(acl.Updates) > 1000 {
		t.Errorf("%d properties and %d rules", len(seen), len(acl.Updates))
	}
}

func BenchmarkOpenThirtyTypes(b *testing.B) {
	aws := Named("aws")[0]
	names := aws.Resources()
	for b.Loop() {
		fresh := newProvider(aws.Source, aws.Version, &archive{name: aws.store.(*archive).name})
		for i := range 30 {
			fresh.Resource(names[i*len(names)/30])
		}
	}
}
