package constraint

import (
	"math/big"
	"net/netip"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

func isIP(text string) bool {
	address, err := netip.ParseAddr(text)
	return err == nil && address.Zone() == ""
}

func isIPv4(text string) bool { return isIP(text) && !strings.Contains(text, ":") }
func isIPv6(text string) bool { return isIP(text) && strings.Contains(text, ":") }

// isCIDR allows host bits. Neutron wants IPv4 in its usual form, but for IPv6
// takes any Python integer, or a mask, after the slash.
func isCIDR(text string) bool {
	address, size, _ := strings.Cut(text, "/")
	if !isIPv6(address) {
		_, err := netip.ParsePrefix(text)
		return err == nil
	}
	if isIPv6(size) {
		return isMask(netip.MustParseAddr(size))
	}
	for group := range strings.SplitSeq(strings.TrimLeft(size, "+-"), "_") {
		if !isDigits(group) {
			return false
		}
	}
	bits, err := strconv.Atoi(strings.ReplaceAll(size, "_", ""))
	return err == nil && 0 <= bits && bits <= 128
}

// isMask reports whether an address is ones and then zeros, or the reverse.
func isMask(address netip.Addr) bool {
	bits := new(big.Int).SetBytes(address.AsSlice())
	changes := 0
	for i := 1; i < address.BitLen(); i++ {
		if bits.Bit(i) != bits.Bit(i-1) {
			changes++
		}
	}
	return changes <= 1
}

func isIPOrCIDR(text string) bool { return isIP(text) || isCIDR(text) }

func isIPv4Network(text string) bool { return isNetwork(text, isIPv4, 32) }
func isIPv6Network(text string) bool { return isNetwork(text, isIPv6, 128) }

// isNetwork refuses only what no AWS service takes: most clear host bits, and
// some take a bare address.
func isNetwork(text string, isAddress func(string) bool, maxBits uint64) bool {
	address, size, sized := strings.Cut(text, "/")
	bits, err := strconv.ParseUint(size, 10, 8)
	return isAddress(address) && (!sized || err == nil && bits <= maxBits)
}

func isNetworkAddress(text string) bool {
	prefix, err := netip.ParsePrefix(text)
	return err == nil && prefix == prefix.Masked()
}

var macForms = sync.OnceValue(func() *regexp.Regexp {
	// H stands for a hexadecimal digit.
	forms := `H{1,2}(:H{1,2}){5}|H{1,2}(-H{1,2}){5}|` +
		`H{1,4}((:H{1,4}){2}|(-H{1,4}){2}|(\.H{1,4}){2})|H{5,6}[-:]H{5,6}|H{11,12}`
	return regexp.MustCompile(`^(` + strings.ReplaceAll(forms, "H", "[[:xdigit:]]") + `)\n?$`)
})

func isMAC(text string) bool { return macForms().MatchString(text) }

const (
	maxDNSName  = 255
	maxDNSLabel = 63
)

func isDNSName(text string) bool {
	name, absolute := strings.CutSuffix(text, ".")
	labels := strings.Split(name, ".")
	for i, label := range labels {
		if strings.HasPrefix(label, "-") || strings.HasSuffix(label, "-") {
			return false
		}
		label = strings.TrimSuffix(label, "\n") // Heat's "$" lets one through.
		isLegal := strings.Trim(label, "abcdefghijklmnopqrstuvwxyz-"+digits) == ""
		if label == "" || len(label) > maxDNSLabel || !isLegal {
			return false
		}
		if absolute && i > 0 && i == len(labels)-1 && isDigits(label) {
			return false
		}
	}
	return len(name) <= maxDNSName
}

// isRelativeDNSName leaves room for the shortest domain, ".x.".
func isRelativeDNSName(text string) bool {
	return !strings.HasSuffix(text, ".") && len(text) <= maxDNSName-3 && isDNSName(text)
}

func isDNSDomain(text string) bool { return strings.HasSuffix(text, ".") && isDNSName(text) }

func isDigits(text string) bool { return text != "" && strings.Trim(text, digits) == "" }
