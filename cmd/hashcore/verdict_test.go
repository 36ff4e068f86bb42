package main

import (
	"crypto"
	"crypto/md5"
	"encoding/base32"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// clearsign wraps text as "gpg --clearsign" does, with a signature that nothing checks.
func clearsign(text string) string {
	return "-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA512\n\n" + text +
		"-----BEGIN PGP SIGNATURE-----\n\nAAAA\n=AAAA\n-----END PGP SIGNATURE-----\n"
}

// A listCase is a list, the flags to check it with, and what must come of that.
type listCase struct {
	list, flags string
	status      int
	stdout      string
	message     string // part of standard error
}

// checkLists checks each case twice, with the list in a file and on standard input.
func checkLists(t *testing.T, cases map[string]listCase) {
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			writeFile(t, "list", c.list)
			command("", strings.Fields("sum -c list "+c.flags)...).expectMessage(t, c.status, c.stdout, c.message)
			command(c.list, strings.Fields("sum -c "+c.flags)...).expectMessage(t, c.status, c.stdout, c.message)
		})
	}
}

func needAnyFileName(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("other systems refuse such names, or take two of them for one")
	}
}

func TestEveryDigestIsAccountedFor(t *testing.T) {
	inFolder(t, map[string]string{"a": "1", "b": "2", ";x": "1", "# y": "1"})
	good, b := line("a", "1"), hexOf("2")
	nameFirst := "a " + hexOf("1") + "\n"
	md5Line := func(name string) string { return fmt.Sprintf("MD5 (%s) = %x\n", name, md5.Sum([]byte("1"))) }
	base64B := base64.StdEncoding.EncodeToString(sumOf(crypto.SHA256, "2"))
	base32B := base32.StdEncoding.EncodeToString(sumOf(crypto.SHA1, "2"))
	tigerLine := func(name string) string { return "TTH   (" + name + ") = " + strings.Repeat("xy7", 13) + "\n" }
	const ok, skip, trailer = "a: OK\n", "--ignore-missing", "CertUtil: -hashfile command completed successfully."
	checkLists(t, map[string]listCase{
		"cut to a SHA-1's length":            {good + b[:40], skip, 1, ok, "line 2: a digest without a name"},
		"cut in the digest":                  {good + b[:45] + "\n", skip, 1, ok, "line 2: the line holds a digest"},
		"cut after three digits":             {good + b[:3], skip, 1, ok, "line 2"},
		"cut in base64":                      {good + base64B[:30] + "\n", skip, 1, ok, "line 2"},
		"cut before the digest":              {good + "SHA256 (b", skip, 1, ok, "line 2"},
		"cut after a heading":                {good + "SHA256 hash of b:\n", skip, 1, ok, "line 2"},
		"cut in gpg's groups":                {good + "b: D4735E3A 265E16EE\n", skip, 1, ok, "line 2"},
		"start lost":                         {good + line("b", "2")[2:], skip, 1, ok, "line 2"},
		"mistyped":                           {good + "g" + line("b", "2")[1:], skip, 1, ok, "line 2"},
		"bad escape":                         {good + `\` + line(`b\q`, "2"), skip, 1, ok, "line 2"},
		"wrong length for tag":               {good + "SHA1 (b) = " + b, skip, 1, ok, "line 2: the digest does not have the length of SHA1"},
		"joined to a name":                   {good + b + "  b" + good, skip, 1, ok, "line 2: two entries"},
		"joined to base64":                   {good + "SHA256 (b) = " + base64B + good, skip, 1, ok, "line 2"},
		"joined to a comment":                {good + "# the end" + line("b", "1"), skip, 1, ok, "line 2: two entries"},
		"tag joined to a comment":            {good + "# endSHA256 (b) = " + b, skip, 1, ok, "line 2: two entries"},
		"a comment joined to it":             {good + b + "  b# made on Monday\n", skip, 1, ok, "line 2: 'b# made on Monday': no file has this name"},
		"the same, with a mark":              {good + b + "  .\\b\uFEFF;made on Monday\n", skip, 1, ok, "a comment may have been joined"},
		"joined to a name with a CR":         {good + b + "  bcr\rin " + b + "\n", skip, 1, ok, "line 2: two entries"},
		"joined after a name like a comment": {nameFirst + ";x " + b + b + " b\n", skip, 1, ok, "line 2: the line holds a digest"},
		"base64 joined to a hex name":        {good + b + "  " + b + base64B + "  b\n", skip, 1, ok, "line 2: two entries"},
		"joined to certutil":                 {good + trailer + line("b", "1"), skip, 1, ok, "line 2: two entries"},
		"like a commit ID after certutil":    {good + trailer + "b " + b[:40] + "\n", skip, 1, ok, "line 2: two entries"},
		"gone, with a CR":                    {good + "SHA256 (Icon\r) = " + b + "\n", "--status", 1, "", `Icon\r`},
		"gone, with a mark":                  {good + "SHA256 (x\uFEFFy) = " + b + "\n", "", 1, ok + "x\uFEFFy: FAILED open or read\n", ""},
		"gone, from certutil":                {good + "SHA1 hash of gone:\n" + b[:40], "", 1, ok + "gone: FAILED open or read\n", ""},
		"gone, from gpg":                     {good + "gone:" + gpgGroups(sumOf(crypto.SHA1, ""), 10), "", 1, ok + "gone: FAILED open or read\n", ""},
		"name like a comment":                {nameFirst + ";x " + b, "", 1, ok + ";x: FAILED\n", ""},
		"the same, gone":                     {nameFirst + "#gone " + b, "", 1, ok + "#gone: FAILED open or read\n", ""},
		"first digit became a mark":          {good + ";" + line("b", "1")[1:], skip, 1, ok, "line 2: the line is an entry whose first character"},
		"rclone could not read it":           {good + fmt.Sprintf("%64s  b\n", "ERROR"), skip, 1, ok, "line 2: the line has the layout of an entry"},
		"absent, after a listed name":        {line("a#1", "") + good, skip, 1, ok, "a comment may have been joined"},
		"only MD5":                           {good + md5Line("b"), "", 1, ok, "line 2: b: no line that can be checked"},
		"base32":                             {good + base32B + "  b\n", skip, 1, ok, "line 2: digests in base32"},
		"base32, name first":                 {good + "b " + strings.ToLower(base32B) + "\n", skip, 1, ok, "line 2: digests in base32"},
		"only Tiger in base32":               {good + tigerLine("b"), "", 1, ok, "line 2: b: no line that can be checked"},
		"PowerShell":                         {good + "SHA256  " + b + "  b\n", skip, 1, ok, "line 2: PowerShell"},

		"comments":                       {"# " + line("old", "") + "#" + line("old", "")[2:] + "; SHA256 (old) = " + b + "\n# built from " + b + "\n" + good, "--strict", 0, ok, ""},
		"a comment that could be a name": {nameFirst + "# old " + b + "\n# y " + b, "--strict", 0, ok, ""},
		"IDs in comments":                {"# built from v1.2-7-g" + b[:40] + " by the release job\n# key 0x" + b[:40] + " is ours\n" + good, "--strict", 0, ok, ""},
		"absent, with years":             {good + line("Taxes 2019 2020 2021 2022 2023.pdf", ""), skip + " --strict", 0, ok, ""},
		"MD5 beside SHA-256":             {md5Line("./a") + good, "", 0, ok, "MD5 is not supported"},
		"Tiger beside SHA-256":           {tigerLine("a") + good, "", 0, ok, "TTH is not supported"},
		"MD5 of a missing file":          {good + md5Line("gone"), skip, 0, ok, ""},
		"absent, with comment marks":     {line("c#1", "") + good + line("C# in depth", ""), skip + " --strict", 0, ok, ""},
		"named after digests":            {good + line("blobs/"+b, "") + line("My Page "+b[:32]+".md", ""), skip + " --strict", 0, ok, ""},
		"signify":                        {"untrusted comment: key\n" + base64.StdEncoding.EncodeToString([]byte(randomText(74))) + "\n" + good, "", 0, ok, "2 lines"},
	})
}

func TestAFileIsFoundUnderOnlyOneName(t *testing.T) {
	needAnyFileName(t)
	inFolder(t, map[string]string{"a": "1", "d/b": "1", "\u00e9": "1", "50%": "1", "new\nline": "1", "Icon\r": "1"})
	for misspelled, name := range map[string]string{"a ": "a", " a": "a", `d\b`: "d/b", "e\u0301": "\u00e9", "50%25": "50%"} {
		gone := misspelled + ": FAILED open or read\n"
		checkLists(t, map[string]listCase{
			"alone":                     {line(misspelled, "1"), "--strict", 0, name + ": OK\n", ""},
			"twice":                     {line(misspelled, "1") + line(misspelled, "1"), "--strict", 0, name + ": OK\n" + name + ": OK\n", ""},
			"after the file's own name": {line(name, "1") + line(misspelled, "1"), "", 1, name + ": OK\n" + gone, notFound()},
			"before it":                 {line(misspelled, "1") + line("./"+name, "1"), "", 1, gone + "./" + name + ": OK\n", notFound()},
			"a third name":              {line(name+"\t", "1") + line(misspelled, "1"), "", 1, name + ": OK\n" + gone, notFound()},
		})
	}
	checkLists(t, map[string]listCase{
		"BagIt":              {line("new%0Aline", "1") + line("Icon%0D", "1"), "--strict", 0, "\\new\\nline: OK\nIcon\r: OK\n", ""},
		"BagIt, changed":     {line("a", "1") + line("50%25", "2"), "--ignore-missing", 1, "a: OK\n50%: FAILED\n", ""},
		"CR at a name's end": {line("a", "1") + line("Icon\r", "2"), "--ignore-missing", 1, "a: OK\nIcon\r: FAILED\n", ""},
	})
	needProcesses(t)
	must(t, os.Symlink("d", "via"))
	checkLists(t, map[string]listCase{"through a link": {line("via/b", "1") + line("d/b ", "1"), "--quiet", 1, "d/b : FAILED open or read\n", ""}})
}

// Releases wrote these names as they are, so they must stay readable although they look like damage.
func TestNamesThatLookLikeLines(t *testing.T) {
	needAnyFileName(t)
	names := []string{hexOf("") + "  a", "x\uFEFF" + hexOf("") + " *y", "SHA256 (a) = " + hexOf(""), "-----BEGIN PGP SIGNATURE-----", "  "}
	inFolder(t, nil)
	for _, name := range names {
		writeFile(t, name, "1")
	}
	for _, flags := range []string{"-r", "-rb", "--tag -r"} {
		list := strings.ReplaceAll(command("", strings.Fields("sum "+flags)...).stdout, "./", "")
		if r := command(list, "sum", "-c", "--strict"); r.status != 0 || strings.Count(r.stdout, ": OK\n") != len(names) {
			t.Errorf("%q: %+v", list, r)
		}
	}
}

func TestOnlySignedLinesCount(t *testing.T) {
	needAnyFileName(t)
	inFolder(t, map[string]string{"a": "1", "b": "2", "b ": "1", "b\r": "1"})
	good, added := line("a", "1"), line("b", "2")
	signed := clearsign(good)
	insertAfter := func(mark, text string) string { return strings.Replace(signed, mark, mark+text, 1) }
	const ok, outside, broken = "a: OK\n", "outside the signed text", "frame around the PGP signed text"
	checkLists(t, map[string]listCase{
		"before":                {added + signed, "", 1, "b: OK\n" + ok, "line 2: the entries before this line are " + outside},
		"missing, before":       {line("gone", "") + signed, "--ignore-missing", 1, ok, outside},
		"after":                 {signed + added, "", 1, ok, outside},
		"missing, after":        {signed + line("gone", ""), "--ignore-missing", 1, ok, outside},
		"among the headers":     {insertAfter("SHA512\n", added), "", 1, ok, broken},
		"after CRs in a header": {insertAfter("SHA512", "\r\r"+strings.TrimSpace(added)), "", 1, ok, broken},
		"in the signature":      {insertAfter("=AAAA\n", added), "", 1, ok, broken},
		"in a second message":   {signed + clearsign(added), "", 1, ok, broken},
		"no signature":          {strings.Split(signed, "-----BEGIN PGP SIGNATURE")[0], "", 1, ok, broken},
		"after a mark":          {"\uFEFF" + signed, "", 1, ok, broken},
		"after a lone CR":       {"text\r" + signed, "", 1, ok, broken},
		"five dashes":           {insertAfter(good, "-----x\n"+added), "", 1, ok + "b: OK\n", "line 5: the " + broken},
		"a line that gpg cuts":  {insertAfter("  a", strings.Repeat(" ", 20_000)), "", 1, "", broken},
		"blank added":           {clearsign(line("b ", "1")), "", 1, "b: FAILED\n", ""},
		"CR added":              {clearsign(line("b\r ", "1")), "", 1, "b: FAILED\n", ""},
		"prose around it":       {"Release 1.2\n" + signed + "# the end\n", "", 0, ok, ""},
	})
}

func TestAlgorithmOptionBinds(t *testing.T) {
	inFolder(t, map[string]string{"a": "1", "b": "2"})
	tagged, untagged := fmt.Sprintf("SHA1 (a) = %x\n", sumOf(crypto.SHA1, "1")), fmt.Sprintf("%x  a\n", sumOf(crypto.SHA1, "1"))
	const cause = "SHA1 is not the algorithm that -a names"
	checkLists(t, map[string]listCase{
		"tagged":             {tagged, "-a sha256", 1, "", cause},
		"untagged":           {untagged, "-a sha256", 1, "", cause},
		"name first":         {line("b", "2") + fmt.Sprintf("a %x\n", sumOf(crypto.SHA1, "1")), "-a sha256", 1, "b: OK\n", cause},
		"beside other files": {tagged + line("b", "2"), "-a sha256", 1, "b: OK\n", cause},
		"beside its SHA-256": {tagged + line("a", "1"), "-a sha256", 0, "a: OK\n", cause},
		"both allowed":       {tagged + line("b", "2"), "-a sha256,sha1 --strict", 0, "a: OK\nb: OK\n", ""},
	})
}

func TestDirectoryOptionChecksOnlyThatFolder(t *testing.T) {
	inFolder(t, map[string]string{"a": "1", "copy/a": "corrupt", "copy/b": "2"})
	original, err := filepath.Abs("a")
	must(t, err)
	for _, name := range []string{original, original + ".gone", "../a", " " + original, strings.ReplaceAll(original, "/", `\`)} {
		checkLists(t, map[string]listCase{"outside": {line("b", "2") + line(name, "1"), "-C copy --ignore-missing", 1, "b: OK\n", "absolute"}})
	}
}

func TestHashdeepLists(t *testing.T) {
	inFolder(t, map[string]string{"a,b": "1"})
	header := func(columns string) string {
		return "%%%% HASHDEEP-1.0\n%%%% size," + columns + ",filename\n## Invoked from: /home\n## $ hashdeep -r .\n##\n"
	}
	row := func(size int, sha1Of, sha256Of string) string {
		return fmt.Sprintf("%d,%x,%x,%s,./a,b\n", size, md5.Sum([]byte("1")), sumOf(crypto.SHA1, sha1Of), hexOf(sha256Of))
	}
	all := header("md5,sha1,sha256")
	const ok, failed = "./a,b: OK\n", "./a,b: FAILED\n"
	checkLists(t, map[string]listCase{
		"right":         {all + row(1, "1", "1"), "--strict", 0, ok, ""},
		"wrong size":    {all + row(2, "1", "1"), "", 1, failed, ""},
		"wrong SHA-1":   {all + row(1, "2", "1"), "", 1, failed, ""},
		"wrong SHA-256": {all + row(1, "1", "2"), "", 1, failed, ""},
		"row cut short": {all + row(1, "1", "1") + row(1, "1", "1")[:80], "", 1, ok, "line 7"},
		"no header":     {line("./a,b", "1") + row(1, "1", "1"), "", 1, ok, "line 2"},
		"only MD5":      {header("md5") + fmt.Sprintf("1,%x,a,b\n", md5.Sum([]byte("1"))), "", 1, "", "md5 is not supported"},
	})
}

// A file of two child hashes has the root of the file that they were computed from.
func TestLastLeafOf64Bytes(t *testing.T) {
	for algorithm, leafSize := range map[string]int{"glacier": 1 << 20, "bittorrent-v2": 16 << 10} {
		content := randomText(2 * leafSize)
		inFolder(t, map[string]string{"f": content})
		list := command("", "sum", "--tag", "-a", algorithm, "f").stdout
		command(list, "sum", "-c", "--strict").expect(t, result{stdout: "f: OK\n"})
		writeFile(t, "f", string(sumOf(crypto.SHA256, content[:leafSize]))+string(sumOf(crypto.SHA256, content[leafSize:])))
		for _, message := range []string{"exactly 64 bytes", "should be 64, give --trust-size", "1 file matched, but"} {
			command(list, "sum", "-c").expectMessage(t, 1, "f: FAILED\n", message)
		}
		command(list, "sum", "-c", "--strict", "--trust-size").expect(t, result{stdout: "f: OK\n"})
		sized := "%%%% size," + algorithm + ",filename\n64," + strings.Fields(list)[3] + ",f\n"
		command(sized, "sum", "-c").expect(t, result{stdout: "f: OK\n"})

		for size, status := range map[int]int{0: 0, 63: 0, 65: 0, leafSize/2 + 64: 0, leafSize + 64: 1, 3*leafSize + 64: 1} {
			writeFile(t, "f", randomText(size))
			list := command("", "sum", "--tag", "-a", algorithm, "f").stdout
			if r := command(list, "sum", "-c"); r.status != status {
				t.Errorf("%s, %d bytes: %+v, want status %d", algorithm, size, r, status)
			}
		}
	}
}
