package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/hashcore/hashcore/cmd/hashcore/internal/algo"
	"github.com/hashcore/hashcore/cmd/hashcore/internal/checklist"
	"github.com/hashcore/hashcore/cmd/hashcore/internal/resolve"
	"github.com/hashcore/hashcore/cmd/hashcore/internal/walk"
)

const sumHelp = `Print or check checksums, as sha256sum does. A FILE of -, or none, is standard input.

To keep an archive, add its new files to a list, and check it from time to time:
  hashcore sum -r --update SUMS photos
  hashcore sum -c --quiet --audit photos SUMS
--update adds nothing while a listed file is missing, since that file may have moved.

To check a signed list, with "set -o pipefail":
  gpg --verify SUMS.asc && gpg --decrypt SUMS.asc | hashcore sum -c

Algorithms: %s.
The default is sha256. With -c or --update, each line's tag or length gives its algorithm.
With -a as well, only the algorithms that it names are accepted. Untagged lines in a
tree algorithm, sha512-224 or sha512-256 need -a. A new list with a name such as
SHA512SUMS gets that algorithm.`

// A verbosity says how much a check prints.
type verbosity int

const (
	printResults   verbosity = iota
	printEveryLine           // -w: also a message for each line that cannot be checked
	printFailures            // --quiet: no "OK"
	printErrors              // --status: no results and no warnings
)

// sumOptions are the options and operands of sum.
type sumOptions struct {
	files      []string
	filesFrom  string
	base       resolve.Base
	algorithms []*algo.Algorithm // nil without -a
	format     checklist.Format
	recursive  bool
	exclude    []walk.Pattern
	cores      decimal // 0 without -j
	progress   bool
	update     string // the list to add to, or empty

	check, ignoreMissing, strict, trustSize bool
	verbosity                               verbosity
	audit                                   []string
}

func sumCommand(c *console) *cobra.Command {
	o := new(sumOptions)
	cmd := &cobra.Command{
		Use:   "sum [OPTION]... [FILE]...",
		Short: "Print or check checksums of files",
		Long:  fmt.Sprintf(sumHelp, strings.Join(algo.Names(), ", ")),
		Args:  cobra.ArbitraryArgs,
	}
	flags := cmd.Flags()
	algorithmNames := flags.StringP("algorithm", "a", "", "use the algorithm `NAME`, or several with commas between")
	flags.BoolVarP(&o.recursive, "recursive", "r", false, "hash the files under each folder (default .), sorted")
	flags.StringVar(&o.update, "update", "", "with -r: append to `LIST` the files that it lacks")
	globs := flags.StringArray("exclude", nil, "with -r or --audit: leave out what matches `GLOB`; may be repeated")
	flags.StringVarP((*string)(&o.base), "directory", "C", "", "look for the files to hash or check in `DIR`")
	flags.StringVar(&o.filesFrom, "files0-from", "", "read the FILEs from `LIST`, each ended by NUL")
	flags.VarP(&o.cores, "jobs", "j", "use at most `N` cores")
	flags.BoolVar(&o.progress, "progress", false, "show progress on standard error, even if that is not a terminal")
	addSwitch(flags, "tag", "", "print BSD-style lines, which name the algorithm", func() { o.format.Tag, o.format.Binary = true, true })
	flags.BoolVar(&o.format.Base64, "base64", false, "print digests in base64")
	addSwitch(flags, "binary", "b", "put * before each name; the bytes read are the same", func() { o.format.Binary = true })
	addSwitch(flags, "text", "t", "put a space before each name (the default)", func() { o.format.Binary = false })
	flags.BoolVarP(&o.format.Zero, "zero", "z", false, "end lines with NUL, and do not escape names; with -c, read such lines")
	flags.BoolVarP(&o.check, "check", "c", false, "take each FILE as a checksum list, and verify it")
	flags.StringArrayVar(&o.audit, "audit", nil, "with -c: fail on unlisted or moved files under `DIR`; may be repeated")
	flags.BoolVar(&o.ignoreMissing, "ignore-missing", false, "with -c or --update: go on although listed files do not exist")
	flags.BoolVar(&o.trustSize, "trust-size", false, "with -c: accept a glacier or bittorrent-v2 match whose last leaf has 64 bytes")
	addSwitch(flags, "quiet", "", "with -c or --update: print only failures", func() { o.verbosity = printFailures })
	addSwitch(flags, "status", "", "with -c: print no results; the exit status tells", func() { o.verbosity = printErrors })
	flags.BoolVar(&o.strict, "strict", false, "with -c: also fail on malformed or unsupported lines, and on what --audit skips")
	addSwitch(flags, "warn", "w", "with -c: report every line that is malformed or cannot be checked", func() { o.verbosity = printEveryLine })

	// These calls fail only for a flag that does not exist.
	cmd.RegisterFlagCompletionFunc("algorithm", cobra.FixedCompletions(algo.Names(), cobra.ShellCompDirectiveNoFileComp))
	cmd.MarkFlagDirname("directory")
	cmd.MarkFlagDirname("audit")

	cmd.RunE = func(*cobra.Command, []string) error {
		err := cmp.Or(o.setAlgorithms(flags, *algorithmNames), o.setExclude(*globs), o.setFiles(flags), o.validate(flags))
		if err == nil {
			runSum(c, o)
		}
		return err
	}
	return cmd
}

