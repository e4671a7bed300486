package eval

// PairByIdentity implements Pairer for an engine that knows a resource by something other than its address. Identify
// gives that for a resource of either version, or "" if it is not known, and the identities that it says it had before.
//
// An old resource goes to the new one with its identity, or else to the first that has it among its aliases. If there
// is none, it stays paired with an otherwise unpaired resource at its address, which the platform may call a replacement.
func PairByIdentity(
	before, after *Stack, identify func(r *Resource) (identity string, aliases []string),
) map[*Resource]*Relocation {
	unpaired := map[string]*Resource{}
	before.eachExisting(func(r *Resource) {
		if identity, _ := identify(r); identity != "" {
			unpaired[identity] = r
		}
	})
	relocations := map[*Resource]*Relocation{}
	taken := map[string]bool{}
	claim := func(r *Resource, identities ...string) {
		for _, identity := range identities {
			if old := unpaired[identity]; old != nil && !taken[r.Address] {
				relocations[old] = &Relocation{To: r.Path}
				taken[r.Address] = true
				delete(unpaired, identity)
			}
		}
	}
	after.eachExisting(func(r *Resource) {
		identity, _ := identify(r)
		claim(r, identity)
	})
	after.eachExisting(func(r *Resource) {
		_, aliases := identify(r)
		claim(r, aliases...)
	})
	before.eachExisting(func(r *Resource) {
		if relocations[r] == nil && taken[r.Address] {
			relocations[r] = &Relocation{}
		}
	})
	return relocations
}
