package main

// #cgo CFLAGS: -O2
// #cgo LDFLAGS: -lcrypto -lIPSec_MB
// #include "peers.h"
import "C"

import (
	"bytes"
	"runtime"

	"github.com/hashcore/hashcore/bench/internal/harness"
)

// inC returns a Side for run, a C function that repeats the work a given number of times.
func inC(w harness.Work, run func(*C.work, C.long)) harness.Side {
	data, out := append(bytes.Join(w.Msgs, nil), 0), make([]byte, len(w.Msgs)*w.Hash.Size())
	key, lengths := make([]byte, 64), make([]C.size_t, len(w.Msgs))
	copy(key, w.Key)
	for i, msg := range w.Msgs {
		lengths[i] = C.size_t(len(msg))
	}
	work := &C.work{data: (*C.uint8_t)(&data[0]), lengths: &lengths[0], count: C.size_t(len(lengths)),
		out: (*C.uint8_t)(&out[0]), digest_size: C.size_t(w.Hash.Size())}
	if w.Key != nil {
		work.key = (*C.uint8_t)(&key[0])
	}
	return func(n int) []byte {
		var pinner runtime.Pinner
		defer pinner.Unpin()
		pinner.Pin(work.data)
		pinner.Pin(work.lengths)
		pinner.Pin(work.out)
		pinner.Pin(&key[0])
		run(work, C.long(n))
		return out
	}
}

func openSSL(w harness.Work) []harness.Side {
	if w.Job != harness.HashEach {
		return nil
	}
	return []harness.Side{inC(w, func(work *C.work, n C.long) { C.run_openssl(work, n) })}
}

// ipsecMB returns a Side for each of intel-ipsec-mb's managers that the CPU can run,
// through each API that can do the work.
func ipsecMB(w harness.Work) (sides []harness.Side) {
	if w.Job != harness.HashEach {
		return nil
	}
	apis := []C.int{C.API_JOB, C.API_DIRECT}
	if w.Key != nil {
		apis[1] = C.API_BURST // Only HMAC has the burst API.
	}
	for kind := range C.int(C.MANAGERS) {
		manager := C.new_manager(kind, map[bool]C.int{true: 1}[noSHA])
		if manager == nil {
			continue
		}
		for _, api := range apis {
			sides = append(sides, inC(w, func(work *C.work, n C.long) { C.run_ipsec(manager, api, work, n) }))
		}
	}
	return sides
}
