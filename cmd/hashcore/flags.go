package main

import (
	"cmp"
	"errors"
	"io"
	"strings"

	"github.com/spf13/pflag"
)

// A flagSet is a command's options, with the --help and --version that every command has.
type flagSet struct {
	*pflag.FlagSet
	command, intro string
	takesOperands  bool
}

func newFlagSet(command, intro string) *flagSet {
	f := pflag.NewFlagSet(command, pflag.ContinueOnError)
	f.SortFlags = false
	f.SetOutput(io.Discard)
	return &flagSet{FlagSet: f, command: command, intro: intro}
}

// action defines an option without a value that calls do each time it is given. That lets the last
// of several rival options win, as in coreutils.
func (f *flagSet) action(name, shorthand, usage string, do func()) {
	f.VarPF(action(do), name, shorthand, usage).NoOptDefVal = "true"
}

// parse reports whether the command should run. If not, all that was needed has been printed.
func (f *flagSet) parse(c *console, args []string) bool {
	help := f.BoolP("help", "h", false, "print this help")
	version := f.Bool("version", false, "print the version")
	switch err := cmp.Or(refuseTestFlags(args), f.Parse(args)); {
	case err != nil:
		c.usageError(f.command, err)
	case *help:
		c.print(f.intro + "\nOptions:\n" + f.FlagUsages())
	case *version:
		c.print(versionLine())
	case f.NArg() > 0 && !f.takesOperands:
		c.usageError(f.command, errors.New("extra operand "+quote(f.Arg(0))))
	default:
		return true
	}
	return false
}

// refuseTestFlags catches what pflag would drop in silence as an option of "go test". It may be a
// file's name from a wildcard, and a file must not go missing from a list unnoticed.
func refuseTestFlags(args []string) error {
	for _, arg := range args {
		if arg == "--" {
			break
		}
		if !strings.HasPrefix(arg, "--") && strings.HasPrefix(arg, "-") && strings.Contains(arg, "test.") {
			return errors.New("unknown flag: " + quote(arg))
		}
	}
	return nil
}

// An action is a pflag.Value that looks like a bool in the help.
type action func()

func (action) String() string { return "false" }
func (action) Type() string   { return "bool" }

func (a action) Set(value string) error {
	if value != "true" {
		return errors.New("it takes no value")
	}
	a()
	return nil
}
