package artifact

import (
	"archive/zip"
	"bufio"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"time"
)

const (
	// maxZip and maxLead bound what is read of an artifact, which any job of the run can write.
	maxZip          = 1 << 30
	maxLead         = 256 << 20
	downloadTimeout = 10 * time.Minute
)

// ErrOtherLead says that an artifact does not begin with the file asked for.
var ErrOtherLead = errors.New("the artifact begins with another file")

// Artifact is one of the run's artifacts.
type Artifact struct {
	Name   string
	owner  jobID
	digest string
}

// List returns the artifacts of the run. After a partial re-run, those of
// earlier attempts are among them.
func (c *Client) List(ctx context.Context) ([]Artifact, error) {
	out, err := c.call(ctx, "ListArtifacts", request{jobID: c.job})
	if err != nil {
		return nil, err
	}
	all := make([]Artifact, len(out.Artifacts))
	for i, a := range out.Artifacts {
		all[i] = Artifact{Name: a.Name, digest: a.Digest, owner: jobID{Run: cmp.Or(a.Run, a.RunCamel), Job: cmp.Or(a.Job, a.JobCamel)}}
	}
	return all, nil
}

// ReadLead returns the artifact's first file, which must be called lead. Of
// any other artifact, however large, it reads just the start.
func (c *Client) ReadLead(ctx context.Context, a Artifact, lead string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, downloadTimeout)
	defer cancel()
	out, err := c.call(ctx, "GetSignedArtifactURL", request{jobID: a.owner, Name: a.Name})
	if err != nil {
		return nil, err
	}
	file, err := os.CreateTemp("", "diffledger-*.zip")
	if err != nil {
		return nil, err
	}
	defer os.Remove(file.Name())
	defer file.Close()
	var size int64
	err = exchange{method: http.MethodGet, url: cmp.Or(out.URL, out.URLCamel), read: func(body io.Reader) (err error) {
		content, hash := bufio.NewReader(body), sha256.New()
		if err := beginsWith(content, lead); err != nil {
			return err
		}
		size, err = io.Copy(io.MultiWriter(io.NewOffsetWriter(file, 0), hash), content)
		if err == nil && a.digest != "" && a.digest != fmt.Sprintf("sha256:%x", hash.Sum(nil)) {
			return errors.New("its content does not match its digest")
		}
		return err
	}}.do(ctx, c.blobs)
	if err != nil {
		return nil, err
	}
	return unzip(file, size, lead)
}

// beginsWith looks at the local header of a zip's first file.
func beginsWith(content *bufio.Reader, name string) error {
	const nameLengthAt, nameAt = 26, 30
	switch header, err := content.Peek(nameAt + len(name)); {
	case err != nil && !errors.Is(err, io.EOF):
		return err
	case err != nil, int(binary.LittleEndian.Uint16(header[nameLengthAt:])) != len(name), string(header[nameAt:]) != name:
		return ErrOtherLead
	default:
		return nil
	}
}

func unzip(r io.ReaderAt, size int64, name string) ([]byte, error) {
	archive, err := zip.NewReader(r, size)
	if err != nil {
		return nil, err
	}
	file, err := archive.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || uint64(info.Size()) > maxLead {
		return nil, cmp.Or(err, fmt.Errorf("%s is larger than the limit of %d bytes", name, maxLead))
	}
	return io.ReadAll(file)
}
