package register_test

import (
	"bytes"
	"crypto"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"io"
	"iter"
	"math/big"
	"net"
	"testing"
	"time"
)

// A turnConn is one end of a connection in memory. With nothing to read, it
// gives up its turn.
type turnConn struct {
	net.Conn
	in, out *bytes.Buffer
	yield   func(struct{}) bool
}

func (c turnConn) Write(p []byte) (int, error) { return c.out.Write(p) }

func (c turnConn) Read(p []byte) (int, error) {
	for c.in.Len() == 0 {
		if !c.yield(struct{}{}) {
			return 0, io.EOF
		}
	}
	return c.in.Read(p)
}

// Two ends with the same hashes would agree on a wrong digest. So the ends take
// turns, and one of them has the standard hashes during its turns.
func TestTLS(t *testing.T) {
	for _, version := range []uint16{tls.VersionTLS12, tls.VersionTLS13} {
		for name, key := range map[string]crypto.Signer{"RSA": rsaKey(), "ECDSA": ecdsaKey()} {
			for ours, role := range []string{"client", "server"} {
				t.Run(tls.VersionName(version)+" "+name+" "+role, func(t *testing.T) { handshake(t, config(key, version), ours) })
			}
		}
	}
}

func handshake(t *testing.T, config *tls.Config, ours int) {
	var wire [2]bytes.Buffer
	var heard [2][]byte
	var turns [2]func() (struct{}, bool)
	for i, open := range []func(net.Conn, *tls.Config) *tls.Conn{tls.Client, tls.Server} {
		next, stop := iter.Pull(func(yield func(struct{}) bool) {
			c := open(turnConn{in: &wire[i], out: &wire[1-i], yield: yield}, config)
			heard[i] = make([]byte, len(message))
			if _, err := c.Write(message); err != nil {
				t.Error(err)
			} else if _, err := io.ReadFull(c, heard[i]); err != nil {
				t.Error(err)
			}
		})
		defer stop()
		turns[i] = next
	}
	for range 5 {
		turns[ours]()
		withStandard(func() { turns[1-ours]() })
	}
	if !bytes.Equal(heard[0], message) || !bytes.Equal(heard[1], message) {
		t.Errorf("the ends heard %q", heard)
	}
}

// config serves both ends, with a certificate made under the standard hashes.
func config(key crypto.Signer, version uint16) *tls.Config {
	const name = "hashcore.test"
	template := &x509.Certificate{SerialNumber: big.NewInt(1), DNSNames: []string{name},
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour)}
	var der []byte
	withStandard(func() { der = must(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)) })
	roots := x509.NewCertPool()
	roots.AddCert(must(x509.ParseCertificate(der)))
	return &tls.Config{
		Certificates: []tls.Certificate{{Certificate: [][]byte{der}, PrivateKey: key}},
		RootCAs:      roots, ServerName: name, MinVersion: version, MaxVersion: version,
		CurvePreferences: []tls.CurveID{tls.CurveP256},
	}
}

func TestX509(t *testing.T) {
	for _, key := range []crypto.Signer{rsaKey(), ecdsaKey()} {
		cert := must(x509.ParseCertificate(config(key, tls.VersionTLS13).Certificates[0].Certificate[0]))
		if err := cert.CheckSignature(cert.SignatureAlgorithm, cert.RawTBSCertificate, cert.Signature); err != nil {
			t.Error(err)
		}
	}
}
