//go:build boringcrypto || goexperiment.systemcrypto || goexperiment.opensslcrypto || goexperiment.cngcrypto || goexperiment.darwincrypto || requirefips || goexperiment.strictfipsruntime || strictfipsruntime

package digest

// ValidatedBuild reports whether the build tags ask for a validated cryptographic module.
// The first tag above is Go's own, the last two are Red Hat's, and the others are Microsoft's.
const ValidatedBuild = true
