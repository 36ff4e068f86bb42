// Package outside has a test that imports only what a user can. The compiler inlines more
// for a package that imports our internal ones, which would hide an allocation.
package outside
