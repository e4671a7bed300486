package catalog

// languageProvider returns the provider that is part of Terraform and OpenTofu themselves.
// It has no program to ask.
func languageProvider() *Provider {
	data := &entry{
		Block: &block{Attributes: map[string]*member{
			"id":               {Type: "string", Computed: true},
			"input":            {Type: "dynamic", Optional: true, Change: "update"},
			"output":           {Type: "dynamic", Computed: true},
			"triggers_replace": {Type: "dynamic", Optional: true, Change: "replace"},
		}},
		Moving: map[string][]string{"output": {"input"}},
	}
	remoteState := &entry{Block: &block{Attributes: map[string]*member{
		"backend":   {Type: "string", Required: true},
		"config":    {Type: "dynamic", Optional: true},
		"defaults":  {Type: "dynamic", Optional: true},
		"outputs":   {Type: "dynamic", Computed: true},
		"workspace": {Type: "string", Optional: true},
	}}}
	return newProvider("builtin/terraform", "", memoryStore{
		providerSection + "terraform":                {},
		resourceSection + "terraform_data":           data,
		dataSourceSection + "terraform_remote_state": remoteState,
	})
}
