package project

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"stack-lint/internal/moreslices"
)

// markerOffsets speeds up searches of one text for the names of types and files. Every such name holds a marker:
// "::", or an extension such as ".yaml". The offsets of each marker are found once, and a search then compares the
// name only there. That matters because every file is searched for many names, again at each keystroke.
type markerOffsets struct {
	mu sync.Mutex
	// found has an item for each of the few markers that were asked for.
	found []foundMarker
}

type foundMarker struct {
	marker  string
	offsets []int32
}

// markerOf returns the marker in a word and its offset there, or "" if it has none.
func markerOf(word string) (marker string, offset int) {
	marker = "::"
	if !strings.Contains(word, marker) {
		marker = filepath.Ext(word)
	}
	if len(marker) < 2 {
		return "", 0
	}
	return marker, strings.LastIndex(word, marker)
}

// containsText reports whether the file's text holds a word.
func (e *Entry) containsText(word string) bool {
	marker, offset := markerOf(word)
	if marker == "" {
		return strings.Contains(e.File.Text, word)
	}
	return markedText{e, e.markers.find(marker, e.File.Text)}.holds(word, offset)
}

// markedText is an entry with the offsets of one marker.
type markedText struct {
	entry   *Entry
	offsets []int32
}

// holds reports whether the text has a word, which has the marker at some offset.
func (m markedText) holds(word string, offset int) bool {
	return slices.ContainsFunc(m.offsets, func(at int32) bool {
		return int(at) >= offset && strings.HasPrefix(m.entry.File.Text[int(at)-offset:], word)
	})
}

// entriesContaining returns those of Entries whose text holds a word.
func (idx *Index) entriesContaining(word string) (found []*Entry) {
	marker, offset := markerOf(word)
	if marker == "" {
		return containingText(idx.Entries, word)
	}
	marked, known := idx.marked[marker]
	if !known {
		marked = make([]markedText, len(idx.Entries))
		forEach(idx.Entries, func(i int, e *Entry) { marked[i] = markedText{e, e.markers.find(marker, e.File.Text)} })
		marked = slices.DeleteFunc(marked, func(m markedText) bool { return len(m.offsets) == 0 })
		idx.marked[marker] = marked
	}
	for _, m := range marked {
		if m.holds(word, offset) {
			found = append(found, m.entry)
		}
	}
	return found
}

// containingText returns the entries whose text holds a word.
func containingText(entries []*Entry, word string) []*Entry {
	return moreslices.FilterInParallel(entries, func(e *Entry) bool { return e.containsText(word) })
}

// containsMost reports whether the file's text holds more than half of the words. If it holds any, one more is
// counted, to allow for a misspelling.
func (e *Entry) containsMost(words []string) bool {
	found := 0
	for _, word := range words {
		if e.containsText(word) {
			found++
		}
	}
	return found > 0 && 2*(found+1) > len(words)
}

// find returns the offsets of a marker in the text, which must be the same at every call.
func (m *markerOffsets) find(marker, text string) []int32 {
	m.mu.Lock()
	defer m.mu.Unlock()
	if i := slices.IndexFunc(m.found, func(f foundMarker) bool { return f.marker == marker }); i >= 0 {
		return m.found[i].offsets
	}
	var offsets []int32
	for at := 0; ; at++ {
		next := strings.Index(text[at:], marker)
		if next < 0 {
			break
		}
		at += next
		offsets = append(offsets, int32(at))
	}
	m.found = append(m.found, foundMarker{marker, offsets})
	return offsets
}
