package provider

// placements gives the settings of each provider that say where its resources are.
var placements = map[string][]string{
	"aws":         {"region"},
	"azurerm":     {"subscription_id"},
	"google":      {"project", "region", "zone"},
	"google-beta": {"project", "region", "zone"},
	"kubernetes":  {"host", "config_context", "config_context_cluster"},
	"openstack":   {"region", "cloud", "auth_url", "tenant_id", "tenant_name"},
}

// Placement lists the settings of a provider block that say where its resources are, so that a change to one moves
// them. A resource that has an argument of the same name takes the setting as that argument's default.
func Placement(providerName string) []string { return placements[providerName] }
