package contract

import (
	"bytes"
	"crypto"
	"hash"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hashcore/hashcore/hmac"
)

// A record has the fields of one case, and those that came before it in its file.
type record map[string]string

func (r record) bytes(name string) []byte { return unhex(r[name]) }

func (r record) number(name string) int {
	n, err := strconv.Atoi(r[name])
	if err != nil {
		panic(err)
	}
	return n
}

// readCAVP returns the cases of one of NIST's response files, which must be so many.
func readCAVP(t *testing.T, name string, count int) (cases []record) {
	dir := os.Getenv("HASHCORE_VECTORS")
	if dir == "" {
		t.Skip("HASHCORE_VECTORS does not name a folder of NIST's CAVP files")
	}
	text, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		t.Fatal(err)
	}
	fields := record{}
	for line := range strings.Lines(string(text)) {
		key, value, ok := strings.Cut(strings.Trim(line, "[]\r\n"), "=")
		if key = strings.TrimSpace(key); !ok || strings.HasPrefix(key, "#") {
			continue
		}
		fields[key] = strings.TrimSpace(value)
		if key == "MD" || key == "Mac" {
			cases = append(cases, maps.Clone(fields))
		}
	}
	if len(cases) != count {
		t.Fatalf("%s has %d cases, want %d", name, len(cases), count)
	}
	return cases
}

func (a algorithm) cavpName(kind string) string {
	return strings.NewReplacer("-", "", "/", "_").Replace(a.String()) + kind + ".rsp"
}

func TestCAVPMessages(t *testing.T) {
	forEach(t, func(t *testing.T, a algorithm, r random) {
		var msgs [][]byte
		var streams []hash.Hash
		var all []byte
		for _, c := range slices.Concat(
			readCAVP(t, a.cavpName("ShortMsg"), a.blockSize()+1),
			readCAVP(t, a.cavpName("LongMsg"), a.blockSize()),
		) {
			msg, want := c.bytes("Msg")[:c.number("Len")/8], c.bytes("MD")
			same(t, "one-shot", a.sum(msg), want, len(msg))
			same(t, "stream", written(a.ours(), msg).Sum(nil), want, len(msg))
			if len(msg) > 0 {
				count := a.choice().Lanes
				src, want := slices.Repeat(msg, count), slices.Repeat(want, count)
				same(t, "AppendChunks", a.appendChunks(nil, a.ours(), src, len(msg)), want, len(msg))
				same(t, "AppendChunksAt", derived(a.appendChunksAt(nil, a.ours(), bytes.NewReader(src), int64(len(src)), len(msg))), want, len(msg))
			}
			msgs, streams, all = append(msgs, msg), append(streams, a.ours()), append(all, want...)
		}
		got := make([]byte, len(all))
		a.sumBatch(got, msgs)
		same(t, "SumBatch", got, all)
		same(t, "AppendBatch", a.appendBatch(nil, a.ours(), msgs), all)
		same(t, "AppendBatchParts", a.appendParts(nil, a.ours(), r.cut(msgs, 3)...), all)
		a.writeBatch(streams, msgs)
		same(t, "WriteBatch", sums(streams), all)
	})
}

func TestCAVPMonteCarlo(t *testing.T) {
	forStreams(t, func(t *testing.T, a algorithm, _ random) {
		if a.Hash == crypto.SHA1 || a.Hash == crypto.SHA224 {
			t.Skip("the set has no file for it")
		}
		cases := readCAVP(t, a.cavpName("Monte"), 100)
		seed := cases[0].bytes("Seed")
		for i, c := range cases[:100/stride(100)] {
			last3 := slices.Repeat(seed, 3)
			for range 1000 {
				seed = a.sum(last3)
				copy(last3[copy(last3, last3[len(seed):]):], seed)
			}
			same(t, "checkpoint", seed, c.bytes("MD"), i)
		}
	})
}

func TestCAVPHMAC(t *testing.T) {
	cases := readCAVP(t, "HMAC.rsp", 1575)
	forEach(t, func(t *testing.T, a algorithm, _ random) {
		if a.Hash == crypto.SHA512_224 || a.Hash == crypto.SHA512_256 {
			t.Skip("the file has no cases for it")
		}
		var keys []*hmac.Key
		var streams []hash.Hash
		var msgs, tags [][]byte
		for _, c := range cases {
			if c.number("L") == a.Size() {
				key, msg, tag := c.bytes("Key"), c.bytes("Msg"), c.bytes("Mac")
				if len(tag) != c.number("Tlen") {
					t.Fatalf("case %s has a MAC of the wrong length", c["Count"])
				}
				a.checkMAC(t, key, msg, tag)
				keys, streams, msgs, tags = append(keys, a.key(key)), append(streams, hmac.New(a.ours, key)), append(msgs, msg), append(tags, tag)
			}
		}
		if len(keys) < 225 {
			t.Fatalf("only %d cases", len(keys))
		}
		all, ok := hmac.AppendBatch(nil, keys, msgs), make([]bool, len(keys))
		hmac.VerifyBatch(ok, keys, tags, msgs)
		a.writeBatch(streams, msgs)
		same(t, "WriteBatch", sums(streams), all)
		for i, tag := range tags {
			same(t, "AppendBatch", all[i*a.Size():][:len(tag)], tag, i)
			if ok[i] != (len(tag) == a.Size()) { // many are cut short
				t.Errorf("VerifyBatch says %v of a tag of %d bytes", ok[i], len(tag))
			}
		}
	})
}
