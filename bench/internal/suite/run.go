package suite

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A Peer is another library. Sides returns each way in which it can do the work w, if
// there are any, and the fastest of them counts. noSHA asks it not to use SHA-NI.
type Peer struct {
	Name  string
	Sides func(w Work, noSHA bool) []Side
}

// A Result holds the measurements of one Target.
type Result struct {
	Section, Name string
	Bytes, Per    int
	Std, Ours     Timing
	Peers         map[string]Timing
}

// Ratio returns how many times faster hashcore was than t, comparing the best slices.
func (r Result) Ratio(t Timing) float64 { return t.Best / r.Ours.Best }

// rankingRatio returns the ratio by which t's cases are ranked: against the baseline
// or, if t says so, against the fastest of the baseline and the peers.
func (r Result) rankingRatio(t Target) float64 {
	best := r.Std.Best
	for _, peer := range r.Peers {
		if t.AgainstPeers {
			best = min(best, peer.Best)
		}
	}
	return best / r.Ours.Best
}

var (
	pattern    = flag.String("run", "", "measure only the rows whose \"section/name\" matches this `regexp`")
	timePerRow = flag.Duration("time", 4*time.Second, "how long to measure a row")
	allCases   = flag.Bool("cases", false, "print every case of a row, not only the worst")
	childIndex = flag.Int("child", -1, "internal: measure the row with this `index`, and print JSON")
)

// Run parses the command line, measures the targets and prints the tables.
func Run(peers []Peer) error {
	flag.Parse()
	if *chainChild != "" {
		return runChainChild()
	}
	targets := Targets()
	if *allCases && *childIndex < 0 {
		targets = rowForEachCase(targets)
	}
	if *childIndex >= 0 {
		result, err := measure(targets[*childIndex], peers)
		if err != nil {
			return err
		}
		return json.NewEncoder(os.Stdout).Encode(result)
	}

	wanted, err := regexp.Compile(*pattern)
	if err != nil {
		return err
	}
	printHead(peers)
	section := ""
	for _, t := range targets {
		if !wanted.MatchString(t.Section + "/" + t.Name) {
			continue
		}
		var r Result
		if t.NoSHA {
			r, err = measureWithoutSHA(t.index)
		} else {
			r, err = measure(t, peers)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", t.Name, err)
		}
		printRow(r, section != r.Section, peers)
		section = r.Section
	}
	if wanted.MatchString("Threads") {
		err = printThreads()
	}
	return err
}

// rowForEachCase returns a Target for every case of targets.
func rowForEachCase(targets []Target) (all []Target) {
	for _, t := range targets {
		for _, c := range t.Cases {
			one := t
			one.Name, one.Cases = strings.TrimSuffix(t.Name+": "+c.Name, ": "), []Case{c}
			all = append(all, one)
		}
	}
	return all
}

// measure returns the result for t's worst case. It times every case briefly, and
// then the worst few for longer, because noise makes a brief measurement look too slow.
func measure(t Target, peers []Peer) (Result, error) {
	type trial struct {
		Case
		Result
	}
	trials := make([]trial, len(t.Cases))
	for i, c := range t.Cases {
		trials[i].Case = c
	}
	worstFirst := func(peers []Peer) (err error) {
		for i := range trials {
			if trials[i].Result, err = measureCase(t, trials[i].Case, peers, *timePerRow/time.Duration(len(trials))); err != nil {
				return err
			}
		}
		slices.SortFunc(trials, func(a, b trial) int { return cmp.Compare(a.rankingRatio(t), b.rankingRatio(t)) })
		return nil
	}
	const suspects = 4
	if len(trials) > suspects {
		var rivals []Peer
		if t.AgainstPeers {
			rivals = peers
		}
		if err := worstFirst(rivals); err != nil {
			return Result{}, err
		}
		trials = trials[:suspects]
	}
	err := worstFirst(peers)
	return trials[0].Result, err
}

func measureCase(t Target, c Case, peers []Peer, total time.Duration) (Result, error) {
	sides, owners := []Side{c.Std, c.Ours}, []string{}
	for _, p := range peers {
		if c.Work.Hash != 0 {
			for _, side := range p.Sides(c.Work, t.NoSHA) {
				sides, owners = append(sides, side), append(owners, p.Name)
			}
		}
	}
	timings, err := Compare(total*time.Duration(min(len(sides), 6))/2, sides)
	if err != nil {
		return Result{}, fmt.Errorf("%w (the peers are %v)", err, owners)
	}
	r := Result{Section: t.Section, Name: t.Name, Per: c.Per,
		Std: timings[0], Ours: timings[1], Peers: map[string]Timing{}}
	for _, msg := range c.Work.Msgs {
		r.Bytes += len(msg)
	}
	if len(t.Cases) > 1 {
		r.Name += " (" + c.Name + ")"
	}
	for i, name := range owners {
		if best, ok := r.Peers[name]; !ok || timings[2+i].Best < best.Best {
			r.Peers[name] = timings[2+i]
		}
	}
	return r, nil
}

// measureWithoutSHA measures the target with the given index while SHA-NI is off.
// That takes a child process, since the kernels are chosen at start-up.
func measureWithoutSHA(index int) (r Result, err error) {
	cmd := exec.Command(os.Args[0], "-child", strconv.Itoa(index), "-time", timePerRow.String())
	cmd.Env = append(os.Environ(), "GODEBUG="+os.Getenv("GODEBUG")+",cpu.sha=off", "OPENSSL_ia32cap=:~0x20000000")
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return r, fmt.Errorf("%w: %s", err, &stderr)
	}
	err = json.Unmarshal(out, &r)
	return r, err
}
