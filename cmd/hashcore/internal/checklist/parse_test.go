package checklist

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/hashcore/hashcore/cmd/hashcore/internal/algo"
)

// forms holds an entry for the file N in each form.
var forms = []string{
	"<h>  N", "<h> *N", "<h> N", "<h>\tN", "<h>\t*N", "  <h>  N", `\<h>  N`, "<H>  N", "<b>  N", "<b> *N",
	"SHA256 (N) = <h>", "SHA256(N)= <h>", "SHA2-256(N)= <h>", "sha256 (N) = <H> ", "\tSHA256 (N)=<h>",
	`\SHA256 (N) = <h>`, "SHA256 (N) = <b>", "SHA256 (N) = " + base64.RawStdEncoding.EncodeToString(sum),
	"N <h>", "N\t<H> ", "N   <b>", "N: <h>", "N: <g> <g>", "N: <g>\n   <g>", "N:\n<g>\n<g>", "N: SHA256 = <g>\n  <g>", "N: \nSHA256 = <g>\n  <g>",
	"SHA256 hash of N:\n<h>\nCertUtil: -hashfile command completed successfully.",
	"SHA256 hash of file N:\n" + strings.Repeat("ab 01 ", 16),
}

func TestEveryFormInEveryEncoding(t *testing.T) {
	const name = "größe (1), 😀.txt"
	for _, form := range forms {
		text := strings.ReplaceAll(fill(form), "N", name)
		second := 7 + strings.Count(form, "\n")
		for _, end := range []string{"\n", "\r\n", "\r", "\r\r\n"} {
			for _, last := range []string{"", "\n"} {
				for encoding, save := range encodings {
					list := save(strings.ReplaceAll(text+"\n\n# comment\n \t\n  # indented\n; another\n"+text+last, "\n", end))
					want := []Line{entry(1, name), entry(second, name)}
					if strings.Contains(encoding, "UTF-16") && last == "" && strings.HasSuffix(form, "N") {
						want[1].damageIfAbsent = errBadUTF16
					}
					expect(t, list, read(list), want...)
					expect(t, list, Options{}.collect(iotest.DataErrReader(iotest.OneByteReader(strings.NewReader(list)))), want...)
				}
			}
		}
	}
}

// Whichever two forms run together, the result must not pass for entries that may be skipped.
func TestEntriesRunTogether(t *testing.T) {
	longBase64 := base64.StdEncoding.EncodeToString(bytes.Repeat([]byte{0xff}, 64))
	all := append(forms, base64.StdEncoding.EncodeToString(sum[:20])+"  N", "SHA512 (N) = "+longBase64,
		"N <md5>", "N: <md5>", "<md5>  N", "N "+strings.Repeat("Zz", 32)) // The last has the length of SHA-384 in base64.
	for _, first := range all {
		for _, second := range all {
			list := strings.ReplaceAll(fill(first), "N", "x") + strings.ReplaceAll(fill(second), "N", "y") + "\n"
			isNoticed, names := false, ""
			for l := range (Options{}).Parse(strings.NewReader(list)) {
				isNoticed = isNoticed || l.Kind == Damaged || l.DamageIfAbsent() != nil
				names += l.Name
			}
			if !isNoticed && names != "xy" {
				t.Errorf("%q: got %s", list, show(read(list)))
			}
		}
	}
}

func TestLinesWithTwoMeanings(t *testing.T) {
	for list, want := range map[string]Line{
		"<h> *":                       entry(1, "*"),
		`C:\a: <h>`:                   entry(1, `C:\a`),
		"Comment: <h>":                entry(1, "Comment"),
		"SHA1: <h>":                   suspect(1, "SHA1", errNoName),
		"sha256:<h>":                  suspect(1, "sha256", errNoName),
		"SHA256 hash of file a:\n<h>": entry(1, "file a"),
		"SHA256 hash of a:\n\n<h>":    entry(1, "a"),
		"<h>  <h>  a":                 suspect(1, fill("<h>  a"), errRunTogether),
		"<h>  of <h> at  noon":        suspect(1, fill("of <h> at  noon"), errRunTogether),
		"<h>  blobs/<h>":              entry(1, fill("blobs/<h>")),
		"#a <h>":                      entry(1, "#a"),
	} {
		expect(t, list, read(fill(list)), want)
	}
}

