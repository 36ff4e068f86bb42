package checklist

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf16"

	"github.com/hashcore/hashcore/cmd/hashcore/internal/algo"
)

var (
	sum    = bytes.Repeat([]byte{0xab, 0x01}, 16)
	digest = hex.EncodeToString(sum)
)

func read(list string) []Line { return slices.Collect(Lines(strings.NewReader(list), nil)) }

func encode(order binary.AppendByteOrder, s string) string {
	var b []byte
	for _, unit := range utf16.Encode([]rune(s)) {
		b = order.AppendUint16(b, unit)
	}
	return string(b)
}

func entry(number int, name string) Line {
	return Line{Number: number, Entry: Entry{algo.SHA256, sum, name}}
}

func expect(t *testing.T, what string, got []Line, want ...Line) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%.200q:\n got %.200v\nwant %.200v", what, got, want)
	}
}

func TestEveryFormInEveryEncoding(t *testing.T) {
	const name = "größe (1) 😀.txt"
	le, be := binary.LittleEndian, binary.BigEndian
	for _, form := range []string{
		"H  N", "H *N", "H N", "H\tN", "H\t*N", "  H  N", `\H  N`, "U  N",
		"SHA256 (N) = H", "SHA256(N)= H", "SHA2-256(N)= H", "sha256 (N) = U ", "\tSHA256 (N)=H", `\SHA256 (N) = H`,
	} {
		line := strings.NewReplacer("SHA", "SHA", "H", digest, "U", strings.ToUpper(digest), "N", name).Replace(form)
		unix := line + "\n\n# comment\n \t\n  # indented\n" + line
		windows := strings.ReplaceAll(unix, "\n", "\r\n") + "\r\n"
		for _, list := range []string{
			unix, unix + "\n", windows, byteOrderMark + windows,
			encode(le, byteOrderMark+windows), encode(be, byteOrderMark+windows), encode(le, unix), encode(be, unix),
		} {
			expect(t, list, read(list), entry(1, name), entry(6, name))
			trickle := iotest.DataErrReader(iotest.OneByteReader(strings.NewReader(list)))
			expect(t, list, slices.Collect(Lines(trickle, nil)), entry(1, name), entry(6, name))
		}
	}
}

func TestJoinedLists(t *testing.T) {
	list := byteOrderMark + digest + "  a\r\n" + byteOrderMark + digest + " b\n" + digest + "   c \n"
	expect(t, list, read(list), entry(1, "a"), entry(2, "b"), entry(3, " c "))
}

func TestMalformed(t *testing.T) {
	for _, form := range []string{
		"H", "H ", "H0  a", "H00  a", "xH  a", "H*a", "H  a\x00H  b\x00", `\H  a\`, `\H  a\t`, `\`,
		"SHA256 () = H", "SHA256 (a) H", "SHA256 (a = H", "SHA256 a) = H", "SHA256 (a) = H junk", "SHA256 (a) =",
		"SHA1 (a) = H", "SHA3-256 (a) = H", "(a) = H", "d41d8cd98f00b204e9800998ecf8427e  md5",
	} {
		line := strings.NewReplacer("SHA", "SHA", "H", digest).Replace(form)
		expect(t, line, read("\n\n"+line), Line{Number: 3, Err: ErrMalformed})
	}
}

func TestBrokenUTF16(t *testing.T) {
	le := binary.LittleEndian
	const halfPair = "\x3d\xd8"
	list := encode(le, digest+"  a") + halfPair + encode(le, "\n"+digest+"  b") + "c"
	expect(t, list, read(list), entry(1, "a\uFFFD"), entry(2, "b\uFFFD"))
}

func TestLineLimit(t *testing.T) {
	name := strings.Repeat("x", MaxLine-len(digest+"  "))
	next := "\r\n" + digest + "  a"
	expect(t, "at the limit", read(byteOrderMark+digest+"  "+name+next), entry(1, name), entry(2, "a"))
	for _, over := range []int{1, 3, 4, 5, 6, 10 * MaxLine} {
		list := digest + "  " + name + strings.Repeat("x", over)
		tooLong := Line{Number: 1, Err: ErrTooLong}
		expect(t, "last", read(list), tooLong)
		expect(t, "first", read(list+next), tooLong, entry(2, "a"))
		expect(t, "UTF-16", read(encode(binary.LittleEndian, list+next)), tooLong, entry(2, "a"))
	}
}

// An endless reader counts the bytes that it has given.
type endless struct{ n int }

func (e *endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = 'x'
	}
	e.n += len(p)
	return len(p), nil
}

func TestEndlessLineIsRefusedAtOnceAndThenGivenUp(t *testing.T) {
	var r endless
	var got []Line
	for l := range Lines(&r, nil) {
		if got = append(got, l); len(got) == 1 && r.n > 2*MaxLine {
			t.Errorf("refused only after %d bytes", r.n)
		}
	}
	expect(t, "endless", got, Line{Number: 1, Err: ErrTooLong}, Line{Number: 1, Err: ErrEndless})
}

func TestReadErrorDropsThePartialLine(t *testing.T) {
	broken := errors.New("broken")
	r := io.MultiReader(strings.NewReader(digest+"  a\n"+digest+"  cut"), iotest.ErrReader(broken))
	expect(t, "broken", slices.Collect(Lines(r, nil)), entry(1, "a"), Line{Number: 2, Err: broken})
}
