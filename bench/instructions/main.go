// Command instructions counts what hashcore and the standard library execute on
// arm64, and prints the counts as Markdown. They are not times.
//
// It builds itself for linux/arm64, and runs that under qemu-aarch64 with every
// instruction logged. It fails if a long stream takes more instructions a block
// than Go's, or a longer chain of dependent ones.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"

	"github.com/hashcore/hashcore/bench/internal/harness"
)

func main() {
	model := flag.String("cpu", "max", "QEMU's `name` for the CPU")
	guest := flag.Bool("guest", false, "internal: make the calls that are counted")
	flag.Parse()
	log.SetFlags(0)
	if *guest {
		makeCalls()
		return
	}
	if err := report(count(*model)); err != nil {
		log.Fatal(err)
	}
}

// count returns a tally for each of the calls.
func count(model string) []tally {
	var setup harness.Setup
	defer setup.Close()
	self, _ := debug.ReadBuildInfo()
	program := filepath.Join(setup.TempDir(), "guest")
	build := exec.Command("go", "build", "-o", program, self.Path)
	build.Env, build.Stderr = append(os.Environ(), "GOOS=linux", "GOARCH=arm64", "CGO_ENABLED=0"), os.Stderr
	harness.Check(build.Run())

	qemu := exec.Command("qemu-aarch64", "-cpu", model, "-d", "exec,nochain", "-D", "/dev/stdout", program, "-guest")
	// QEMU 8.1 renamed QEMU_SINGLESTEP, so both names are set.
	qemu.Env = append(os.Environ(), "QEMU_SINGLESTEP=1", "QEMU_ONE_INSN_PER_TB=1", "GOGC=off", "GODEBUG=asyncpreemptoff=1,"+os.Getenv("GODEBUG"))
	qemu.Stderr = os.Stderr
	trace := harness.Must(qemu.StdoutPipe())
	harness.Check(qemu.Start())
	trials := harness.Must(readTrace(trace, harness.Must(readCode(program))))
	harness.Check(qemu.Wait())
	return harness.Must(shortest(trials, len(calls())))
}

func report(counts []tally) (err error) {
	fmt.Println("| work | Go | hashcore | times fewer |\n|---|--:|--:|--:|")
	row := func(name string, std, ours, per int) {
		fmt.Printf("| %s | %.0f | %.0f | %.2f |\n", name, float64(std)/float64(per), float64(ours)/float64(per), float64(std)/float64(ours))
	}
	for i, w := range workloads() {
		c := counts[4*i:]
		std, ours := c[1].minus(c[0]), c[3].minus(c[2])
		row(w.name, std.instructions, ours.instructions, w.to-w.from)
		if w.stream && std.chain > 0 {
			row(w.name+": the longest chain", std.chain, ours.chain, w.to-w.from)
			if ours.instructions > std.instructions || ours.chain > std.chain {
				err = fmt.Errorf("%s: more than Go's", w.name)
			}
		}
	}
	return err
}
