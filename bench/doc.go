// Package bench compares hashcore with the standard library.
//
//	go test -bench . -cpu 1,2,6,12,24 ./bench   # chains on many threads; throughput by size
//	go run ./bench/table                        # every speed target, as a Markdown table
//	go run ./bench/sweep                        # where a batch call loses to a loop
//	go run ./bench/pause                        # how long a call holds up the collector
//
// Benchmark names end in impl=..., for "benchstat -col /impl".
package bench
