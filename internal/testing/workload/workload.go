// Package workload has the hash chains that the benchmarks and the command
// both time. In a chain each digest is the next message, so calls cannot overlap.
package workload

import (
	"bytes"
	"crypto"
	stdhmac "crypto/hmac"
	stdsha1 "crypto/sha1"
	stdsha256 "crypto/sha256"
	stdsha512 "crypto/sha512"

	"github.com/hashcore/hashcore"
	"github.com/hashcore/hashcore/hmac"
	"github.com/hashcore/hashcore/sha1"
	"github.com/hashcore/hashcore/sha256"
	"github.com/hashcore/hashcore/sha512"
)

// A Chain is the same work on hashcore and on the standard library. Each side
// runs n hashes on the calling goroutine and returns the last digest.
type Chain struct {
	Name      string
	Ours, Std func(n int) []byte
}

// Chains lists the four chains.
var Chains = []Chain{SHA1, SHA256, HMAC, SHA384}

// The loops are written out because a call through a func value would be timed
// too, and would move the digest to the heap.
var (
	SHA1 = Chain{"SHA-1", func(n int) []byte {
		var d [sha1.Size]byte
		for range n {
			d = sha1.Sum(d[:])
		}
		return bytes.Clone(d[:])
	}, func(n int) []byte {
		var d [sha1.Size]byte
		for range n {
			d = stdsha1.Sum(d[:])
		}
		return bytes.Clone(d[:])
	}}

	SHA256 = Chain{"SHA-256", func(n int) []byte {
		var d [sha256.Size]byte
		for range n {
			d = sha256.Sum256(d[:])
		}
		return bytes.Clone(d[:])
	}, func(n int) []byte {
		var d [sha256.Size]byte
		for range n {
			d = stdsha256.Sum256(d[:])
		}
		return bytes.Clone(d[:])
	}}

	// HMAC prepares its key again for every message.
	HMAC = Chain{"HMAC-SHA256", func(n int) []byte {
		var key, d [sha256.Size]byte
		for range n {
			hmac.Append(d[:0], crypto.SHA256, key[:], d[:])
		}
		return bytes.Clone(d[:])
	}, func(n int) []byte {
		var key, d [sha256.Size]byte
		for i := range n {
			if hashcore.Enclave && i%heapCheckEvery == heapCheckEvery-1 {
				awaitCollector()
			}
			m := stdhmac.New(stdsha256.New, key[:])
			m.Write(d[:])
			m.Sum(d[:0])
		}
		return bytes.Clone(d[:])
	}}

	SHA384 = Chain{"SHA-384", func(n int) []byte {
		var d [sha512.Size384]byte
		for range n {
			d = sha512.Sum384(d[:])
		}
		return bytes.Clone(d[:])
	}, func(n int) []byte {
		var d [sha512.Size384]byte
		for range n {
			d = stdsha512.Sum384(d[:])
		}
		return bytes.Clone(d[:])
	}}
)
