// Command host loads a plugin and prints its report. It does not import hashcore
// itself, so that the plugin's copy is the one that runs.
package main

import (
	"fmt"
	"log"
	"os"
	"plugin"
)

func main() {
	p, err := plugin.Open(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	report, err := p.Lookup("Report")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.(func() string)())
}
