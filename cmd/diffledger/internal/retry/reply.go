package retry

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"time"
)

// Limits bound one attempt at a request.
type Limits struct {
	// Size is the most bytes that a reply may have.
	Size int64
	// Silence is how long a reply may pause once it has begun, and Time how
	// long the whole attempt may take.
	Silence, Time time.Duration
}

// ForJSON returns the limits for an API's replies. A page of a hundred comments
// of the greatest length is 26 MB.
func ForJSON() Limits {
	return Limits{Size: 32 << 20, Silence: 20 * time.Second, Time: 90 * time.Second}
}

// ForFiles returns the limits for a transfer of at most size bytes.
func ForFiles(size int64) Limits {
	return Limits{Size: size, Silence: 30 * time.Second, Time: 10 * time.Minute}
}

var (
	// ErrBrokeOff marks a reply that was cut short, stalled or took too long.
	ErrBrokeOff = errors.New("the reply broke off")
	// ErrTooLarge marks a reply past its limit, which is not asked for again.
	ErrTooLarge = errors.New("the reply is larger than the limit")
)

// limited is a transport that holds each attempt to its limits.
type limited struct {
	next   http.RoundTripper
	limits Limits
	// receive, if set, takes in a whole reply, so that one which breaks off
	// fails the attempt and not its reader.
	receive func(*http.Response) (io.ReadCloser, error)
}

func (l limited) RoundTrip(req *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithTimeout(req.Context(), l.limits.Time)
	resp, err := l.next.RoundTrip(req.WithContext(ctx))
	if err != nil {
		cancel()
		return nil, err
	}
	body := &limitedBody{ctx: ctx, cancel: cancel, limits: l.limits, body: http.MaxBytesReader(nil, resp.Body, l.limits.Size)}
	if resp.Body = body; l.receive == nil {
		return resp, nil
	}
	defer body.Close()
	resp.Body, err = l.receive(resp)
	// Something was created, and to ask again would make a second.
	if err != nil && resp.StatusCode == http.StatusCreated {
		resp.Body, err = http.NoBody, nil
	}
	if err != nil {
		return nil, err
	}
	return resp, nil
}

type limitedBody struct {
	ctx    context.Context
	cancel context.CancelFunc
	limits Limits
	body   io.ReadCloser
}

func (b *limitedBody) Read(p []byte) (int, error) {
	silence := time.AfterFunc(b.limits.Silence, b.cancel)
	defer silence.Stop()
	n, err := b.body.Read(p)
	switch _, tooLarge := errors.AsType[*http.MaxBytesError](err); {
	case err == nil, errors.Is(err, io.EOF):
		return n, err
	case tooLarge:
		return n, fmt.Errorf("%w of %d bytes", ErrTooLarge, b.limits.Size)
	case b.ctx.Err() != nil:
		return n, fmt.Errorf("%w: it did not end in time", ErrBrokeOff)
	default:
		return n, fmt.Errorf("%w: %w", ErrBrokeOff, err)
	}
}

func (b *limitedBody) Close() error {
	defer b.cancel()
	return b.body.Close()
}

// receiveJSON also notices a document that ends early inside a reply which, as
// HTTP, is whole: a proxy on the way can do that.
func receiveJSON(resp *http.Response) (io.ReadCloser, error) {
	data, err := io.ReadAll(resp.Body)
	if err == nil && resp.StatusCode == http.StatusOK && !json.Valid(data) {
		cause := json.NewDecoder(bytes.NewReader(data)).Decode(new(json.RawMessage))
		if errors.Is(cause, io.ErrUnexpectedEOF) || errors.Is(cause, io.EOF) {
			err = fmt.Errorf("%w: its JSON is incomplete", ErrBrokeOff)
		}
	}
	return io.NopCloser(bytes.NewReader(data)), err
}

func receiveFile(resp *http.Response) (io.ReadCloser, error) {
	file, err := os.CreateTemp("", "diffledger-reply-")
	if err != nil {
		return nil, err
	}
	if _, err = io.Copy(file, resp.Body); err == nil {
		_, err = file.Seek(0, io.SeekStart)
	}
	if err != nil {
		return nil, errors.Join(err, tempFile{file}.Close())
	}
	return tempFile{file}, nil
}

// tempFile is a file that closing removes.
type tempFile struct{ *os.File }

func (f tempFile) Close() error { return errors.Join(f.File.Close(), os.Remove(f.Name())) }
