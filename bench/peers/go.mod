module github.com/hashcore/hashcore/bench/peers

go 1.25.0

require (
	github.com/minio/sha256-simd v1.0.1
	github.com/opencontainers/go-digest v1.0.0
	github.com/prysmaticlabs/gohashtree v0.0.4-beta
	github.com/hashcore/hashcore v0.0.0
	github.com/transparency-dev/merkle v0.0.2
	golang.org/x/mod v0.40.0
)

require (
	github.com/klauspost/cpuid/v2 v2.2.3 // indirect
	golang.org/x/sys v0.44.0 // indirect
)

replace github.com/hashcore/hashcore => ../..
