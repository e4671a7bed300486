package functions

import (
	"math/big"
	"net/netip"
	"strconv"
	"strings"

	"stack-lint/internal/value"
)

func networkFunctions() []definition {
	return []definition{
		{
			"cidrcontains(prefix string, address string) bool",
			"Whether a network holds an address or another network. OpenTofu only.", knownOnly, cidrContains,
		},
		{
			"cidrhost(prefix string, host number) string",
			"The address of a host in a network. A negative number counts from the end.", oneToOne, cidrHost,
		},
		{
			"cidrnetmask(prefix string) string",
			"The mask of an IPv4 network, written as an address.", knownOnly, cidrNetmask,
		},
		{
			"cidrsubnet(prefix string, newbits number, subnet number) string",
			"One of the subnets that a network has if its prefix is made longer.", oneToOne, cidrSubnet,
		},
		{
			"cidrsubnets(prefix string, [newbits number...]) list(string)",
			"Subnets of a network that follow each other, each with a prefix that is longer by so many bits.",
			partial, cidrSubnets,
		},
	}
}

const prefixForm = `a network such as "10.0.0.0/16"`

// parseAddress reads an address. Unlike Go, Terraform takes leading zeros in IPv4, as decimal.
func parseAddress(text string) (netip.Addr, bool) {
	if !strings.Contains(text, ":") {
		octets := strings.Split(text, ".")
		for i, octet := range octets {
			if n, err := strconv.ParseUint(octet, 10, 8); err == nil {
				octets[i] = strconv.FormatUint(n, 10)
			}
		}
		text = strings.Join(octets, ".")
	}
	address, err := netip.ParseAddr(text)
	return address, err == nil && address.Zone() == ""
}

// parsePrefix reads a network, and clears the bits of its hosts.
func parsePrefix(text string) (netip.Prefix, bool) {
	written, length, _ := strings.Cut(text, "/")
	address, ok := parseAddress(written)
	bits, err := strconv.ParseUint(length, 10, 8)
	prefix := netip.PrefixFrom(address, int(bits)).Masked()
	return prefix, ok && err == nil && prefix.IsValid()
}

func hostBits(network netip.Prefix) int { return network.Addr().BitLen() - network.Bits() }

func powerOfTwo(bits int) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(bits)) }

// addressIn returns the address at an offset, which must lie within the network.
func addressIn(network netip.Prefix, offset *big.Int) netip.Addr {
	bytes := network.Addr().AsSlice()
	number := new(big.Int).SetBytes(bytes)
	address, _ := netip.AddrFromSlice(number.Add(number, offset).FillBytes(bytes))
	return address
}

// wholeNumber returns the argument at an index, or nil if it has a fraction. In IPv6 it may need more than 64 bits.
func (c *call) wholeNumber(i int) *big.Int {
	number := toCty(c.args[i]).AsBigFloat()
	if c.args[i].Kind == value.Float {
		number = big.NewFloat(c.float(i))
	}
	if !number.IsInt() {
		return nil
	}
	whole, _ := number.Int(nil)
	return whole
}

func cidrHost(c *call) *value.Value {
	network, ok := parsePrefix(c.str(0))
	host := c.wholeNumber(1)
	switch {
	case !ok:
		return c.reject(0, prefixForm)
	case host == nil:
		return c.reject(1, "a whole number")
	}
	size := powerOfTwo(hostBits(network))
	if host.Sign() < 0 {
		host.Add(host, size)
	}
	if host.Sign() < 0 || host.Cmp(size) >= 0 {
		return c.failAt("the network %s is too small to have host number %s", c.args[0].Brief(), c.args[1].Brief())
	}
	return c.text(addressIn(network, host).String())
}

func cidrNetmask(c *call) *value.Value {
	network, ok := parsePrefix(c.str(0))
	if !ok || !network.Addr().Is4() {
		return c.reject(0, `an IPv4 network such as "10.0.0.0/16"`)
	}
	return c.text(netip.PrefixFrom(netip.AddrFrom4([4]byte{255, 255, 255, 255}), network.Bits()).Masked().Addr().String())
}

func cidrSubnet(c *call) *value.Value {
	network, ok := parsePrefix(c.str(0))
	newBits := c.args[1]
	number := c.wholeNumber(2)
	switch {
	case !ok:
		return c.reject(0, prefixForm)
	case newBits.Kind != value.Int:
		return c.reject(1, "a whole number")
	case number == nil:
		return c.reject(2, "a whole number")
	case newBits.Int < 0 || number.Sign() < 0:
		// Terraform lets these through, and gives something that is no subnet.
		return c.unknown()
	case newBits.Int > int64(hostBits(network)):
		return c.failAt("the prefix of %s cannot be made longer by %s bits", c.args[0].Brief(), newBits.Brief())
	case int64(number.BitLen()) > newBits.Int:
		return c.failAt("%s new bits are too few for subnet number %s", newBits.Brief(), c.args[2].Brief())
	}
	offset := number.Lsh(number, uint(hostBits(network)-int(newBits.Int)))
	return c.text(netip.PrefixFrom(addressIn(network, offset), network.Bits()+int(newBits.Int)).String())
}

func cidrSubnets(c *call) *value.Value {
	if !allKnown(c.args) {
		// Each subnet depends only on those before it, so one that is added at the end changes no other.
		subnets := make([]*value.Value, len(c.args)-1)
		for i := range subnets {
			subnets[i] = c.unknownOf(c.result.Element, c.args[:i+2]...)
		}
		return c.list(subnets)
	}
	network, ok := parsePrefix(c.str(0))
	if !ok {
		return c.reject(0, prefixForm)
	}
	var subnets []string
	free := new(big.Int)
	for i, newBits := range c.args[1:] {
		if newBits.Kind != value.Int || newBits.Int < 1 || newBits.Int > int64(min(hostBits(network), 32)) {
			return c.reject(i+1, "a whole number from 1 to 32, for which the network has room")
		}
		// A subnet starts at a multiple of its size.
		size := powerOfTwo(hostBits(network) - int(newBits.Int))
		start := new(big.Int).Add(free, new(big.Int).Mod(new(big.Int).Neg(free), size))
		free.Add(start, size)
		if free.Cmp(powerOfTwo(hostBits(network))) > 0 {
			return c.failAt("the network %s has no room left for subnet %d", c.args[0].Brief(), i+1)
		}
		subnets = append(subnets, netip.PrefixFrom(addressIn(network, start), network.Bits()+int(newBits.Int)).String())
	}
	return c.texts(subnets)
}

func cidrContains(c *call) *value.Value {
	network, ok := parsePrefix(c.str(0))
	if !ok {
		return c.reject(0, prefixForm)
	}
	inner, ok := parsePrefix(c.str(1))
	if address, isAddress := parseAddress(c.str(1)); isAddress {
		inner = netip.PrefixFrom(address, address.BitLen())
	} else if !ok {
		return c.reject(1, "an address or a network")
	}
	if inner.Addr().Is4() != network.Addr().Is4() {
		return c.failAt("one argument is IPv4 and the other IPv6")
	}
	return c.boolean(inner.Bits() >= network.Bits() && network.Contains(inner.Addr()))
}
