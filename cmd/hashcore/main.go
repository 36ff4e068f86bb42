// Hashcore prints and checks SHA-1 and SHA-2 checksums, many files at a time, and shows what the
// hashcore library does on this machine.
//
// Usage:
//
//	hashcore sum [OPTION]... [FILE]...
//	hashcore info
//	hashcore bench [OPTION]...
//
// Each command takes --help. The manual is docs/command.md in the repository.
package main

import (
	"errors"
	"os"
	"runtime/debug"
	"strings"
)

const mainHelp = `Usage: hashcore COMMAND [OPTION]...

Commands:
  sum     print or check SHA-1 and SHA-2 checksums of files
  info    show which kernels this machine uses
  bench   time chained hashes on many threads, beside Go's standard library

'hashcore COMMAND --help' lists a command's options.
'hashcore --version' prints the version.
`

// sumMemory leaves room under 64 MiB for the program's code and its arguments.
const sumMemory = 48 << 20

var commands = map[string]func(c *console, args []string){
	"sum":   runSum,
	"info":  runInfo,
	"bench": runBench,
}

func main() {
	// What sum holds is bounded, but left alone the collector lets the heap grow to twice that.
	if len(os.Args) > 1 && os.Args[1] == "sum" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(sumMemory)
	}
	os.Exit(run(&console{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}, os.Args[1:]))
}

// run runs a command line and returns the exit status.
func run(c *console, args []string) int {
	switch {
	case len(args) == 0:
		c.usageError("", errors.New("missing command: sum, info or bench"))
	case commands[args[0]] != nil:
		commands[args[0]](c, args[1:])
	case args[0] == "help" && len(args) > 1 && commands[args[1]] != nil:
		commands[args[1]](c, []string{"--help"})
	case args[0] == "help" || args[0] == "--help" || args[0] == "-h":
		c.print(mainHelp)
	case args[0] == "--version":
		c.print(versionLine())
	case strings.HasPrefix(args[0], "-"):
		c.usageError("", errors.New("a command must come before "+quote(args[0])))
	default:
		c.usageError("", errors.New("unknown command "+quote(args[0])))
	}
	return c.exitStatus()
}
