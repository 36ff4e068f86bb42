// Command table measures hashcore beside the standard library, and prints each row of a
// Markdown table as it finishes. Run nothing else meanwhile.
//
//	go run ./bench/table                    # the README's rows
//	go run ./bench/table -list              # the names of all rows
//	go run ./bench/table -run 'pool|trees'  # the rows whose names match
package main

import (
	"github.com/hashcore/hashcore/bench/internal/harness"
	"github.com/hashcore/hashcore/bench/internal/rows"
)

func main() { harness.Main(rows.All(), rows.InREADME, nil) }
