package provider

import (
	"slices"
	"strings"
	"sync"

	"stack-lint/schema"
)

// A stakeRow gives the stake of some types. Spaces separate their names, which lack the provider's.
type stakeRow struct {
	stake schema.Stake
	names string
}

func data(loses string) schema.Stake    { return schema.Stake{Weight: schema.Data, Loses: loses} }
func server(loses string) schema.Stake  { return schema.Stake{Weight: schema.Server, Loses: loses} }
func address(loses string) schema.Stake { return schema.Stake{Weight: schema.Address, Loses: loses} }
func secret(loses string) schema.Stake  { return schema.Stake{Weight: schema.Secret, Loses: loses} }

var (
	stateless = schema.Stake{Weight: schema.Stateless}
	// ordinary is listed only for a type whose name ends like that of a stateless one.
	ordinary = schema.Stake{}
)

// stakeRows holds the tables of each provider. They are model-labelled.
var stakeRows = map[string][]stakeRow{
	"aws":        awsStakes,
	"azurerm":    azureStakes,
	"google":     googleStakes,
	"kubernetes": kubernetesStakes,
	"openstack":  openStackStakes,

	"local":     {{stateless, "file sensitive_file"}},
	"null":      {{stateless, "resource"}},
	"terraform": {{stateless, "data"}},
	"time":      {{stateless, "offset rotating sleep static"}},
	"random": {
		{secret("its generated value"), "password string bytes"},
		// What is named after one of these is replaced with it, and has a finding of its own.
		{schema.Stake{Loses: "its generated value"}, "id pet uuid uuid4 uuid7 integer shuffle"},
	},
	"tls": {
		{secret("its key"), "private_key"},
		{stateless, "cert_request"},
		{schema.Stake{Loses: "the certificate that others trust"}, "self_signed_cert locally_signed_cert"},
	},
}

// statelessEndings are the last words of the names of types that only tie other resources together or hold their
// settings. Such a resource comes back from the configuration exactly as it was.
var statelessEndings = strings.Fields(`
	accepter acl alarm alert assignment assignments associate association associations attach attachment attachments
	authorization binding config configuration control dashboard entry exclusion exclusive exemption filter grant link
	logging mapping member members membership memberships notification permission permissions policies policy
	propagation quota quotaset registration route routes rule rules schedule setting settings tag validation`)

var listedStakes = sync.OnceValue(func() map[string]schema.Stake {
	stakes := map[string]schema.Stake{}
	for providerName, rows := range stakeRows {
		for _, row := range rows {
			for name := range strings.FieldsSeq(row.names) {
				stakes[providerName+"_"+name] = row.stake
			}
		}
	}
	return stakes
})

// stakeOf says what the loss of a managed resource of a built-in type costs.
func stakeOf(name string) schema.Stake {
	name = unversioned(name)
	if stake, ok := listedStakes()[name]; ok {
		return stake
	}
	if counterpart := counterpartOf(name); counterpart != nil {
		return counterpart.Stake
	}
	if slices.Contains(statelessEndings, name[strings.LastIndexByte(name, '_')+1:]) {
		return stateless
	}
	return ordinary
}

// unversioned takes the version of an API from the end of a type's name. Our tables list "kubernetes_secret" and
// "openstack_compute_instance" for all the versions of each.
func unversioned(name string) string {
	if providerName := providerOf(name); providerName != "kubernetes" && providerName != "openstack" {
		return name
	}
	last := strings.LastIndex(name, "_v")
	if last >= 0 && len(name) > last+2 && isIndex(name[last+2:last+3]) && !strings.Contains(name[last+1:], "_") {
		return name[:last]
	}
	return name
}
