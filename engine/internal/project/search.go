package project

import (
	"strings"
	"sync"
	"sync/atomic"
)

// searchesBeforeSieve is about the number of searches that cost as much as making a sieve.
const searchesBeforeSieve = 32

// sieve rules out most words that a text lacks, without reading it. An editor
// has every file searched again at each keystroke, and the entries outlive that.
type sieve struct {
	searches atomic.Int32
	once     sync.Once
	// bits has one set for each run of four bytes in the text.
	bits []uint64
}

// spells reports whether the file's text holds a word.
func (e *Entry) spells(word string) bool {
	s, text := &e.sieve, e.File.Text
	if s.searches.Load() < searchesBeforeSieve {
		s.searches.Add(1)
		return strings.Contains(text, word)
	}
	s.once.Do(func() {
		s.bits = make([]uint64, len(text)/64+1)
		for i := 0; i+4 <= len(text); i++ {
			at := s.place(text[i:])
			s.bits[at/64] |= 1 << (at % 64)
		}
	})
	for i := 0; i+4 <= len(word); i++ {
		if at := s.place(word[i:]); s.bits[at/64]&(1<<(at%64)) == 0 {
			return false
		}
	}
	return strings.Contains(text, word)
}

// place hashes the first four bytes of a text to a bit.
func (s *sieve) place(text string) uint64 {
	run := uint32(text[0]) | uint32(text[1])<<8 | uint32(text[2])<<16 | uint32(text[3])<<24
	return uint64(run*2654435761) * uint64(len(s.bits)*64) >> 32
}
