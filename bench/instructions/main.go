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
	counts, err := count(*model)
	if err == nil {
		err = report(counts)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// count returns a tally for each of the calls.
func count(model string) ([]tally, error) {
	dir, err := os.MkdirTemp("", "instructions")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	self, _ := debug.ReadBuildInfo()
	program := filepath.Join(dir, "guest")
	build := exec.Command("go", "build", "-o", program, self.Path)
	build.Env = append(os.Environ(), "GOOS=linux", "GOARCH=arm64", "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("go build: %w\n%s", err, out)
	}
	code, err := readCode(program)
	if err != nil {
		return nil, err
	}

	qemu := exec.Command("qemu-aarch64", "-cpu", model, "-d", "exec,nochain", "-D", "/dev/stdout", program, "-guest")
	// QEMU 8.1 renamed QEMU_SINGLESTEP, so both names are set.
	qemu.Env = append(os.Environ(), "QEMU_SINGLESTEP=1", "QEMU_ONE_INSN_PER_TB=1", "GOGC=off", "GODEBUG=asyncpreemptoff=1,"+os.Getenv("GODEBUG"))
	qemu.Stderr = os.Stderr
	trace, err := qemu.StdoutPipe()
	if err == nil {
		err = qemu.Start()
	}
	if err != nil {
		return nil, err
	}
	trials, err := readTrace(trace, code)
	trace.Close()
	if exit := qemu.Wait(); err == nil {
		err = exit
	}
	if err != nil {
		return nil, err
	}
	return shortest(trials, len(calls()))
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
