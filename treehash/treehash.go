// Package treehash computes file digests that are hash trees: fs-verity, BitTorrent v2
// and Amazon Glacier. Each cuts the file into chunks and hashes every chunk by itself,
// so one file can use every lane. A CPU hashes several messages at once, one in each lane.
//
// The digest does not depend on how the file is split among writes, and Sum does not
// change a hash. BlockSize returns the length of a chunk. A hash buffers bytes until it
// has a chunk for each lane, so writes of a multiple of 32 chunks are not copied. The
// buffer grows with the file, up to the limit that each constructor states, and Reset
// keeps it. The tree's nodes take at most 128 KiB more, unless a constructor says otherwise.
//
// Every hash implements [hash.Cloner] and [io.ReaderFrom], so [io.Copy] reads straight
// into the buffer. If the reader fails, the hash has taken in exactly the bytes that the
// call counts, and may be given the rest.
package treehash
