package git

import (
	"encoding/binary"
	"encoding/hex"
	"os"
	"slices"
	"strings"
	"time"
)

// This file reads git's index, to tell at once which of thousands of files are unedited. To hash them, or to have git
// print the index, takes many times as long. It is only a short cut: of a file that it cannot find, as in a split
// index, it says nothing. The layout is in git's manual, under gitformat-index.

// indexEntry is a file's state with its name. Its id is in bytes.
type indexEntry struct {
	name string
	fileState
}

// parsedIndex is the entries of the index, which are sorted by name, and the file that they were read from.
type parsedIndex struct {
	file    os.FileInfo
	entries []indexEntry
}

// readIndex returns the index, whose ids have so many bytes. One that cannot be read has no entries.
func (r *Repo) readIndex(idSize int) *parsedIndex {
	file, err := os.Stat(r.indexFile)
	if err != nil || !file.Mode().IsRegular() {
		return &parsedIndex{}
	}
	index := r.parsedIndex.Load()
	if index == nil || !isSameVersion(file, index.file) {
		content, _ := os.ReadFile(r.indexFile)
		index = &parsedIndex{file, parseIndex(content, idSize)}
		r.parsedIndex.Store(index)
	}
	return index
}

// Untouched returns the sorted paths of the files that are on the disk as the tree has them. isAsThen says whether a
// file still has the size and time that the index remembers. One that is left out may well be unedited too.
func (t *Tree) Untouched(isAsThen func(path string, size int64, modified time.Time) bool) []string {
	index := t.repo.readIndex(len(t.commit) / 2)
	paths := make([]string, 0, len(index.entries))
	committed := t.entries
	var id []byte
	for _, then := range index.entries {
		for len(committed) > 0 && committed[0].name < then.name {
			committed = committed[1:]
		}
		// An edit may keep a time of whole seconds, or one from the moment at which the index was written.
		isTelling := then.modified.Nanosecond() != 0 && then.modified.Before(index.file.ModTime())
		if !isTelling || len(committed) == 0 || committed[0].name != then.name {
			continue
		}
		id = hex.AppendEncode(id[:0], []byte(then.id))
		if e := committed[0]; e.id == string(id) && isAsThen(e.path, then.size, then.modified) {
			paths = append(paths, e.path)
		}
	}
	slices.Sort(paths) // where the separator is not a slash, the order differs
	return paths
}

// The places of an entry's fields. Its id is followed by two bytes of flags, perhaps by two more, and by its name.
const (
	secondsAt     = 8
	nanosecondsAt = 12
	sizeAt        = 36
	idAt          = 40
	hasMoreFlags  = 0x4000
)

// parseIndex returns the entries of an index of version 2, 3 or 4, up to the first that is cut short.
func parseIndex(content []byte, idSize int) []indexEntry {
	const headerSize = 12
	number := func(at int) uint32 { return binary.BigEndian.Uint32(content[at:]) }
	if len(content) < headerSize || string(content[:4]) != "DIRC" || number(4) < 2 || number(4) > 4 {
		return nil
	}
	text := string(content)
	sharesPrefixes := number(4) == 4
	count := int(min(number(8), uint32(len(content)/idAt)))
	entries := make([]indexEntry, 0, count)
	previous := ""
	for at := headerSize; len(entries) < count && at+idAt+idSize+4 <= len(content); {
		nameAt := at + idAt + idSize + 2
		if binary.BigEndian.Uint16(content[nameAt-2:])&hasMoreFlags != 0 {
			nameAt += 2
		}
		prefix := ""
		if sharesPrefixes {
			dropped, width := droppedLength(text[nameAt:])
			if dropped > len(previous) {
				break
			}
			prefix = previous[:len(previous)-dropped]
			nameAt += width
		}
		rest, _, ended := strings.Cut(text[nameAt:], "\x00")
		if !ended {
			break
		}
		previous = prefix + rest
		entries = append(entries, indexEntry{previous, fileState{
			id:       text[at+idAt:][:idSize],
			modified: time.Unix(int64(number(at+secondsAt)), int64(number(at+nanosecondsAt))),
			size:     int64(number(at + sizeAt)),
		}})
		length := nameAt + len(rest) + 1 - at
		if !sharesPrefixes {
			length = (length + 7) / 8 * 8
		}
		at += length
	}
	return entries
}

// droppedLength reads how many bytes a name leaves off the end of the one before it. The number has seven bits in each
// byte, and the eighth says that more follow. Three bytes are enough for any path.
func droppedLength(text string) (number, width int) {
	for width < min(len(text), 3) {
		c := text[width]
		width++
		number += int(c & 0x7f)
		if c < 0x80 {
			break
		}
		number = (number + 1) << 7
	}
	return number, width
}
