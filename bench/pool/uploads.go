package main

import (
	"bytes"
	stdsha256 "crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"net/http"
	"net/http/httptest"
	"path"
	"sync"
	"time"

	"github.com/hashcore/hashcore/sha256"
)

const (
	uploadClients = 64
	uploadSize    = 4 << 20
)

// uploadHandler is the handler of package pool's Example, on hashes from newHash.
func uploadHandler(newHash func() hash.Hash) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		h := newHash()
		if _, err := io.Copy(h, r.Body); err != nil {
			http.Error(w, "the upload is incomplete", http.StatusBadRequest)
			return
		}
		if hex.EncodeToString(h.Sum(nil)) != path.Base(r.URL.Path) {
			http.Error(w, "the upload does not match its digest", http.StatusBadRequest)
			return
		}
		w.WriteHeader(http.StatusCreated)
	}
}

// upload sends body to url, and fails unless the server accepts it.
func upload(client *http.Client, url string, body []byte) error {
	response, err := client.Post(url, "application/octet-stream", bytes.NewReader(body))
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusCreated {
		return errors.New("the server answered " + response.Status)
	}
	return nil
}

func printUploads(out io.Writer, each time.Duration) error {
	body := randomBuffers(1, uploadSize)[0]
	sum := stdsha256.Sum256(body)
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: uploadClients}}
	defer client.CloseIdleConnections()

	var sides []side
	failures := make([]error, uploadClients)
	for _, newHash := range []func() hash.Hash{pooled(), sha256.New, stdsha256.New} {
		server := httptest.NewServer(uploadHandler(newHash))
		defer server.Close()
		url := server.URL + "/blobs/" + hex.EncodeToString(sum[:])
		sides = append(sides, func() []byte {
			var clients sync.WaitGroup
			for i := range uploadClients {
				clients.Go(func() { failures[i] = errors.Join(failures[i], upload(client, url, body)) })
			}
			clients.Wait()
			return sum[:]
		})
	}
	t, err := compare(12*each, sides...)
	if err := errors.Join(err, errors.Join(failures...)); err != nil {
		return err
	}
	fmt.Fprintf(out, "| %d HTTP uploads of %s on loopback, client included | GB/s | over crypto/sha256 |\n|---|--:|--:|\n",
		uploadClients, sizeName(uploadSize))
	for i, name := range []string{"pooled", "unwrapped", "crypto/sha256"} {
		fmt.Fprintf(out, "| %s | %.2f | %s |\n", name, uploadClients*uploadSize/t[i].best()/1e9, t[i].speedOver(t[2]))
	}
	return nil
}
