package rows

import (
	"encoding/gob"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"

	"github.com/hashcore/hashcore/bench/internal/control"
	"github.com/hashcore/hashcore/bench/internal/harness"
	"github.com/hashcore/hashcore/internal/testing/workload"
)

var threadChains = append(slices.Clone(workload.Chains), workload.Chain{Name: "SHA-256 with a shared method struct (control)", Ours: control.Chain})

// chainLength is the number of hashes in one run. A run takes much longer than waking
// a thread or a process does.
const chainLength = 100_000

// threadRows returns the rows that compare threads with as many processes. Processes share
// no memory, so if the threads are slower, they share something that one of them writes.
func threadRows() (rows []Row) {
	for _, c := range threadChains {
		rows = append(rows, Row{Name: "threads/chain of " + c.Name, Against: "as many processes", Heavy: true, Cases: func(s *Setup) (cases []Case) {
			for n := 2; n == 2 || n/2 < runtime.NumCPU(); n *= 2 {
				count := min(n, runtime.NumCPU())
				threads := onGoroutines(count, func(int) []byte { return c.Ours(chainLength) })
				cases = append(cases, Case{Name: fmt.Sprint(count, " threads"), Baseline: inProcesses(s, c, count), Ours: threads, Items: chainLength})
			}
			return cases
		}})
	}
	return rows
}

// inProcesses starts count copies of this program, and returns the Side that has each run the chain.
func inProcesses(s *Setup, c workload.Chain, count int) Side {
	var requests []*gob.Encoder
	var answers []*gob.Decoder
	for range count {
		cmd := exec.Command(os.Args[0])
		cmd.Env = append(os.Environ(), chainVariable+"="+c.Name)
		in, out := harness.Must(cmd.StdinPipe()), harness.Must(cmd.StdoutPipe())
		harness.Check(cmd.Start())
		s.Cleanup(func() {
			in.Close()
			harness.Check(cmd.Wait())
		})
		requests, answers = append(requests, gob.NewEncoder(in)), append(answers, gob.NewDecoder(out))
	}
	return harness.Appending(func(dst []byte) []byte {
		for _, request := range requests {
			harness.Check(request.Encode(chainLength))
		}
		for _, answer := range answers {
			var sum []byte
			harness.Check(answer.Decode(&sum))
			dst = append(dst, sum...)
		}
		return dst
	})
}

// chainVariable names the chain that a process from inProcesses runs.
const chainVariable = "HASHCORE_BENCH_CHAIN"

// A process from inProcesses answers each length that it reads with the chain's last
// digest, and does nothing else.
func init() {
	for _, c := range threadChains {
		if c.Name == os.Getenv(chainVariable) {
			in, out := gob.NewDecoder(os.Stdin), gob.NewEncoder(os.Stdout)
			for length := 0; in.Decode(&length) == nil; {
				harness.Check(out.Encode(c.Ours(length)))
			}
			os.Exit(0)
		}
	}
}
