package constraint

import (
	"encoding/json"
	"slices"
	"strings"
	"sync"

	"stack-lint/schema"
)

// A format is a named check of a string, such as "ip_addr".
type format struct {
	// expected completes "must ...".
	expected string
	accepts  func(string) bool
	// optional lets an empty value pass.
	optional bool
	// schemaOnly marks a format that only schema files name. It is not among Formats, and passes what is not text.
	schemaOnly bool
}

// passes reports whether a value has the format.
func (f format) passes(v any) bool {
	if f.optional && isEmpty(v) {
		return true
	}
	if text, isText := v.(string); isText {
		return f.accepts(text)
	}
	// Heat hands its checks whatever the value is, and only text can pass them.
	return f.schemaOnly
}

var formats = sync.OnceValue(func() map[string]format {
	const timestamp = "be an ISO 8601 time such as 2030-01-31T12:00:00Z"
	return map[string]format{
		"ip_addr": {
			expected: "be an IP address such as 192.0.2.1",
			accepts:  isIP,
		},
		"mac_addr": {
			expected: "be a MAC address such as fa:16:3e:00:00:01",
			accepts:  isMAC,
		},
		"net_cidr": {
			expected: "be a CIDR such as 192.0.2.0/24",
			accepts:  isCIDR,
		},
		"ip_or_cidr": {
			expected: "be an IP address or a CIDR such as 192.0.2.0/24",
			accepts:  isIPOrCIDR,
		},
		"dns_name": {
			expected: "be a lower-case DNS name such as web-1.example.org",
			accepts:  isDNSName,
			optional: true,
		},
		"rel_dns_name": {
			expected: "be a lower-case DNS name with no final dot, such as web-1",
			accepts:  isRelativeDNSName,
			optional: true,
		},
		"dns_domain": {
			expected: `be a lower-case domain with a final dot, such as "example.org."`,
			accepts:  isDNSDomain,
			optional: true,
		},
		"iso_8601": {
			expected: timestamp,
			accepts:  isISO8601,
		},
		"expiration": {
			expected: timestamp + ", in the future",
			accepts:  isExpiration,
			optional: true,
		},
		"cron_expression": {
			expected: `be a cron expression such as "0 3 * * *"`,
			accepts:  isCron,
			optional: true,
		},
		"timezone": {
			expected: "be a time zone such as Europe/Paris",
			accepts:  isTimezone,
			optional: true,
		},
		"json_string": {
			expected: "be JSON text",
			accepts:  isJSON,
			optional: true,
		},

		"ipv4-network": {
			expected:   "be an IPv4 CIDR such as 192.0.2.0/24",
			accepts:    isIPv4Network,
			schemaOnly: true,
		},
		"network-address": {
			expected:   "be a CIDR with no bits set after its prefix, such as 192.0.2.0/24",
			accepts:    isNetworkAddress,
			optional:   true,
			schemaOnly: true,
		},
		"ipv6-network": {
			expected:   "be an IPv6 CIDR such as 2001:db8::/32",
			accepts:    isIPv6Network,
			schemaOnly: true,
		},
		"ipv4": {
			expected:   "be an IPv4 address such as 192.0.2.1",
			accepts:    isIPv4,
			schemaOnly: true,
		},
		"ipv6": {
			expected:   "be an IPv6 address such as 2001:db8::1",
			accepts:    isIPv6,
			schemaOnly: true,
		},
	}
})

// uncheckedFormats are Heat's custom constraints that ask a cloud, or check nothing.
const uncheckedFormats = `
barbican.container barbican.secret blazar.reservation cinder.backup cinder.qos_specs cinder.snapshot
cinder.volume cinder.vtype designate.zone glance.image ironic.node ironic.portgroup keystone.domain
keystone.group keystone.project keystone.region keystone.role keystone.service keystone.user
magnum.cluster_template manila.share_network manila.share_snapshot manila.share_type mistral.workflow
monasca.notification neutron.address_scope neutron.flow_classifier neutron.lb.provider neutron.lbaas.listener
neutron.lbaas.loadbalancer neutron.lbaas.pool neutron.lbaas.provider neutron.network neutron.port
neutron.port_pair neutron.port_pair_group neutron.qos_policy neutron.router neutron.security_group
neutron.segment neutron.subnet neutron.subnetpool neutron.taas.tap_flow neutron.taas.tap_service nova.flavor
nova.host nova.keypair nova.network nova.server octavia.availabilityzoneprofile octavia.flavor
octavia.flavorprofile octavia.l7policy octavia.listener octavia.loadbalancer octavia.pool sahara.cluster
sahara.cluster_template sahara.data_source sahara.image sahara.job_binary sahara.job_type sahara.plugin
senlin.cluster senlin.policy senlin.policy_type senlin.profile senlin.profile_type test_constr trove.flavor
zaqar.queue`

// Formats lists the custom constraints that Heat 19 and later register, sorted.
func Formats() []string { return slices.Clone(formatNames()) }

// KnownFormat reports whether a name is among Formats.
func KnownFormat(name string) bool {
	_, found := slices.BinarySearch(formatNames(), name)
	return found
}

var formatNames = sync.OnceValue(func() []string {
	names := strings.Fields(uncheckedFormats)
	for name, f := range formats() {
		if !f.schemaOnly {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
})

func checkFormat(c *schema.Constraint, v any) *Violation {
	if c.Format == "" {
		return nil
	}
	f, checked := formats()[c.Format]
	if !checked || f.passes(v) {
		return nil
	}
	violation := must("%s", f.expected)
	if c.Format == "timezone" {
		violation.Choices = strings.Fields(timezoneNames)
	}
	return violation
}

func isEmpty(v any) bool {
	switch v := v.(type) {
	case string:
		return v == ""
	case []any:
		return len(v) == 0
	case map[string]any:
		return len(v) == 0
	}
	n, _ := number(v)
	return n == 0
}

// isJSON also accepts the numbers that Python adds to JSON.
func isJSON(text string) bool {
	return json.Valid([]byte(strings.NewReplacer("NaN", "0", "Infinity", "0").Replace(text)))
}
