package authoring

// A Claimant is an [Assisted] that also answers for some files that are neither templates nor environments by their
// content, such as one that only a template's settings make a part of it. It goes by the name alone, so its assistant
// must stay silent about a file that turns out not to be the platform's.
type Claimant interface {
	Claims(path string) bool
}
