package hashcore

//go:generate -command asm go run -C asm . -unit
//go:generate asm constants ../internal/kernel/gen_constants.go
//go:generate asm cpuid -pkg cpuid -out ../internal/cpuid/gen_amd64.s -stubs ../internal/cpuid/gen_amd64.go
//go:generate asm sha1-shani -pkg kernel -out ../internal/kernel/gen_sha1_shani_amd64.s -stubs ../internal/kernel/gen_sha1_shani_amd64.go
//go:generate asm sha256-shani -pkg kernel -out ../internal/kernel/gen_sha256_shani_amd64.s -stubs ../internal/kernel/gen_sha256_shani_amd64.go
//go:generate asm sha1-avx2 -pkg kernel -out ../internal/kernel/gen_sha1_avx2_amd64.s -stubs ../internal/kernel/gen_sha1_avx2_amd64.go
//go:generate asm sha256-avx2 -pkg kernel -out ../internal/kernel/gen_sha256_avx2_amd64.s -stubs ../internal/kernel/gen_sha256_avx2_amd64.go
//go:generate asm sha512-avx2 -pkg kernel -out ../internal/kernel/gen_sha512_avx2_amd64.s -stubs ../internal/kernel/gen_sha512_avx2_amd64.go
