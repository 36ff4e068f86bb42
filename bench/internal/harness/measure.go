package harness

import (
	"cmp"
	"slices"
	"time"
)

// A result holds the measurements of one Case.
type result struct {
	Case
	baseline, ours Timing
	peers          map[string]Timing // by the peer's name
}

// measure checks that the sides of c agree, and times them. total is the time for two
// sides; the peers' sides add to it.
func (r Row) measure(c Case, peers []Peer, total time.Duration) result {
	var others []Side
	var owners []string
	for _, p := range peers {
		for _, side := range p.Sides(c.Work) {
			others, owners = append(others, side), append(owners, p.Name)
		}
	}
	Check(c.Agree(others...))

	clock := c.Clock
	if clock == nil {
		clock = WallClock
	}
	total += total * time.Duration(min(len(others), 2)) / 2
	slice := cmp.Or(r.Slice, min(max(total/32, 10*time.Microsecond), 250*time.Microsecond))
	timings := Time(clock, total, slice, append(others, c.Baseline, c.Ours)...)

	res := result{c, timings[len(others)], timings[len(others)+1], map[string]Timing{}}
	for i, name := range owners {
		if fastest, ok := res.peers[name]; !ok || timings[i].Best < fastest.Best {
			res.peers[name] = timings[i]
		}
	}
	return res
}

// worst returns the result of the case in which hashcore does worst. Noise makes a brief
// measurement look too slow, so each round times the worst cases of the round before
// for longer.
func (r Row) worst(cases []Case, peers []Peer, total time.Duration) result {
	const finalists, shrink = 4, 8
	for {
		last, rivals := len(cases) <= finalists, peers
		if !last && !r.AgainstPeers {
			rivals = nil
		}
		results := make([]result, len(cases))
		for i, c := range cases {
			results[i] = r.measure(c, rivals, total/time.Duration(len(cases)))
		}
		slices.SortFunc(results, func(a, b result) int { return cmp.Compare(r.rank(a), r.rank(b)) })
		if last {
			return results[0]
		}
		cases = make([]Case, max(finalists, len(cases)/shrink))
		for i := range cases {
			cases[i] = results[i].Case
		}
	}
}

// rank returns hashcore's best speed as a multiple of the baseline's or, if the row says
// so, of the fastest among the baseline and the peers.
func (r Row) rank(res result) float64 {
	fastest := res.baseline.Best
	for _, peer := range res.peers {
		if r.AgainstPeers {
			fastest = min(fastest, peer.Best)
		}
	}
	return fastest / res.ours.Best
}
