package logs

import (
	"bytes"
	"encoding/binary"
)

// A sieve finds the few lines on which a pattern is worth trying: those that
// hold a text without which the pattern cannot match.
//
// It finds all long texts in one pass that reads a word at every stride'th
// byte. Wherever such a text lies, one of those words falls wholly inside it.
type sieve struct {
	buckets [1 << bucketBits]uint16 // a word's hash → index in samples; 0 for none
	samples [][]sample
	short   []literal // searched for one by one
	always  []int     // patterns without such a text
}

const (
	wordBytes  = 8
	stride     = 10
	longBytes  = wordBytes + stride - 1
	bucketBits = 14
)

type literal struct {
	text    []byte
	pattern int
}

// sample is the word that starts skip bytes into a literal.
type sample struct {
	literal
	skip int
}

type hit struct{ at, pattern int }

func bucket(text []byte) uint64 {
	return binary.LittleEndian.Uint64(text) * 0x9E3779B97F4A7C15 >> (64 - bucketBits)
}

func newSieve(patterns []pattern) *sieve {
	s := &sieve{samples: make([][]sample, 1)}
	for i, p := range patterns {
		if p.line == nil {
			continue
		}
		if p.line.texts == nil {
			s.always = append(s.always, i)
		}
		for _, text := range p.line.texts {
			s.add(literal{[]byte(text), i})
		}
	}
	return s
}

func (s *sieve) add(l literal) {
	if len(l.text) < longBytes {
		s.short = append(s.short, l)
		return
	}
	for skip := range stride {
		b := &s.buckets[bucket(l.text[skip:])]
		if *b == 0 {
			*b = uint16(len(s.samples))
			s.samples = append(s.samples, nil)
		}
		s.samples[*b] = append(s.samples[*b], sample{l, skip})
	}
}

// search appends the hits in block, in order.
func (s *sieve) search(block []byte, hits []hit) []hit {
	for at := s.next(block, 0); at >= 0; at = s.next(block, at+stride) {
		for _, c := range s.samples[s.buckets[bucket(block[at:])]] {
			if at >= c.skip && bytes.HasPrefix(block[at-c.skip:], c.text) {
				hits = append(hits, hit{at, c.pattern})
			}
		}
	}
	for _, l := range s.short {
		before := len(hits)
		for rest := block; ; {
			i := bytes.Index(rest, l.text)
			if i < 0 {
				break
			}
			hits = append(hits, hit{len(block) - len(rest) + i, l.pattern})
			_, rest = cutLine(rest[i:])
		}
		hits = mergeHits(hits, before)
	}
	return hits
}

// mergeHits orders hits, which is in order before split and from there on.
func mergeHits(hits []hit, split int) []hit {
	size := len(hits)
	hits = append(hits, hits[split:]...)
	a, b := hits[:split], hits[size:]
	for at := size - 1; len(b) > 0; at-- {
		if len(a) > 0 && a[len(a)-1].at > b[len(b)-1].at {
			hits[at], a = a[len(a)-1], a[:len(a)-1]
		} else {
			hits[at], b = b[len(b)-1], b[:len(b)-1]
		}
	}
	return hits[:size]
}

// next is the scan's innermost loop, kept apart so that it runs in registers.
//
//go:noinline
func (s *sieve) next(block []byte, at int) int {
	for ; at+wordBytes <= len(block); at += stride {
		if s.buckets[bucket(block[at:at+wordBytes:at+wordBytes])] != 0 {
			return at
		}
	}
	return -1
}
