package rows

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/hashcore/hashcore/bench/internal/harness"
)

// commandRows returns the rows that compare `hashcore sum` with other programs.
func commandRows() (rows []Row) {
	add := func(name, against string, makeCase func(s *Setup, sum []string) Case) {
		rows = append(rows, Row{Name: "command/" + name, Against: against, Heavy: true, Cases: func(s *Setup) []Case {
			return []Case{makeCase(s, []string{buildCommand(s), "sum"})}
		}})
	}
	openssl := func(algorithm string) []string { return []string{"openssl", "dgst", "-r", "-" + algorithm} }
	onFiles := func(name string, count int, size int64, theirs []string, options ...string) {
		add(name, theirs[0], func(s *Setup, sum []string) Case {
			paths := randomFiles(s, count, size)
			return commands(slices.Concat(theirs, paths), slices.Concat(sum, options, paths))
		})
	}
	add("Go's source tree, with `-r`", "openssl", func(s *Setup, sum []string) Case {
		dir := goSourceTree(s)
		paths, _ := listFiles(dir)
		return commands(append(openssl("sha256"), paths...), append(sum, "-r", dir+"/"))
	})
	add("Go's source tree, through `xargs`", "openssl", func(s *Setup, sum []string) Case {
		paths, _ := listFiles(goSourceTree(s))
		list := filepath.Join(s.TempDir(), "list")
		harness.Check(os.WriteFile(list, []byte(strings.Join(paths, "\x00")), 0o666))
		xargs := []string{"xargs", "-0", "-a", list}
		return commands(slices.Concat(xargs, openssl("sha256")), slices.Concat(xargs, sum))
	})
	onFiles("eight files of 256 MiB", 8, 256<<20, openssl("sha256"))
	onFiles("one file of 1 GiB", 1, 1<<30, openssl("sha256"))
	onFiles("1 GiB, `-a sha512`", 1, 1<<30, openssl("sha512"), "-a", "sha512")
	onFiles("1 GiB, `-a fs-verity`", 1, 1<<30, []string{"fsverity", "digest"}, "-a", "fs-verity")
	onFiles("one tiny file", 1, 100, []string{"sha256sum"})
	add("a folder of a million empty files", "ten runs on 100,000", func(s *Setup, sum []string) Case {
		small, large := filepath.Dir(randomFiles(s, 100_000, 0)[0]), filepath.Dir(randomFiles(s, 1_000_000, 0)[0])
		c := commands(slices.Concat(sum, []string{"-r", small}), append(sum, "-r", large))
		once := c.Baseline
		c.Baseline = func(n int) []byte { return bytes.Repeat(once(10*n), 10) }
		return c
	})
	// This program runs a command in a folder on a model of a disk, and then prints "1.5 s busy".
	if model := os.Getenv("HASHCORE_DISK_MODEL"); model != "" {
		add("a spinning disk's busy time, with `-r`", "sha256sum", func(_ *Setup, sum []string) Case {
			var busy time.Duration
			side := func(script string) Side {
				return harness.Appending(func(dst []byte) []byte {
					out := harness.Must(exec.Command(model, "sh", "-c", script+" >&2", sum[0]).CombinedOutput())
					busy += harness.Must(time.ParseDuration(string(regexp.MustCompile(`([\d.]+) s busy`).FindSubmatch(out)[1]) + "s"))
					return append(dst, bytes.Join(firstDigestOfLine.FindAll(out, -1), nil)...)
				})
			}
			return Case{Baseline: side("sha256sum *"), Ours: side(`"$0" sum -r`), Clock: func() time.Duration { return busy }}
		})
	}
	return rows
}

// buildCommand builds the command as the README does, and returns its path.
func buildCommand(s *Setup) string {
	path := filepath.Join(s.TempDir(), "hashcore")
	goTool("build", "-C", goTool("list", "-m", "-f={{.Dir}}", "github.com/hashcore/hashcore"), "-o", path, "./cmd/hashcore")
	return path
}

var firstDigestOfLine = regexp.MustCompile(`(?m)^(?:\\|sha256:)?([0-9a-f]{40,})`)

// commands returns the case of two command lines that print the same digests, in any order.
func commands(theirs, ours []string) Case {
	side := func(args []string) Side {
		return harness.Appending(func(dst []byte) []byte {
			cmd, out := exec.Command(args[0], args[1:]...), bytes.NewBuffer(dst)
			cmd.Stdout, cmd.Stderr = out, os.Stderr
			harness.Check(cmd.Run())
			return out.Bytes()
		})
	}
	return Case{Baseline: side(theirs), Ours: side(ours), Digests: func(output []byte) []byte {
		var digests [][]byte
		for _, match := range firstDigestOfLine.FindAllSubmatch(output, -1) {
			digests = append(digests, match[1])
		}
		slices.SortFunc(digests, bytes.Compare)
		return bytes.Join(digests, nil)
	}}
}
