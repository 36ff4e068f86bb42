package hmac_test

import (
	stdhmac "crypto/hmac"
	"crypto/md5"
	"encoding/json"
	"fmt"
	"hash"
	"log/slog"
	"reflect"
	"strings"
	"testing"

	"github.com/hashcore/hashcore/hmac"
	"github.com/hashcore/hashcore/internal/testing/shatest"
)

// If a key's state were printed in any form, wiping the key would change the text.
func TestKeyStateIsNeverPrinted(t *testing.T) {
	k := shatest.SHA256.NewKey([]byte("secret"))
	type holder struct {
		value   hmac.Key
		pointer *hmac.Key
	}
	held := &holder{*k, k}
	printAll := func() (text string) {
		for _, verb := range "vdsqxXbcoOUeftp" {
			for _, flag := range []string{"", "+", "#"} {
				text += fmt.Sprintf(strings.Repeat("%"+flag+string(verb), 4)+"\n", k, *k, held, *held)
			}
		}
		return text
	}
	before := printAll()
	k.Wipe()
	if printAll() != before {
		t.Errorf("key state shows in:\n%s", before)
	}
}

// Loggers marshal exported fields.
func TestNoStateInJSON(t *testing.T) {
	shatest.Algorithms.ForEach(t, func(t *testing.T, a shatest.Algorithm, r shatest.Random) {
		k := a.NewKey(r.Bytes(32))
		for _, h := range []interface{ Size() int }{k, k.New(), hmac.New(a.NewOurs, r.Bytes(32)), shatest.WriteAll(a.NewOurs(), r.Bytes(9))} {
			if text, err := json.Marshal(h); string(text) != "{}" {
				t.Errorf("%T marshals to %s, %v", h, text, err)
			}
		}
	})
}

// printer returns a function that prints h in every way: alone, in an exported
// field and in an unexported one, where fmt can call no method.
func printer(h hash.Hash) func() string {
	type holder struct{ Exported, unexported hash.Hash }
	held := &holder{h, h}
	values := []any{h, held, *held, []hash.Hash{h}, map[string]hash.Hash{"mac": h}}
	noTime := &slog.HandlerOptions{ReplaceAttr: func(_ []string, a slog.Attr) slog.Attr {
		if a.Key == slog.TimeKey {
			return slog.Attr{}
		}
		return a
	}}
	return func() string {
		var text strings.Builder
		for _, v := range values {
			for verb := 'A'; verb <= 'z'; verb++ {
				for _, flag := range []string{"", "+", "#"} {
					fmt.Fprintf(&text, "%"+flag+string(verb)+"\n", v)
				}
			}
			fmt.Fprintln(&text, json.NewEncoder(&text).Encode(v))
			slog.New(slog.NewTextHandler(&text, noTime)).Info("", "v", v)
			slog.New(slog.NewJSONHandler(&text, noTime)).Info("", "v", v)
		}
		return text.String()
	}
}

// printsState reports whether h's text changes with its state.
func printsState(h hash.Hash) bool {
	text := printer(h)
	before := text()
	h.Write(make([]byte, 300))
	return text() != before
}

// exposesData reports whether reflection, which any logger may use, leads from v to anything
// but an address. Unlike printsState, it also finds HMAC's outer state, which never changes.
func exposesData(v reflect.Value) bool {
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		return exposesData(v.Elem())
	case reflect.Struct:
		for i := range v.NumField() {
			if exposesData(v.Field(i)) {
				return true
			}
		}
		return false
	}
	return v.Kind() != reflect.UnsafePointer
}

func TestMACHashesShowNoState(t *testing.T) {
	if std := stdhmac.New(md5.New, nil); !exposesData(reflect.ValueOf(std)) || !printsState(md5.New()) {
		t.Fatal("the checks miss a state that shows")
	}
	key := []byte("secret")
	for _, a := range shatest.Algorithms {
		for name, h := range map[string]hash.Hash{"hmac.New": hmac.New(a.NewOurs, key), "Key.New": a.NewKey(key).New()} {
			for _, h := range []hash.Hash{h, shatest.Clone(h)} {
				if printsState(h) || exposesData(reflect.ValueOf(h)) {
					t.Errorf("the state of %s over %v, or of its clone, shows: %+v", name, a, h)
				}
			}
		}
	}
}
