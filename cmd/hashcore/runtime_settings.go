// To follow a container's CPU limit, the Go runtime keeps up to two files open for good. Under
// "ulimit -n 6" that would leave it none for its own timers, and it would then end the process.

//go:debug containermaxprocs=0

package main
