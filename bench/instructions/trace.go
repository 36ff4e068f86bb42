package main

import (
	"bufio"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

// A tally is what one call executed.
type tally struct {
	instructions int
	chain        int // the length of the longest chain of dependent vector instructions
}

func (t tally) minus(u tally) tally {
	return tally{instructions: t.instructions - u.instructions, chain: t.chain - u.chain}
}

// readCode returns a function that gives the instruction at an address in the program at path.
func readCode(path string) (func(pc uint64) uint32, error) {
	file, err := elf.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	section := file.Section(".text")
	text, err := section.Data()
	return func(pc uint64) uint32 { return binary.LittleEndian.Uint32(text[pc-section.Addr:]) }, err
}

// A step is one executed instruction.
type step struct {
	pc       uint64
	function string
}

// readTrace tallies what the first thread ran between each pair of marks. A line is
//
//	Trace THREAD: HOST [BASE/PC/FLAGS/FLAGS] FUNCTION
func readTrace(trace io.Reader, code func(pc uint64) uint32) (all []tally, err error) {
	var steps []step
	counting := false
	lines := bufio.NewScanner(trace)
	for lines.Scan() {
		line, function, _ := strings.Cut(lines.Text(), "] ")
		switch {
		case !strings.HasPrefix(line, "Trace 0: "):
		case function == "main.mark":
			if counting {
				all = append(all, tallyOf(withoutPreemptions(steps), code))
			}
			counting, steps = !counting, steps[:0]
		case counting:
			_, rest, _ := strings.Cut(line, "/")
			address, _, _ := strings.Cut(rest, "/")
			pc, err := strconv.ParseUint(address, 16, 64)
			if err != nil {
				return nil, fmt.Errorf("no address in the trace line %q", line)
			}
			steps = append(steps, step{pc, function})
			if len(steps) == 2 && pc != steps[0].pc+4 {
				return nil, errors.New("this QEMU does not log every instruction")
			}
		}
	}
	return all, lines.Err()
}

// withoutPreemptions removes the scheduler's instructions from steps, since a call that
// is traced is slow enough to be preempted. A function enters the scheduler through
// its stack check, and afterwards starts again from its first instruction.
func withoutPreemptions(steps []step) (kept []step) {
	entry := 0
	for i := 0; i < len(steps); i++ {
		if strings.HasPrefix(steps[i].function, "runtime.morestack") {
			i += slices.Index(steps[i:], kept[entry])
			kept = kept[:entry]
		}
		if len(kept) > 0 && steps[i].function != kept[len(kept)-1].function {
			entry = len(kept)
		}
		kept = append(kept, steps[i])
	}
	return kept
}

func tallyOf(steps []step, code func(pc uint64) uint32) tally {
	t, depth := tally{instructions: len(steps)}, depths{}
	for _, s := range steps {
		t.chain = max(t.chain, depth.execute(code(s.pc)))
	}
	return t
}

// shortest returns the shortest trial of each call. trials holds all rounds, in order.
func shortest(trials []tally, calls int) ([]tally, error) {
	if len(trials) != rounds*calls {
		return nil, fmt.Errorf("the trace has %d calls, want %d", len(trials), rounds*calls)
	}
	for i, t := range trials {
		if best := &trials[i%calls]; t.instructions < best.instructions {
			*best = t
		}
	}
	return trials[:calls], nil
}
