package provider

import (
	"strings"

	"stack-lint/internal/types/constraint"
	"stack-lint/internal/types/rule"
	"stack-lint/internal/types/rule/edit"
	"stack-lint/schema"
)

// networkUpdates is for networks, balancers and DNS.
func networkUpdates() updateTable {
	// The calls that update these gateways lack their network, or say that they leave these alone.
	gatewayNetwork := edit.On("VpcId SubnetIds SecurityGroupIds", edit.Replaced.When(edit.Differs))
	return updateTable{
		// Reference.
		"AWS::EC2::VPC": {
			edit.On("InstanceTenancy", edit.InPlace.When(edit.Goes("dedicated", "default")),
				edit.Replaced.When(edit.Now(edit.OneOf("", "dedicated")))),
		},
		// AllocateAddress: every address is in a VPC now, however that is written.
		"AWS::EC2::EIP": {edit.On("Domain", edit.InPlace.When(edit.Not(edit.Was(edit.OneOf("", "standard"))),
			edit.Not(edit.Now(edit.OneOf("", "standard")))))},
		// AssociateSubnetCidrBlock.
		"AWS::EC2::Subnet": {edit.On("Ipv6CidrBlock", edit.InPlace.When(edit.IsAdded))},
		"AWS::EC2::NetworkInterface": {
			// Guide of 2018.
			edit.On("PrivateIpAddresses",
				edit.ReplacedAs("cannot change the primary address in place").When(changesPrimaryAddress), edit.InPlace),
			// Reference.
			edit.On("EnablePrimaryIpv6", edit.InPlace.When(edit.Not(edit.WasSet)),
				edit.ReplacedAs("cannot be turned off in place")),
			// ModifyNetworkInterfaceAttribute.
			edit.On("ConnectionTrackingSpecification", edit.InPlace.When(edit.IsSet)),
		},
		// Reference.
		"AWS::EC2::PrefixList": {
			edit.On("MaxEntries", edit.Refused("cannot change in the same update as Entries").
				When(edit.StaysSet, edit.AlsoChanges("Entries")).
				AvoidedBy("deploy the size and the entries one after the other")),
		},
		"AWS::ElasticLoadBalancing::LoadBalancer": {
			edit.On("AvailabilityZones HealthCheck Subnets",
				edit.InPlace.When(edit.StaysSet), edit.ReplacedAs("cannot be added or removed in place")),
		},
		// The reference says that they cannot be updated, though UpdateAccelerator takes them.
		"AWS::GlobalAccelerator::Accelerator": {edit.On("IpAddresses", edit.Caution("is only read at creation").
			When(edit.Differs))},
		// AssociateVPCWithHostedZone.
		"AWS::Route53::HostedZone": {
			edit.On("VPCs", edit.Refused("cannot make a public zone private, nor a private one public").
				When(edit.AnyOf(edit.IsAdded, edit.IsRemoved)).
				AvoidedBy("make a new zone under another logical id")),
		},
		// UpdateHealthCheck.
		"AWS::Route53::HealthCheck": {
			edit.On("HealthCheckConfig/IPAddress", edit.Refused("cannot be added or removed").
				When(edit.AnyOf(edit.IsAdded, edit.IsRemoved))),
		},
		// UpdateResolverRule lacks it.
		"AWS::Route53Resolver::ResolverRule": {edit.On("DomainName",
			edit.Replaced.When(edit.Texts(func(before, after string) bool {
				return !strings.EqualFold(strings.TrimSuffix(before, "."), strings.TrimSuffix(after, "."))
			})))},
		// Reference.
		"AWS::Route53Resolver::ResolverEndpoint": {
			edit.On("ResolverEndpointType",
				edit.Refused("cannot change in the same update as IpAddresses").
					When(edit.StaysSet, edit.AlsoChanges("IpAddresses"))),
		},
		// UpdateSafetyRule takes only the name and the waiting period.
		"AWS::Route53RecoveryControl::SafetyRule": {
			edit.On("AssertionRule/AssertedControls GatingRule/GatingControls GatingRule/TargetControls "+
				"ControlPanelArn RuleConfig",
				edit.Replaced.When(edit.Differs)),
		},
		// Reference.
		"AWS::ServiceDiscovery::Service": {
			edit.On("DnsConfig/DnsRecords", edit.Refused("cannot change the types of its records").
				When(edit.ItemsComeOrGo("Type", 1))),
			edit.On("HealthCheckConfig/Type", edit.Fixed.When(edit.StaysSet)),
		},
		"AWS::WAFv2::RuleGroup": {edit.On("Capacity", edit.Fixed)},
		// UpdateServer.
		"AWS::Transfer::Server": {edit.On("EndpointDetails", edit.InPlace.When(edit.OnlyIn("SecurityGroupIds")))},

		"AWS::RTBFabric::RequesterGateway": {gatewayNetwork},
		"AWS::RTBFabric::ResponderGateway": {gatewayNetwork,
			edit.On("DomainName Port Protocol", edit.Replaced.When(edit.Differs))},
		// UpdateLink lacks the one, and finds the link by the other.
		"AWS::RTBFabric::Link": {edit.On("PeerGatewayId GatewayId", edit.Replaced)},
	}
}

// changesPrimaryAddress compares the items of an interface's addresses that are marked as primary.
func changesPrimaryAddress(e edit.Edit) rule.Tally {
	before, after := primaryAddress(e.Before()), primaryAddress(e.After())
	if before == nil && after == nil {
		return rule.No
	}
	if before != nil && after != nil && constraint.Known(before) && constraint.Known(after) {
		return rule.FromBool(!constraint.Equal(before, after))
	}
	return rule.Maybe
}

func primaryAddress(addresses any) any {
	if edit.IsUnknown(addresses) {
		return addresses
	}
	items, _ := addresses.([]any)
	for _, item := range items {
		fields, _ := item.(map[string]any)
		if edit.IsUnknown(item) || edit.IsUnknown(fields["Primary"]) {
			return schema.Unknown{}
		}
		if fields["Primary"] == true {
			return fields["PrivateIpAddress"]
		}
	}
	return nil
}
