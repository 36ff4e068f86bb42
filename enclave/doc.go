// Package enclave derives HMAC keys from the seal key of an EGo enclave, so
// that the enclave can authenticate what it stores on the untrusted host. The
// package is empty unless it is built with the enclave tag, and it needs cgo.
//
// [NewKey] returns a key and its info. The info is not secret: store it on the
// host, and pass it to [OpenKey] to get the key back after a restart.
//
//   - Each call of NewKey gives a different key.
//   - A key opens only on the CPU that made it.
//   - A [Unique] key opens only in the binary that made it. A [Product] key
//     opens in any enclave with the same signer and product ID.
//   - After a security update of the CPU or the enclave, OpenKey refuses older
//     keys with [ErrOutdated], because they may have leaked. [OpenOutdatedKey]
//     opens them so that their records can move to a new key.
//   - An enclave that the host can debug gets no key: see [ErrDebugEnclave].
//   - Replay is not detected: the host can hand back an earlier info together
//     with the records that were authenticated under it.
//
// The format of info and the derivation are specified in docs/enclave.md.
package enclave
