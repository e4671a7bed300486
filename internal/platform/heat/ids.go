package heat

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"stack-lint/internal/model"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// An objectKind is one kind of the cloud's objects.
type objectKind struct {
	noun string
	// format is the constraint by which a schema asks for one, if there is any.
	format string
	// types are those whose id is that of such an object.
	types []string
	// unmarked lists the properties that take one without that constraint, as "TYPE PATH", with "*" for any item.
	unmarked []string
}

const configNoun = "a config"

// objectKinds has only the kinds whose ids cannot serve as anything else. A type that is not here is never at fault.
var objectKinds = []objectKind{
	{"a network", "neutron.network", []string{"OS::Neutron::Net", "OS::Neutron::ProviderNet", "AWS::EC2::VPC"},
		[]string{"OS::Neutron::Router external_gateway_info/network"}},
	{"a subnet", "neutron.subnet", []string{"OS::Neutron::Subnet", "AWS::EC2::Subnet"},
		[]string{"OS::Nova::Server networks/*/subnet"}},
	{"a port", "neutron.port", []string{"OS::Neutron::Port", "AWS::EC2::NetworkInterface"}, nil},
	{"a router", "neutron.router", []string{"OS::Neutron::Router", "AWS::EC2::RouteTable"}, nil},
	{"a router's interface", "", []string{"OS::Neutron::RouterInterface"}, nil},
	{"a security group", "neutron.security_group", []string{"OS::Neutron::SecurityGroup", "AWS::EC2::SecurityGroup"},
		[]string{"OS::Neutron::Port security_groups/*", "OS::Nova::Server security_groups/*"}},
	{"a security group's rule", "", []string{"OS::Neutron::SecurityGroupRule"}, nil},
	{"a floating IP", "", []string{"OS::Neutron::FloatingIP", "OS::Nova::FloatingIP"}, []string{
		"OS::Neutron::FloatingIPAssociation floatingip_id", "OS::Neutron::FloatingIPPortForward floating_ip",
		"OS::Nova::FloatingIPAssociation floating_ip", "OS::Nova::Server networks/*/floating_ip",
	}},
	{"a QoS policy", "neutron.qos_policy", []string{"OS::Neutron::QoSPolicy"}, nil},
	{"a segment", "neutron.segment", []string{"OS::Neutron::Segment"}, nil},
	{"a subnet pool", "neutron.subnetpool", []string{"OS::Neutron::SubnetPool"}, nil},
	{"an address scope", "neutron.address_scope", []string{"OS::Neutron::AddressScope"}, nil},
	{"a trunk", "", []string{"OS::Neutron::Trunk"}, nil},
	{"a firewall policy", "", []string{"OS::Neutron::FirewallPolicy"}, []string{"OS::Neutron::Firewall firewall_policy_id"}},
	{"a firewall rule", "", []string{"OS::Neutron::FirewallRule"}, []string{"OS::Neutron::FirewallPolicy firewall_rules/*"}},
	{"an IKE policy", "", []string{"OS::Neutron::IKEPolicy"}, []string{"OS::Neutron::IPsecSiteConnection ikepolicy_id"}},
	{"an IPsec policy", "", []string{"OS::Neutron::IPsecPolicy"},
		[]string{"OS::Neutron::IPsecSiteConnection ipsecpolicy_id"}},
	{"a VPN service", "", []string{"OS::Neutron::VPNService"}, []string{"OS::Neutron::IPsecSiteConnection vpnservice_id"}},
	{"a server", "nova.server", []string{"OS::Nova::Server", "AWS::EC2::Instance", "OS::Heat::DeployedServer"}, []string{
		"OS::Cinder::VolumeAttachment instance_uuid",
		"OS::Heat::SoftwareDeployment server", "OS::Heat::StructuredDeployment server",
	}},
	{"a flavor", "nova.flavor", []string{"OS::Nova::Flavor"}, nil},
	{"a server group", "", []string{"OS::Nova::ServerGroup"}, nil},
	{"a volume", "cinder.volume", []string{"OS::Cinder::Volume", "AWS::EC2::Volume"}, nil},
	{"a volume's attachment", "", []string{"OS::Cinder::VolumeAttachment", "AWS::EC2::VolumeAttachment"}, nil},
	{"a volume type", "cinder.vtype", []string{"OS::Cinder::VolumeType"}, nil},
	{"a volume's snapshot", "cinder.snapshot", nil, nil},
	{"a volume's backup", "cinder.backup", nil, nil},
	{"a key pair", "nova.keypair", []string{"OS::Nova::KeyPair"}, nil},
	{"an image", "glance.image", []string{"OS::Glance::Image", "OS::Glance::WebImage"}, nil},
	{"a load balancer", "octavia.loadbalancer", []string{"OS::Octavia::LoadBalancer"}, nil},
	{"a listener", "octavia.listener", []string{"OS::Octavia::Listener"}, nil},
	{"a pool", "octavia.pool", []string{"OS::Octavia::Pool"}, nil},
	{"an L7 policy", "octavia.l7policy", []string{"OS::Octavia::L7Policy"}, nil},
	{"a project", "keystone.project", []string{"OS::Keystone::Project"}, nil},
	{"a domain", "keystone.domain", []string{"OS::Keystone::Domain"}, nil},
	{"a user", "keystone.user", []string{"OS::Keystone::User"}, nil},
	{"a group of users", "keystone.group", []string{"OS::Keystone::Group"}, nil},
	{"a role", "keystone.role", []string{"OS::Keystone::Role"}, nil},
	{"a DNS zone", "designate.zone", []string{"OS::Designate::Zone"}, nil},
	{"a cluster template", "magnum.cluster_template", []string{"OS::Magnum::ClusterTemplate", "OS::Magnum::BayModel"}, nil},
	{"a share network", "manila.share_network", []string{"OS::Manila::ShareNetwork"}, nil},
	{"a share type", "manila.share_type", []string{"OS::Manila::ShareType"}, nil},
	{"a scaling group", "", []string{"OS::Heat::AutoScalingGroup", "AWS::AutoScaling::AutoScalingGroup"},
		[]string{"OS::Heat::ScalingPolicy auto_scaling_group_id"}},
	{"a group of resources", "", []string{"OS::Heat::ResourceGroup", "OS::Heat::ResourceChain"}, nil},
	{"a deployment", "", []string{"OS::Heat::SoftwareDeployment", "OS::Heat::StructuredDeployment"}, nil},
	{configNoun, "", []string{
		"OS::Heat::CloudConfig", "OS::Heat::MultipartMime", "OS::Heat::SoftwareComponent",
		"OS::Heat::SoftwareConfig", "OS::Heat::StructuredConfig",
	}, []string{"OS::Heat::SoftwareDeployment config", "OS::Heat::StructuredDeployment config"}},
}

