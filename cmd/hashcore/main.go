// Hashcore prints and checks SHA-1 and SHA-2 checksums, many files at a time, and shows what the
// hashcore library does on this machine.
//
// Usage:
//
//	hashcore sum [OPTION]... [FILE]...
//	hashcore info
//	hashcore bench [OPTION]...
//	hashcore completion SHELL
//
// Each command takes --help. The manual is docs/command.md in the repository.
package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"
)

func main() {
	os.Exit(run(&console{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}, os.Args[1:]))
}

// run runs the command line args and returns the exit status. A subcommand returns an error only
// for wrong usage, and reports any other failure through c.
func run(c *console, args []string) int {
	root := rootCommand(c, args)
	cmd, _, _ := root.Find(args)
	err := refuseTestFlags(cmd.Flags(), args)
	if err == nil {
		cmd, err = root.ExecuteC()
	}
	if err == errVersionRequested {
		fmt.Fprintln(c, "hashcore", version())
	} else if err != nil {
		c.fail(err.Error())
		fmt.Fprintf(c.stderr, "Try '%s --help' for more information.\n", cmd.CommandPath())
	}
	return c.close()
}

// rootCommand returns the tree of commands, ready to run args.
func rootCommand(c *console, args []string) *cobra.Command {
	root := &cobra.Command{
		Use:   "hashcore --version",
		Short: "SHA-1 and SHA-2 checksums, many files at a time",
		Args:  cobra.ArbitraryArgs,
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("missing command: sum, info or bench")
			}
			return errors.New("unknown command " + quote(args[0]))
		},
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(sumCommand(c), infoCommand(c), benchCommand(c))
	for _, cmd := range append(root.Commands(), root) {
		addCommonFlags(cmd)
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		if cmd == root && len(args[0]) > 1 && args[0][0] == '-' {
			return errors.New("a command must come before " + quote(args[0]))
		}
		return err
	})
	root.SetOut(c)
	root.SetErr(c.stderr)
	root.SetArgs(append([]string{}, args...)) // Cobra would take nil to mean os.Args.
	addBuiltInCommands(root)
	return root
}

// addBuiltInCommands adds Cobra's help and completion commands, and makes them fail on an operand
// that they do not know. Left to themselves, they would print some help and succeed.
func addBuiltInCommands(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "help":
			cmd.Args = func(_ *cobra.Command, args []string) error {
				if _, unknown, _ := root.Find(args); len(unknown) > 0 {
					return errors.New("no help for " + quote(unknown[0]))
				}
				return nil
			}
		case "completion":
			cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() } // Only a command that runs checks its operands.
		}
	}
}
