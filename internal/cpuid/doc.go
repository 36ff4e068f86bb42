// Package cpuid asks an amd64 CPU what x/sys/cpu does not.
package cpuid
