package pool_test

import (
	"encoding/hex"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/hashcore/hashcore/hmac"
	"github.com/hashcore/hashcore/pool"
	"github.com/hashcore/hashcore/sha256"
)

// A server accepts an upload only if it has the SHA-256 digest that its URL names.
// The call of Wrap is all that it takes for concurrent uploads to share lanes.
func Example_uploadHandler() {
	var hashes pool.Pool

	mux := http.NewServeMux()
	mux.HandleFunc("POST /blobs/{digest}", func(w http.ResponseWriter, r *http.Request) {
		h := hashes.Wrap(sha256.New())
		// A real server would also copy the body to a temporary file, through an
		// io.MultiWriter, and keep the file only if the digest matches.
		if _, err := io.Copy(h, http.MaxBytesReader(w, r.Body, 1<<30)); err != nil {
			http.Error(w, "the upload is incomplete or too large", http.StatusBadRequest)
			return
		}
		if !strings.EqualFold(hex.EncodeToString(h.Sum(nil)), r.PathValue("digest")) {
			http.Error(w, "the upload does not match its digest", http.StatusBadRequest)
			return
		}
		w.WriteHeader(http.StatusCreated)
	})
	server := httptest.NewServer(mux)
	defer server.Close()

	blob := strings.Repeat("some data ", 10_000)
	url := fmt.Sprintf("%s/blobs/%x", server.URL, sha256.Sum256([]byte(blob)))
	for _, body := range []string{blob, blob + "and damage"} {
		response, err := server.Client().Post(url, "application/octet-stream", strings.NewReader(body))
		if err != nil {
			log.Fatal(err)
		}
		response.Body.Close()
		fmt.Println(response.Status)
	}
	// Output:
	// 201 Created
	// 400 Bad Request
}

// To pool an HMAC, wrap the HMAC itself, and not the hashes that it is made from.
func ExamplePool_Wrap() {
	var hashes pool.Pool

	h := hashes.Wrap(hmac.New(sha256.New, []byte("key")))
	io.WriteString(h, "The quick brown fox jumps over the lazy dog")
	fmt.Printf("%x\n", h.Sum(nil))
	// Output: f7bc83f430538424b13298e6aa6fb143ef4d59a14946175997479dbc2d1a3cd8
}