func TestWhatHasTheFormOfAnEntryIsOne(t *testing.T) {
	for list, name := range map[string]string{
		"commit <h>": "commit", "Git commit: <h>": "Git commit", "v1.2 <h>": "v1.2", "Makefile <h>": "Makefile", ";x <h>": ";x",
		"#x: <g> <g>": "#x", "Key fingerprint: <g> <g>": "Key fingerprint", "<h>  # a": "# a", "<h>  Taxes 2019 2020 2021 2022 2023.pdf": "Taxes 2019 2020 2021 2022 2023.pdf",
		"<h>  My Page <md5>.md": "My Page <md5>.md", "<h>  My data/warehouse/events/table/year=2020/part": "My data/warehouse/events/table/year=2020/part",
	} {
		expect(t, list, read(fill(list)), entry(1, fill(name)))
	}
}

func TestHarmlessComments(t *testing.T) {
	for _, text := range []string{
		"#", ";;", "# old <h>", "; old: <g> <g>", "# <h>  old", "#<h>  old", ";<b> *old", `# \<h>  a\\b`, "#SHA256 (old) = <h>", "# old: <h>  a",
		"# " + digest[1:] + "  a", "#" + digest[2:] + "  a", "# HMAC-SHA256(a)= <h>", "# RSA-SHA256(a)= <h>", "# uses myHashSHA256(x)",
		"# built from v1.2-7-g<id> by the release job", "# key 0x<id> is ours", "# key 0x<h> is ours", "# r<id> was first", "#commit=<id>",
		"#sha256:<h>", "# image sha256:<h> is ours", "#from <id>, on Monday", "# https://example.com/<h> has it", "#Files:",
	} {
		expect(t, text, read(fill(text+"\n<h>  a\n")), entry(2, "a"))
	}
}

func TestCommentsThatHideAnEntry(t *testing.T) {
	for text, want := range map[string]error{
		";" + digest[1:] + "  b":       errMarkForDigit,
		"#" + digest[1:40] + " b":      errMarkForDigit,
		"#" + fill("<b>")[1:] + " *b":  errMarkForDigit,
		";HA256 (b) = <h>":             errMarkForDigit,
		"# the end<h>  b":              errRunTogether,
		"# made in 2024<h> b":          errRunTogether,
		"# made on Monday<h> b":        errRunTogether,
		"# Files:<h>  b":               errRunTogether,
		"# -----<id> *b":               errRunTogether,
		`# the end\<h>  b\\c`:          errRunTogether,
		"# the end<b>  b":              errRunTogether,
		"#<h>  old<h>  b":              errRunTogether,
		"#end<h>  b:":                  errRunTogether,
		"# (today)SHA256 (b) = <b>":    errRunTogether,
		"# -----SHA2-256(b)= <h>":      errRunTogether,
		";x <h># made on Monday":       errNotAnEntry,
		";x <h><h> b":                  errNotAnEntry,
		";x " + digest[:50]:            errNotAnEntry,
		";x: <g> <g>%%%% HASHDEEP-1.0": errNotAnEntry,
	} {
		expect(t, text, read(fill(text+"\n")), damaged(1, want))
	}
	list := fill(";" + digest[1:] + "  <h>")
	expect(t, list, read(list), suspect(1, ";"+digest[1:], errMarkForDigit))
}

func TestSomethingElseInPlaceOfTheDigest(t *testing.T) {
	for _, width := range []int{32, 40, 64, 128} {
		for _, column := range []string{"ERROR", "UNSUPPORTED", "", strings.Repeat("?", width)} {
			text := fmt.Sprintf("%*s  b.bin\n", width, column)
			expect(t, text, read(text), damaged(1, errNoDigest))
		}
	}
}

func TestListThatEndsInDigits(t *testing.T) {
	for _, text := range []string{"a", `\ab0`, "b.bin ab01", "SHA256", "sha256:ab01", "4,ab01", "SHA256 hash of b.bin", "SHA256 (C:", `\SHA256(C:`} {
		expect(t, text, read(text), damaged(1, errNotAnEntry))
		expect(t, text, read(text+"\n"), malformed(1))
	}
	expect(t, "prose", read("Release 1.2"), malformed(1))
}

