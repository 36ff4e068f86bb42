// Package bench has the benchmarks for "go test": chains on many threads, and throughput
// by size. Their names end in impl=..., for "benchstat -col /impl".
//
//	go test -bench . -cpu 1,2,6,12,24 ./bench
//
// Every other speed is a row of bench/table, to which bench/peers adds other libraries.
package bench
