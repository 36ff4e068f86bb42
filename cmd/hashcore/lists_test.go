package main

import (
	"crypto"
	"encoding/base64"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

var standard = map[string]crypto.Hash{
	"SHA1": crypto.SHA1, "SHA224": crypto.SHA224, "SHA256": crypto.SHA256, "SHA384": crypto.SHA384, "SHA512": crypto.SHA512,
}

func sumOf(h crypto.Hash, content string) []byte {
	d := h.New()
	io.WriteString(d, content)
	return d.Sum(nil)
}

func utf16(t *testing.T, s string) string {
	s, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
	must(t, err)
	return s
}

// gpgGroups writes a digest as gpg --print-md does, with a line break after every perLine groups.
func gpgGroups(sum []byte, perLine int) (s string) {
	size := 4
	if len(sum) == crypto.SHA1.Size() {
		size = 2
	}
	for i := 0; i < len(sum); i += size {
		if i > 0 && i/size%perLine == 0 {
			s += "\n      "
		}
		s += fmt.Sprintf(" %X", sum[i:i+size])
	}
	return s
}

func TestPublishedFormsPassAndFail(t *testing.T) {
	inFolder(t, map[string]string{"a.bin": "right"})
	for tag, h := range standard {
		for content, verdict := range map[string]string{"right": "OK", "wrong": "FAILED"} {
			sum := sumOf(h, content)
			fill := strings.NewReplacer("<tag>", tag, "<h>", fmt.Sprintf("%x", sum), "<b>", base64.StdEncoding.EncodeToString(sum), "<g>", gpgGroups(sum, 6))
			for _, form := range []string{
				"<h>\n", "<b>", "<g>\n", "<b>  a.bin\n", "<tag> (a.bin) = <b>\n", "a.bin <h>\n", "a.bin:<g>\n", "a.bin: <tag> =<g>\n",
				"; a comment\r<h>   a.bin\r",
				"<tag> hash of a.bin:\r\n<h>\r\nCertUtil: -hashfile command completed successfully.\r\n",
			} {
				for _, list := range []string{fill.Replace(form), utf16(t, fill.Replace(form))} {
					path := "a.bin." + strings.ToLower(tag)
					must(t, os.WriteFile(path, []byte(list), 0o666))
					if r := command("", "sum", "-c", "--strict", path); r.stdout != "a.bin: "+verdict+"\n" || (r.status == 0) != (verdict == "OK") {
						t.Errorf("%q: %+v, want %s", list, r, verdict)
					}
				}
			}
		}
	}
}

func TestNoEntryIsLostBetweenEncodings(t *testing.T) {
	inFolder(t, map[string]string{"a": "1", "b": "2"})
	good, wrong := line("a", "1"), line("b", "1")
	for _, list := range []string{
		utf16(t, good) + wrong,
		utf16(t, good) + wrong + "\n",
		utf16(t, good+"# no line end") + wrong,
		utf16(t, good+strings.TrimSpace(good)) + wrong,
		good + utf16(t, wrong),
		good + utf16(t, wrong)[len("\xff\xfe"):],
	} {
		command(list, "sum", "-c", "--ignore-missing").expectMessage(t, 1, "a: OK\n", "save the list as UTF-8")
	}
	command(utf16(t, good)+utf16(t, wrong), "sum", "-c").expectMessage(t, 1, "a: OK\nb: FAILED\n", "did NOT match")
	utf32 := strings.Join(strings.Split(wrong, ""), "\x00\x00\x00")
	command(good+utf32, "sum", "-c").expectMessage(t, 1, "a: OK\n", "save the list as UTF-8")
}

func TestNameAsWrittenComesFirst(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("other systems refuse such names, or take two of them for one")
	}
	long := strings.Repeat("n", 200)
	inFolder(t, map[string]string{
		`d\both`: "1", "d/both": "2", "d/one": "3", "\u00e9": "4", "e\u0301": "5", "\u00f6": "6", " blank": "7", "*star": "8", long + "/" + long: "9",
	})
	list := line(`d\both`, "1") + line(`d\one`, "3") + line("\u00e9", "4") + line("e\u0301", "5") + line("o\u0308", "6") +
		hexOf("7") + "  blank\n" + hexOf("8") + " *star\n" + line(long+`\`+long, "9")
	want := "d\\both: OK\nd/one: OK\n\u00e9: OK\ne\u0301: OK\n\u00f6: OK\n blank: OK\n*star: OK\n" + long + "/" + long + ": OK\n"
	command(list, "sum", "-c").expect(t, result{stdout: want})
	command(list+line(`d\none`, ""), "sum", "-c", "--ignore-missing").expect(t, result{stdout: want})
	command(list+line(`d\one`, ""), "sum", "-c", "--ignore-missing").expectMessage(t, 1, want+"d/one: FAILED\n", "did NOT match")
	command(list+line("\xf6", ""), "sum", "-c", "--ignore-missing").expectMessage(t, 0, want, "save it as UTF-8")
}

func TestDashIsStandardInputWhateverFilesThereAre(t *testing.T) {
	inFolder(t, map[string]string{" -": "file", "list": line("-", "input")})
	command("input", "sum", "-c", "list").expect(t, result{stdout: "-: OK\n"})
}

func TestProseThatLooksLikeAnEntry(t *testing.T) {
	inFolder(t, map[string]string{"a": "1", "src/x": ""})
	id, groups := hexOf("")[:40], gpgGroups(sumOf(crypto.SHA1, ""), 10)
	// The algorithm, the form and the place of the other line make no difference.
	for _, other := range []string{line("a", "1"), fmt.Sprintf("a %x\n", sumOf(crypto.SHA1, "1"))} {
		for prose, message := range map[string]string{
			"commit " + id: "remark, it needs #", "Makefile " + id: "Makefile: " + notFound(), "Fingerprint:" + groups: "remark, it needs #",
			"src: " + id: "src: ", "- " + id: "without a name", "Key fingerprint =" + groups: "remark needs #",
			"Built from " + id + " on Monday.": "", "https://example.com/tree/" + id: "",
		} {
			for _, list := range []string{prose + "\n" + other, other + prose + "\n"} {
				if message == "" {
					command(list, "sum", "-c").expectMessage(t, 0, "a: OK\n", "1 line is improperly formatted")
				} else if r := command(list, "sum", "-c"); r.status != 1 || !strings.Contains(r.stdout, "a: OK\n") || !strings.Contains(r.stderr, message) {
					t.Errorf("%q: %+v, want %q", list, r, message)
				}
				command(list, "sum", "-c", "--strict", "--status").expectMessage(t, 1, "", "")
				command(strings.Replace(list, prose, "# "+prose, 1), "sum", "-c", "--strict").expect(t, result{stdout: "a: OK\n"})
			}
		}
	}
	command(line("a", "1")+"commit "+id, "sum", "-c", "-a", "sha256").expectMessage(t, 1, "a: OK\n", "remark, it needs #")
	list := "gone " + hexOf("") + "\na " + hexOf("1") + "\n"
	command(list, "sum", "-c", "--ignore-missing").expect(t, result{stdout: "a: OK\n"})
	command(strings.TrimSpace(list)+list, "sum", "-c", "--ignore-missing").expectMessage(t, 1, "a: OK\n", "line 2: two entries")
	command(line("a", "1")+"a "+id, "sum", "-c").expectMessage(t, 1, "a: OK\na: FAILED\n", "did NOT match")
}

func TestFileBesideTheListIsPointedOut(t *testing.T) {
	inFolder(t, map[string]string{"a": "1", "d/app.tar": "2"})
	for _, name := range []string{"/home/builder/out/app.tar", `C:\out\app.tar`, "out/app.tar", "app.tar"} {
		writeFile(t, "d/SUMS", line("a", "1")+line(name, "2"))
		const hint = "; but d/app.tar lies beside the list"
		failed := name + ": FAILED open or read\n"
		command("", "sum", "-c", "--quiet", "d/SUMS").expectMessage(t, 1, failed, hint)
		command("", "sum", "-c", "--quiet", "d/SUMS", "--audit", "d", "--exclude", "*.tar").expectMessage(t, 1, failed, hint)
		command("", "sum", "-c", "--quiet", "d/SUMS", "--ignore-missing").expectMessage(t, 0, "", hint)
		command("", "sum", "-c", "--status", "d/SUMS", "--ignore-missing").expect(t, result{})
	}
}

func TestCauseIsGivenOnce(t *testing.T) {
	md5 := strings.Repeat("MD5 (a) = c4ca4238a0b923820dcc509a6f75849b\n", 2)
	inFolder(t, map[string]string{"a": "1", "md5": md5, "both": md5 + line("a", "1")})
	const cause, total = "hashcore: both: line 1: MD5 is not supported\n", "hashcore: WARNING: 2 lines could not be checked\n"
	command("", "sum", "-c", "md5").expect(t, result{"", "hashcore: md5: line 1: MD5 is not supported\n", 1})
	command("", "sum", "-c", "both").expect(t, result{"a: OK\n", cause + total, 0})
	command("", "sum", "-c", "--status", "both").expect(t, result{"", cause, 0})
	command("", "sum", "-c", "--strict", "both").expect(t, result{"a: OK\n", cause + total, 1})
	command("", "sum", "-c", "-w", "both").expectMessage(t, 0, "a: OK\n", "both: line 2: MD5")
}

func TestClearsignedList(t *testing.T) {
	inFolder(t, map[string]string{"a": "1"})
	list := "-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA512\n\n" + line("a", "1") +
		"-----BEGIN PGP SIGNATURE-----\n\nAAAA\n=AAAA\n-----END PGP SIGNATURE-----\n"
	command(list, "sum", "-c", "--strict").expect(t, result{
		"a: OK\n", "hashcore: 'standard input': its PGP signature was not checked; check the output of gpg --decrypt for that\n", 0,
	})
	command(list, "sum", "-c", "--status").expect(t, result{})
}

func TestIgnoreMissingPassesOverProse(t *testing.T) {
	inFolder(t, map[string]string{"a": "1"})
	command(line("a", "1")+"gone "+hexOf(""), "sum", "-c", "--strict", "--ignore-missing").expect(t, result{stdout: "a: OK\n"})
}

func TestCausesDoNotFillTheScreen(t *testing.T) {
	var list string
	for i := range 3 * maxLineMessages {
		list += fmt.Sprintf("OTHER%d (a) = %s\n", i, hexOf(""))
	}
	if r := command(list, "sum", "-c"); r.status != 1 || strings.Count(r.stderr, "\n") != maxLineMessages {
		t.Errorf("got %+v, want %d messages", r, maxLineMessages)
	}
}