// setAlgorithms parses names, which is the value of -a. Several algorithms imply --tag.
func (o *sumOptions) setAlgorithms(flags *pflag.FlagSet, names string) error {
	if !flags.Changed("algorithm") {
		return nil
	}
	for name := range strings.SplitSeq(names, ",") {
		a := algo.ByName(strings.TrimSpace(name))
		if a == nil {
			return fmt.Errorf("unknown algorithm %s; choose from %s", quote(name), strings.Join(algo.Names(), ", "))
		}
		if !slices.Contains(o.algorithms, a) {
			o.algorithms = append(o.algorithms, a)
		}
	}
	if strings.Contains(names, ",") {
		o.format.Tag, o.format.Binary = true, o.format.Binary || !flags.Changed("text")
	}
	return nil
}

func (o *sumOptions) setExclude(globs []string) error {
	for _, glob := range globs {
		pattern, err := walk.NewPattern(glob)
		if err != nil {
			return fmt.Errorf("invalid pattern for --exclude: %s: %w", quote(glob), err)
		}
		o.exclude = append(o.exclude, pattern)
	}
	return nil
}

// setFiles takes the FILEs from the operands, or chooses the default.
func (o *sumOptions) setFiles(flags *pflag.FlagSet) error {
	switch {
	case flags.NArg() > 0 && o.filesFrom != "":
		return fmt.Errorf("extra operand %s; --files0-from gives all the files", quote(flags.Arg(0)))
	case flags.NArg() > 0 || o.filesFrom != "":
		o.files = flags.Args()
	case o.recursive:
		o.files = []string{"."}
	default:
		o.files = []string{resolve.Stdin}
	}
	return nil
}

// validate refuses values and combinations that can only be mistakes.
func (o *sumOptions) validate(flags *pflag.FlagSet) error {
	misplaced, why := []string{"trust-size", "status", "warn", "strict", "audit"}, "meaningful only"
	if o.check {
		misplaced, why = []string{"tag", "binary", "text", "recursive", "update"}, "meaningless"
	} else if o.update == "" {
		misplaced = append(misplaced, "quiet", "ignore-missing")
	}
	for _, name := range misplaced {
		if flags.Changed(name) {
			return fmt.Errorf("the --%s option is %s when verifying checksums", name, why)
		}
	}
	// An unset variable in a script must not pass for the option's absence.
	isEmpty := func(name string) bool { return flags.Changed(name) && flags.Lookup(name).Value.String() == "" }
	switch {
	case isEmpty("directory") || isEmpty("files0-from") || isEmpty("update") || slices.Contains(o.audit, ""):
		return errors.New("--directory, --files0-from, --update and --audit need a name that is not empty")
	case o.format.Tag && !o.format.Binary:
		return errors.New("--tag does not support --text mode, and several algorithms imply --tag")
	case o.exclude != nil && !o.recursive && o.audit == nil:
		return errors.New("the --exclude option is meaningful only with --recursive or --audit")
	case o.update != "" && !o.recursive:
		return errors.New("the --update option is meaningful only with --recursive (-r)")
	case o.update == resolve.Stdin:
		return errors.New("--update needs a file, not standard input")
	case flags.Changed("jobs") && o.cores < 1:
		return errors.New("--jobs must be at least 1")
	}
	return nil
}

// listOptions returns the options for parsing the checksum list at path.
func (o *sumOptions) listOptions(path string) checklist.Options {
	return checklist.Options{Algorithms: o.algorithms, Zero: o.format.Zero, Path: path}
}
