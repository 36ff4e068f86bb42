//go:build unix

package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

// newGPG returns a function that runs gpg with a new key, in a home of its own and without a key server.
func newGPG(t *testing.T) func(stdin string, args ...string) result {
	needProcesses(t)
	if _, err := exec.LookPath("gpg"); err != nil {
		t.Skip("gpg is not installed")
	}
	home, err := os.MkdirTemp("", "gpg") // The path of the agent's socket must be short.
	must(t, err)
	t.Cleanup(func() {
		exec.Command("gpgconf", "--homedir", home, "--kill", "gpg-agent").Run()
		os.RemoveAll(home)
	})
	gpg := func(stdin string, args ...string) result {
		cmd := exec.Command("gpg", append([]string{"--homedir", home, "--batch", "--quiet", "--disable-dirmngr", "--no-auto-key-retrieve"}, args...)...)
		cmd.Stdin = strings.NewReader(stdin)
		return finish(t, cmd)
	}
	if r := gpg("", "--passphrase", "", "--quick-generate-key", "test@example.invalid", "ed25519", "sign", "never"); r.status != 0 {
		t.Fatalf("gpg made no key: %+v", r)
	}
	return gpg
}

// No list may pass both gpg and us with an entry that gpg does not see as signed.
func TestWeSeeTheSignedTextThatGPGSees(t *testing.T) {
	gpg := newGPG(t)
	inFolder(t, map[string]string{"a": "1", "-b": "2", "evil": "3"})
	text, evil := line("a", "1")+"-b "+hexOf("2")+"\n", line("evil", "3")
	signed := gpg(text, "--clearsign").stdout
	const begin, verified = "-----BEGIN PGP SIGNED MESSAGE-----\n", "a: OK\n-b: OK\n"
	header, _, _ := strings.Cut(signed, text[:64])
	_, signature, _ := strings.Cut(signed, hexOf("2")+"\n")
	replace := func(old, new string) string { return strings.Replace(signed, old, new, 1) }

	for name, list := range map[string]string{
		"as written":   signed,
		"CR LF":        strings.ReplaceAll(signed, "\n", "\r\n"),
		"blanks added": strings.ReplaceAll(signed, "\n", " \t\n"),
		"no last LF":   strings.TrimSuffix(signed, "\n"),
		"among prose":  "Release 1.2\n\n" + signed + "# the end\n",
		"a comment":    gpg(text, "--clearsign", "--comment", "made on Monday").stdout,
	} {
		theirs := gpg(list, "--decrypt")
		for _, list := range []string{list, theirs.stdout} {
			if ours := command(list, "sum", "-c"); theirs.status != 0 || ours.status != 0 || ours.stdout != verified {
				t.Errorf("%s: gpg gives %+v, and we give %+v", name, theirs, ours)
			}
		}
	}

	// The first five put a real message where we would see signed text, and hide our header from gpg.
	nested := evil + strings.Replace(signed, begin, strings.TrimSuffix(begin, "\n")+"\x00\n", 1)
	forged := map[string]string{
		"after a byte-order mark": "\uFEFF" + header + nested,
		"after a lone CR":         "text\r" + header + nested,
		"indented":                " " + header + evil + signed,
		"after a long line":       strings.Replace(header, "\n", strings.Repeat(" ", 20_000)+"\n", 1) + evil + signed,
		"in UTF-16":               utf16(t, evil+"# ") + "\n" + signed + strings.Repeat("\n", 1-len(signed)%2) + "\n\x00",
		"after five dashes":       replace("-----BEGIN PGP SIGNATURE", "-----x\nComment: "+hexOf("3")+"\n-----BEGIN PGP SIGNATURE"),
		"another signature line":  replace("-----BEGIN PGP SIGNATURE-----", "-----BEGIN PGP MESSAGE-----") + evil + signature,
		"after dashes alone":      replace("-----BEGIN PGP SIGNATURE-----", "-----") + evil + signature,
		"where gpg cuts a line":   replace(hexOf("2"), hexOf("2")+strings.Repeat(" ", 20_000)+"\r"+strings.TrimSpace(evil)),
		"after a NUL":             replace(hexOf("2"), hexOf("2")+"\x00"),
		"among the headers":       replace(begin, begin+evil),
		"in the signature":        replace("-----END", evil+"-----END"),
		"before":                  evil + signed,
		"after":                   signed + evil,
		"beside an armored one":   evil + gpg(text, "--sign", "--armor").stdout,
		"before a second frame":   gpg(text, "--sign", "--armor").stdout + clearsign(evil),
		"not dash-escaped":        replace(begin, begin+"NotDashEscaped: yes\n"),
	}
	passedGPG := 0
	for name, list := range forged {
		if gpg(list, "--verify").status == 0 {
			passedGPG++
		}
		if r := command(list, "sum", "-c", "--ignore-missing"); r.status != 1 {
			t.Errorf("%s: %+v", name, r)
		}
	}
	if t.Logf("gpg accepts %d of the %d forged lists", passedGPG, len(forged)); passedGPG == 0 {
		t.Error("gpg refuses every forged list, so they test nothing")
	}

	// Whatever we accept of these changes and gpg does too, gpg must give the same entries.
	lines := strings.SplitAfter(signed, "\n")
	for i := range lines {
		for _, insert := range []string{"\n", "\r", "- ", "-", "\uFEFF", "-----\n", "Hash: SHA1\n", "- " + evil, "# remark\n"} {
			list := strings.Join(lines[:i], "") + insert + strings.Join(lines[i:], "")
			if ours := command(list, "sum", "-c"); ours.status == 0 {
				if theirs := gpg(list, "--decrypt"); theirs.status == 0 && command(theirs.stdout, "sum", "-c").stdout != ours.stdout {
					t.Errorf("%q: gpg gives %q, and we verify %q", list, theirs.stdout, ours.stdout)
				}
			}
		}
	}
}
