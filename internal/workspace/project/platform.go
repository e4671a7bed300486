package project

import (
	"path/filepath"
	"slices"

	"stack-lint/internal/platform"
	"stack-lint/internal/stack"
	"stack-lint/internal/syntax/sniff"
)

// PlatformOf returns the platform that a file is for.
func (idx *Index) PlatformOf(e *Entry) *stack.Platform {
	if idx.platforms[e] == nil {
		idx.platforms[e] = idx.Choose(platform.Named(idx.Stated(e.File.Path)), e)
	}
	return idx.platforms[e]
}

// Choose returns the platform of a file, given the one that the user stated for it, or nil. One repository may hold
// stacks for several platforms, so the statement does not count for a file that plainly declares another.
func (idx *Index) Choose(stated *stack.Platform, e *Entry) *stack.Platform {
	if stated != nil && stated.Folders != nil {
		stated = nil // its files are known by their names
	}
	switch {
	case stated == nil && e.Shared:
		return idx.guessPlatform(e)
	case stated == nil, e.Kind == sniff.Environment, e.InFolder():
		return e.Platform
	case stated != e.Platform && !e.Shared && !stated.Reader.Declares(e.File) && e.Platform.Reader.Declares(e.File):
		return e.Platform
	}
	return stated
}

// guessPlatform decides on a template that two platforms can read: the one whose language it is in, and a guest,
// which accepts that language too. The guest gets it if one of the guest's environments is named after it, or if it
// lies among the guest's templates.
func (idx *Index) guessPlatform(e *Entry) *stack.Platform {
	for _, guest := range platform.All() {
		if guest.Guest == nil || !guest.Guest.Reads(e.File.Text) {
			continue
		}
		isGuests := func(env *Entry) bool { return env.Platform == guest }
		if slices.ContainsFunc(idx.namesakes(e), isGuests) || idx.neighboursFavour(guest, e) {
			return guest
		}
	}
	return e.Platform
}

// neighboursFavour reports whether a template lies among a guest's. The nearest folder with any evidence decides:
// at least half of that must be for the guest. Unless one of the guest's templates is in the very same folder, the
// guest must also have the types that the template uses.
func (idx *Index) neighboursFavour(guest *stack.Platform, e *Entry) bool {
	if !idx.hasTemplates[guest] {
		return false
	}
	home := filepath.Dir(e.File.Path)
	for dir := home; ; dir = filepath.Dir(dir) {
		counts := idx.countTemplates(guest, dir)
		if counts.own > 0 && counts.own >= counts.foreign {
			return dir == home && counts.ownHere || guest.Guest.HasTypes(e.File.Text)
		}
		if counts.own > 0 || counts.foreign > 0 || dir == filepath.Dir(dir) {
			return false
		}
	}
}

// templateCounts is the evidence under one folder for and against a guest platform.
type templateCounts struct {
	// own counts the templates that only the guest could deploy, and foreign those that it could not.
	own, foreign int
	// ownHere is set if one of its own is directly in the folder.
	ownHere bool
}

type templateCountsKey struct {
	guest *stack.Platform
	dir   string
}

func (idx *Index) countTemplates(guest *stack.Platform, dir string) templateCounts {
	key := templateCountsKey{guest, dir}
	if counts, known := idx.templateCounts[key]; known {
		return counts
	}
	var counts templateCounts
	for _, e := range within(idx.Entries, dir) {
		switch {
		case e.Kind != sniff.Template:
		case e.Platform == guest:
			counts.own++
			counts.ownHere = counts.ownHere || filepath.Dir(e.File.Path) == dir
		case !e.Shared || !guest.Guest.Reads(e.File.Text) || !guest.Guest.HasTypes(e.File.Text):
			counts.foreign++
		}
	}
	idx.templateCounts[key] = counts
	return counts
}
