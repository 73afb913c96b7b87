package artifact

import (
	"archive/zip"
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/diffledger/diffledger/cmd/diffledger/internal/retry"
)

// nameAttempts bounds the names tried for one artifact.
const nameAttempts = 4

// Upload describes an artifact to store.
type Upload struct {
	// Name gets a random suffix if the run already has an artifact of that name.
	Name  string
	Files fs.FS
	// Lead is the file to put first in the zip, where ReadLead looks for it.
	Lead string
	// Retention is zero for the repository's default.
	Retention time.Duration
}

// Stored identifies an uploaded artifact.
type Stored struct{ Name, ID string }

// CheckName refuses what the service refuses in an artifact's name.
func CheckName(name string) error {
	if i := strings.IndexAny(name, "\":<>|*?\\/\r\n"); i >= 0 {
		return fmt.Errorf("an artifact's name cannot hold %q", name[i])
	}
	return nil
}

// Upload stores the files as one artifact. It never replaces another.
func (c *Client) Upload(ctx context.Context, u Upload) (Stored, error) {
	file, err := os.CreateTemp("", "diffledger-*.zip")
	if err != nil {
		return Stored{}, err
	}
	defer os.Remove(file.Name())
	defer file.Close()
	hash := sha256.New()
	if err := writeZip(io.MultiWriter(file, hash), u.Files, u.Lead); err != nil {
		return Stored{}, err
	}
	size, err := file.Seek(0, io.SeekCurrent)
	if err != nil {
		return Stored{}, err
	}
	name, signedURL, err := c.create(ctx, u)
	if err != nil {
		return Stored{}, err
	}
	if err := c.putBlob(ctx, signedURL, io.NewSectionReader(file, 0, size)); err != nil {
		return Stored{}, fmt.Errorf("sending the zip: %w", err)
	}
	done, err := c.call(ctx, "FinalizeArtifact", request{jobID: c.job, Name: name, Size: size, Hash: fmt.Sprintf("sha256:%x", hash.Sum(nil))})
	if err != nil {
		return Stored{}, err
	}
	if !done.OK {
		return Stored{}, errors.New("FinalizeArtifact: the service did not accept the artifact; re-run the job")
	}
	return Stored{Name: name, ID: cmp.Or(done.ID, done.IDCamel).String()}, nil
}

// create reserves a name that no other artifact of the run has.
func (c *Client) create(ctx context.Context, u Upload) (name, signedURL string, err error) {
	in := request{jobID: c.job, Name: u.Name, Version: 4}
	if u.Retention > 0 {
		in.ExpiresAt = time.Now().Add(u.Retention).UTC().Format(time.RFC3339)
	}
	taken := c.listed(ctx, u.Name)
	for range nameAttempts {
		if taken {
			in.Name = u.Name + "-" + strings.ToLower(rand.Text()[:6])
		}
		var out answer
		out, err = c.call(ctx, "CreateArtifact", in)
		if refused, ok := errors.AsType[*refusal](err); ok && refused.status == http.StatusConflict {
			taken = true
			continue
		}
		if err == nil && !out.OK {
			err = errors.New("CreateArtifact: the service did not accept the artifact; re-run the job")
		}
		return in.Name, cmp.Or(out.UploadURL, out.UploadURLCamel), err
	}
	return "", "", err
}

// listed guards against act, which overwrites where GitHub answers 409. It
// asks once, since act cannot list a run that has no artifact yet.
func (c *Client) listed(ctx context.Context, name string) bool {
	once := *c
	once.api = retry.JSON(retry.ForJSON())
	once.api.RetryMax = 0
	all, _ := once.List(ctx)
	return slices.ContainsFunc(all, func(a Artifact) bool { return a.Name == name })
}

func (c *Client) putBlob(ctx context.Context, signedURL string, content *io.SectionReader) error {
	// Eight base64 digits with no padding, which need no escaping in a query.
	block := base64.StdEncoding.EncodeToString([]byte("block0"))
	put := func(query string, header http.Header, body *io.SectionReader) error {
		return exchange{method: http.MethodPut, url: signedURL + query, header: header, body: body}.do(ctx, c.blobs)
	}
	if err := put("&comp=block&blockid="+block, http.Header{"Content-Type": {"application/octet-stream"}}, content); err != nil {
		return err
	}
	return put("&comp=blocklist", http.Header{"Content-Type": {"application/xml"}, "X-Ms-Blob-Content-Type": {"application/zip"}},
		section(`<?xml version="1.0" encoding="utf-8"?><BlockList><Latest>`+block+`</Latest></BlockList>`))
}

func writeZip(w io.Writer, files fs.FS, lead string) error {
	archive := zip.NewWriter(w)
	if err := addFile(archive, files, lead); err != nil {
		return err
	}
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == lead || !entry.Type().IsRegular() {
			return err
		}
		return addFile(archive, files, name)
	})
	return errors.Join(err, archive.Close())
}

func addFile(archive *zip.Writer, files fs.FS, name string) error {
	file, err := files.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Now()}
	header.SetMode(0o644)
	w, err := archive.CreateHeader(header)
	if err != nil {
		return err
	}
	_, err = io.Copy(w, file)
	return err
}
