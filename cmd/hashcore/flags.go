package main

import (
	"errors"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// errVersionRequested ends a command that was given --version.
var errVersionRequested = errors.New("version requested")

// addCommonFlags gives cmd --help and --version. Cobra's own --version words its line in another way.
func addCommonFlags(cmd *cobra.Command) {
	cmd.DisableFlagsInUseLine = true
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.BoolP("help", "h", false, "print this help")
	version := flags.Bool("version", false, "print the version")
	cmd.Args = cobra.MatchAll(func(*cobra.Command, []string) error {
		if *version {
			return errVersionRequested
		}
		return nil
	}, cmd.Args)
}

// noOperands refuses any operand. cobra.NoArgs does too, but calls it an unknown command.
func noOperands(_ *cobra.Command, args []string) error {
	if len(args) > 0 {
		return errors.New("extra operand " + quote(args[0]))
	}
	return nil
}

// addSwitch defines an option without a value that calls set each time it is given. That lets the
// last of several rival options win, as in coreutils.
func addSwitch(flags *pflag.FlagSet, name, shorthand, usage string, set func()) {
	flags.VarPF(switchValue(set), name, shorthand, usage).NoOptDefVal = "true"
}

// A switchValue is the value of an option from addSwitch.
type switchValue func()

func (switchValue) String() string { return "false" }
func (switchValue) Type() string   { return "bool" }

func (set switchValue) Set(text string) error {
	if text != "true" {
		return errors.New("it takes no value")
	}
	set()
	return nil
}

// A decimal is the value of a flag that takes a number. pflag's own would read 010 as octal.
type decimal int

func (d *decimal) String() string { return strconv.Itoa(int(*d)) }
func (d *decimal) Type() string   { return "int" }

func (d *decimal) Set(text string) error {
	n, err := strconv.Atoi(text)
	if err != nil {
		return errors.Unwrap(err)
	}
	*d = decimal(n)
	return nil
}

// refuseTestFlags returns an error if args hold an option that starts with "-test.", which pflag
// drops in silence as belonging to "go test". It may be a file's name from a wildcard, and a file
// must not go missing from a list unnoticed. The value of one of flags may be any text.
func refuseTestFlags(flags *pflag.FlagSet, args []string) error {
	takesValue := func(flag *pflag.Flag) bool { return flag != nil && flag.NoOptDefVal == "" }
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		if name, isLong := strings.CutPrefix(args[i], "--"); isLong {
			if takesValue(flags.Lookup(name)) {
				i++
			}
			continue
		}
		letters, isShort := strings.CutPrefix(args[i], "-")
		for ; isShort && letters != ""; letters = letters[1:] {
			if strings.HasPrefix(letters, "test.") {
				return errors.New("unknown flag: " + quote(args[i]))
			}
			if takesValue(flags.ShorthandLookup(letters[:1])) {
				if len(letters) == 1 {
					i++
				}
				break
			}
		}
	}
	return nil
}
