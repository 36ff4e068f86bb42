//go:build !(boringcrypto || goexperiment.systemcrypto || goexperiment.opensslcrypto || goexperiment.cngcrypto || goexperiment.darwincrypto || requirefips || goexperiment.strictfipsruntime || strictfipsruntime)

package digest

// ValidatedBuild reports whether the build tags ask for a validated cryptographic module.
const ValidatedBuild = false