// nouns indexes objectKinds by all that names a kind: a format, a type or an unmarked property.
var nouns = sync.OnceValue(func() map[string]string {
	index := map[string]string{}
	for _, kind := range objectKinds {
		for _, name := range slices.Concat([]string{kind.format}, kind.types, kind.unmarked) {
			index[name] = kind.noun
		}
	}
	delete(index, "")
	return index
})

// checkIDs reports the references that give a property the id of the wrong kind of object. Heat skips the constraints
// of such a property until the resource exists.
func checkIDs(r *eval.Resource) {
	if r.Resolution().Type == "" || r.Type().Placeholder {
		return
	}
	var walk func(v *value.Value, p *schema.Property, path []string)
	walk = func(v *value.Value, p *schema.Property, path []string) {
		switch {
		case p == nil || v.Known():
		case v.IsTerm(value.ID) && len(path) > 0:
			checkID(r, v, p, path)
		case v.Kind == value.List:
			for _, item := range v.Parts() {
				walk(item, cmp.Or(p.Element, &schema.Property{}), append(path, "*"))
			}
		case v.Kind == value.Map:
			for _, field := range v.Fields {
				walk(v.Part(field.Value), p.Fields[field.Name], append(path, field.Name))
			}
		}
	}
	walk(r.Properties(), r.Type().Properties, nil)
}

// checkID checks the id of a resource that is given to the property at a path.
func checkID(r *eval.Resource, id *value.Value, p *schema.Property, path []string) {
	target := r.Stack.AtOrLike(id.Term.Name)
	if target == nil {
		return
	}
	place := r.Type().Name + " " + strings.Join(path, "/")
	wanted := nouns()[place]
	for _, c := range p.Constraints {
		wanted = cmp.Or(wanted, nouns()[c.Format])
	}
	given := nouns()[target.Resolution().Type]
	property := path[len(path)-1]
	if property == "*" {
		property = "each item of " + path[len(path)-2]
	}
	name := model.Quote(id.Term.Name)
	var message string
	switch {
	case place == "OS::Nova::Server user_data" && given == configNoun && passesUserDataAsItIs(r):
		message = fmt.Sprintf("the server gets the id of %s and not its script; "+
			"set user_data_format to RAW or SOFTWARE_CONFIG", name)
	case wanted == "" || wanted == given:
		return
	case given != "":
		message = fmt.Sprintf("%s needs %s, but %s is %s", property, wanted, name, given)
	case lacksIDOutput(target):
		message = fmt.Sprintf("%s needs %s, but %s is a nested stack; read one of its outputs, or give it the output %s",
			property, wanted, name, nesting.IDOutput)
	default:
		return
	}
	d := model.Diagnostic{Rule: model.RuleWrongID, Severity: model.Warning, Message: message, Property: path[0]}
	r.Report(model.Fault{Diagnostic: d.Note(target.Span, "%s is declared here", name), Value: id})
}

// passesUserDataAsItIs reports whether Heat certainly does not look up a config by the server's user_data.
func passesUserDataAsItIs(server *eval.Resource) bool {
	format := server.Properties().Get("user_data_format")
	return format.Is(value.String) && format.Str == "HEAT_CFNTOOLS"
}

// lacksIDOutput reports whether a resource is a nested template whose id is that of its stack.
func lacksIDOutput(r *eval.Resource) bool {
	t := r.Template()
	return t != nil && t.Language != nil && !t.Incomplete && t.Outputs.Get(nesting.IDOutput) == nil
}