func TestMalformed(t *testing.T) {
	for _, text := range []string{
		`\`, "junk", "a: AB01 AB01", "Files:", "SHA256:", "2024", "Signed with key 0123456789ABCDEF.", "-----END PGP SIGNATURE-----",
		"CertUtil: -hashfile command FAILED: 0x80070002", "See /usr/share/doc/SomePackage/ReleaseNotes2024 for more",
		"SHA256 checksums of release 1.2", "Note:  read this", "Size =  1234", "SHA-256 (in hex):", "------------------------  ----", "Built from <id> on Monday.", "Built from v1-7-g<id>.",
		"https://example.com/tree/<id>", "See https://example.com/commit/<id> for the source", "The source (commit `<id>`) is signed",
	} {
		expect(t, text, read("\n\n"+fill(text)+"\n"), malformed(3))
	}
}

func TestDamaged(t *testing.T) {
	for _, text := range []string{
		"<h>0  a", "<h>00  a", "x<h>  a", "<h>*a", `\<h>  a\`, `\<h>  a\t`, `\<h>  a\x00`, `\<h>  a\x1`, "a: AB01 AB01 AB01",
		"SHA256 () = <h>", "SHA256 (a) <h>", "SHA256 (a = <h>", "SHA256 a) = <h>", "SHA256 (a) = <h> junk", "SHA256 (a) =", "(a) = <h>",
		"Built from <h> today", "> <id>  a", "> <id> a", "x <id>  a", "a <id># remark", "a <id> # remark", "Key fingerprint = <g>",
		"g" + digest[1:] + "  a",                                                      // This is a typing error, and not SHA-384 in base64.
		strings.Repeat("x", 25) + " (a) = <h>",                                        // This is too long to print as a tag.
		"SHA256 (a) = " + strings.Repeat("0", 43),                                     // This is cut short, and not base64.
		base64.StdEncoding.EncodeToString(bytes.Repeat([]byte{1}, 32))[:42] + "F=  a", // The bits after the last byte must be zero.
	} {
		expect(t, text, read("\n\n"+fill(text)+"\n"), damaged(3, errNotAnEntry))
	}
}

func TestWhatCannotBeCheckedHasACause(t *testing.T) {
	const noMD5 cause = "MD5 is not supported"
	for text, want := range map[string]error{
		"<md5>  a":                        noMD5,
		"a <md5>":                         noMD5,
		"MD5 (a) = <md5>":                 noMD5,
		"MD5 hash of a:\n<md5>":           noMD5,
		"SHA3-256 (a) = <h>":              cause("SHA3-256 is not supported"),
		"SHA1 (a) = <h>":                  cause("the digest does not have the length of SHA1"),
		"sha256:<h> a":                    cause("this is a line of fsverity digest; use -a fs-verity to read it"),
		"<h>":                             errNoName,
		"<b> ":                            errNoName,
		"<g>\n<g>":                        errNoName,
		"- <h>":                           errNoName,
		"<h>  a\x00<h>  b\x00":            errNUL,
		"SHA256 (a)=<h>\x00":              errNUL,
		"# com\x00ment":                   errNUL,
		"Algorithm       Hash       Path": errPowerShell,
		`SHA256          <H>  C:\a...`:    errPowerShell,
		`"SHA256","<H>","C:\a"`:           errPowerShell,
		"Hash      : <H>":                 errPowerShell,
	} {
		if got := read(fill(text)); len(got) != 1 || got[0].Cause != want {
			t.Errorf("%q: got %s, want %v", text, show(got), want)
		}
	}
}

func TestSeveralDigestsAfterAName(t *testing.T) {
	list := "a " + digest[:32] + " " + digest[:40] + " " + digest
	expect(t, list, read(list), Line{Number: 1, Name: "a", Digests: []Digest{{algo.SHA1, sum[:20]}, {algo.SHA256, sum}}})
}

func TestDigestAloneNamesTheFileBesideTheList(t *testing.T) {
	beside := func(name string, a *algo.Algorithm) Line {
		return Line{Number: 1, Name: name, Digests: []Digest{{a, sum}}, BesideList: true}
	}
	for path, want := range map[string]Line{
		"d/a.iso.sha256":  beside("d/a.iso", algo.SHA256),
		"a.SHA256SUM":     beside("a", algo.SHA256),
		"a.sha256.txt":    beside("a", algo.SHA256),
		"a.sha":           beside("a", algo.SHA256),
		"-.sha256":        beside("./-", algo.SHA256),
		"a.sha512-256":    beside("a", algo.SHA512_256),
		"a.bittorrent-v2": beside("a", algo.BitTorrentV2),
	} {
		for _, form := range []string{"<h>", "<H>  \r\n", "<b>\n", "<g>\n<g>\n", want.Digests[0].Algorithm.Tag + ": <h>"} {
			expect(t, path+": "+form, Options{Path: path}.read(fill(form)), want)
		}
	}
	for path, want := range map[string]error{
		"SHA256SUMS": errNoName, "d/.sha256": errNoName, "a.txt": errNoName, "-": errNoName,
		"a.sha512": cause("the digest does not have the length of SHA512"),
	} {
		if got := (Options{Path: path}).read(digest); len(got) != 1 || got[0].Cause != want {
			t.Errorf("%s: got %s, want %v", path, show(got), want)
		}
	}
	o := Options{Path: "a.sha256.asc", Algorithms: []*algo.Algorithm{algo.Glacier}}
	expect(t, "-a wins over the suffix", o.read(digest), beside("a", algo.Glacier))
}

func TestClearsigned(t *testing.T) {
	list := fill("-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA512\n\n<h>  a \t\n- -b <h>\n" +
		"-----BEGIN PGP SIGNATURE-----\nVersion: 2\n\n" + strings.Repeat("iQ+z", 16) + "\n<h>  within\n=AAAA\n" +
		"-----END PGP SIGNATURE-----\n<h>  after\njunk\n-----BEGIN PGP SIGNATURE-----\n")
	for _, end := range []string{"\n", "\r\n"} {
		expect(t, list, read(strings.ReplaceAll(list, "\n", end)), Line{Number: 1, Kind: StartOfSignedText},
			entry(4, "a"), entry(5, "-b"), damaged(10, errBrokenFrame), damaged(13, errNotSigned), malformed(14), damaged(15, errBrokenFrame))
	}
}

// One wrong, lost or added byte must leave an entry or a failure, and never only a warning or a comment.
func TestOneDamagedByte(t *testing.T) {
	random, step := rand.NewChaCha8([32]byte{}), 1
	if testing.Short() {
		step = 11
	}
	for _, a := range []*algo.Algorithm{algo.SHA1, algo.SHA224, algo.SHA256, algo.SHA384} {
		sum := make([]byte, a.Size)
		random.Read(sum)
		fill := strings.NewReplacer("<t>", a.Tag, "<h>", fmt.Sprintf("%x", sum), "<b>", base64.StdEncoding.EncodeToString(sum)).Replace
		for _, form := range []string{"<h>  b.bin", "<h> *b.bin", "<h> b.bin", "<b>  b.bin", "<t> (b.bin) = <h>", "<t>(b.bin)= <b>", "b.bin <h>", "b.bin: <h>", "<t> hash of b.bin:\n<h>"} {
			text := fill(form)
			for i := 0; i < len(text); i += step {
				for _, damage := range []string{"", "g", "0", " ", ".", "/", "#", ";", "(", ":", "\n", "\r", "\xff"} {
					for _, list := range []string{text[:i] + damage + text[i+1:], text[:i+1] + damage + text[i+1:]} {
						isNoticed := false // Parse would spend most of the time on its buffers.
						p := parser{yield: func(l Line) bool {
							isNoticed = isNoticed || l.Kind != Malformed
							return true
						}}
						for line := range strings.Lines(list + "\n") {
							p.addSegment(line, false)
						}
						p.finish(nil)
						if !isNoticed {
							t.Errorf("%q passes", list)
						}
					}
				}
			}
		}
	}
}

// The bytes a second must not fall as a comment grows.
func BenchmarkLongComment(b *testing.B) {
	for name, piece := range map[string]string{"words": "some word ", "digits": fill("x<h>y "), "groups": "ab 01 ", "tags": "xSHA256 ("} {
		for _, size := range []int{MaxLine / 16, MaxLine - 8} {
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
				list := "#x " + strings.Repeat(piece, size/len(piece)) + "z\n"
				b.SetBytes(int64(len(list)))
				for b.Loop() {
					read(list)
				}
			})
		}
	}
}
