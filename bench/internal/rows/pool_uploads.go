package rows

import (
	"bytes"
	stdsha256 "crypto/sha256"
	"encoding/hex"
	"hash"
	"io"
	"net/http"
	"net/http/httptest"
	"path"

	"github.com/hashcore/hashcore/bench/internal/harness"
)

const uploadClients, uploadSize = 64, 4 << 20

// uploadHandler is the handler of package pool's Example, on hashes from newHash.
func uploadHandler(newHash func() hash.Hash) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		h := newHash()
		if _, err := io.Copy(h, r.Body); err != nil || hex.EncodeToString(h.Sum(nil)) != path.Base(r.URL.Path) {
			http.Error(w, "the upload is incomplete, or does not match its digest", http.StatusBadRequest)
			return
		}
		w.WriteHeader(http.StatusCreated)
	}
}

// uploads returns the case in which many clients upload to a server on loopback.
func uploads(s *Setup) []Case {
	body := randomBytes(uploadSize)
	sum := stdsha256.Sum256(body)
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: uploadClients}}
	side := func(newHash func() hash.Hash) Side {
		server := httptest.NewServer(uploadHandler(newHash))
		s.Cleanup(server.Close)
		url := server.URL + "/blobs/" + hex.EncodeToString(sum[:])
		return onGoroutines(uploadClients, func(int) []byte {
			response := harness.Must(client.Post(url, "application/octet-stream", bytes.NewReader(body)))
			defer response.Body.Close()
			if response.StatusCode != http.StatusCreated {
				panic("the server answered " + response.Status)
			}
			return sum[:]
		})
	}
	return []Case{{Baseline: side(stdsha256.New), Ours: side(pooled()), Bytes: uploadClients * uploadSize}}
}
