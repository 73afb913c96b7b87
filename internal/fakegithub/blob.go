package fakegithub

import (
	"archive/zip"
	"bytes"
	"encoding/base64"
	"encoding/xml"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// signedQuery has escapes that do not survive being decoded and encoded again.
func (a *Artifact) signedQuery() string { return "se=2030-01-01T00%3a00Z&sig=" + a.signature + "%2b" }

func (s *Artifacts) signedURL(a *Artifact) string {
	return fmt.Sprintf("%sblob/%d?%s", s.URL, a.ID, a.signedQuery())
}

// blob plays the blob store behind the signed URLs.
func (s *Artifacts) blob(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.IndexFunc(s.all, func(a *Artifact) bool { return strconv.Itoa(a.ID) == r.PathValue("id") })
	switch {
	case i < 0 || !strings.HasPrefix(r.URL.RawQuery, s.all[i].signedQuery()) || r.Header.Get("Authorization") != "":
		w.WriteHeader(http.StatusForbidden)
	case r.Method == http.MethodGet:
		_, _ = w.Write(s.all[i].Zip) // A client may stop reading.
	case r.Method == http.MethodPut && r.ContentLength > 0 && s.all[i].put(r):
		w.WriteHeader(http.StatusCreated)
	default:
		w.WriteHeader(http.StatusBadRequest)
	}
}

// put stages a block or commits a list of them, and reports whether the request was valid.
func (a *Artifact) put(r *http.Request) bool {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return false
	}
	switch query := r.URL.Query(); query.Get("comp") {
	case "block":
		a.blocks[query.Get("blockid")] = body
		id, err := base64.StdEncoding.DecodeString(query.Get("blockid"))
		return err == nil && len(id) > 0
	case "blocklist":
		var list struct{ Latest []string }
		if xml.Unmarshal(body, &list) != nil {
			return false
		}
		a.Zip = nil
		for _, id := range list.Latest {
			a.Zip = append(a.Zip, a.blocks[id]...)
		}
		return true
	}
	return false
}

// Unzip returns the files of an artifact by name.
func Unzip(t testing.TB, data []byte) map[string]string {
	t.Helper()
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for _, file := range archive.File {
		content, err := fs.ReadFile(archive, file.Name)
		if err != nil {
			t.Fatal(err)
		}
		files[file.Name] = string(content)
	}
	return files
}
