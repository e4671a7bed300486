package provider

import (
	"math/big"
	"regexp"
	"sync"

	"stack-lint/internal/types/rule"
	"stack-lint/internal/types/rule/edit"
)

func addKubernetes(t updateTable) {
	t.add("kubernetes_persistent_volume_claim",
		replacedWhen("spec/0/resources/0/requests/storage", "can only grow in place", edit.Texts(isSmallerQuantity)),
		edit.On("spec/0/resources/0/limits", edit.Replaced))
	t.add("kubernetes_persistent_volume", edit.On("spec/0/persistent_volume_source", edit.Replaced))
	t.add("kubernetes_secret kubernetes_config_map",
		replacedWhen("data binary_data immutable", "cannot be updated in place once the resource is immutable",
			edit.Was(rule.Filled("/immutable"))))
}

func isSmallerQuantity(before, after string) bool {
	from := parseQuantity(before)
	to := parseQuantity(after)
	return from != nil && to != nil && to.Cmp(from) < 0
}

// quantityPattern bounds the digits, so that no text makes a huge number.
var quantityPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\d{1,30}(?:\.\d{0,30})?(?:[eE][-+]?\d{1,2})?)([a-zA-Z]{0,2})$`)
})

var quantityUnits = map[string]string{
	"m": "1e-3", "": "1", "k": "1e3", "M": "1e6", "G": "1e9", "T": "1e12", "P": "1e15", "E": "1e18",
	"Ki": "0x1p10", "Mi": "0x1p20", "Gi": "0x1p30", "Ti": "0x1p40", "Pi": "0x1p50", "Ei": "0x1p60",
}

// parseQuantity reads an amount as Kubernetes writes it, such as "5Gi" or "500m". It returns nil for other text.
func parseQuantity(text string) *big.Rat {
	match := quantityPattern().FindStringSubmatch(text)
	if match == nil {
		return nil
	}
	number, isNumber := new(big.Rat).SetString(match[1])
	unit, isUnit := new(big.Rat).SetString(quantityUnits[match[2]])
	if !isNumber || !isUnit {
		return nil
	}
	return number.Mul(number, unit)
}
