package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/diffledger/diffledger/cmd/diffledger/internal/report"
	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/internal/text"
)

// cardFile is the value of --out: the name of the pass card. An empty one stores nothing.
type cardFile string

// failName is where any other card goes.
func (f cardFile) failName() string {
	extension := filepath.Ext(string(f))
	return strings.TrimSuffix(string(f), extension) + ".fail" + extension
}

func (f cardFile) names() []string {
	if f == "" {
		return nil
	}
	return []string{string(f), f.failName()}
}

// clear removes both cards, unless one of the names belongs to something else.
func (f cardFile) clear(inputs []string) error {
	var errs []error
	for _, name := range f.names() {
		errs = append(errs, removeCard(name, inputs))
	}
	return errors.Join(errs...)
}

// removeCard frees a name that holds a card. It takes an empty file too, since
// that is what mktemp hands a script.
func removeCard(name string, inputs []string) error {
	info, err := os.Lstat(name)
	if err != nil {
		return nil //nolint:nilerr // nothing is there, or the write will say what is wrong
	}
	if !info.Mode().IsRegular() {
		return fmt.Errorf("--out: %s is not an ordinary file", name)
	}
	for _, input := range inputs {
		if other, err := os.Stat(input); err == nil && os.SameFile(info, other) {
			return fmt.Errorf("--out would replace %s, which this run reads", name)
		}
	}
	if info.Size() > 0 && !isCard(name) {
		return fmt.Errorf("--out would replace %s, which is not a card; give another name, or remove that file", name)
	}
	return os.Remove(name)
}

// isCard reports whether a file holds a card of any release, and nothing else.
func isCard(name string) bool {
	if info, err := os.Lstat(name); err != nil || !info.Mode().IsRegular() {
		return false
	}
	c, err := readCard(name)
	return err == nil && strings.HasPrefix(c.Tool, "diffledger ") && c.Version > 0 && c.Verdict != "" && c.Checks != nil
}

// write stores the card whole or not at all.
func (f cardFile) write(c card.Card) error {
	if f == "" {
		return nil
	}
	name := f.failName()
	if c.Pass {
		name = string(f)
	}
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(name), ".card-")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	if err := errors.Join(report.JSON(draft, c), draft.Chmod(0o644), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	// The name may have been taken during the run, even by the diff that was applied.
	if err := removeCard(name, nil); err != nil {
		return err
	}
	return os.Rename(draft.Name(), name)
}

// maxCardSize is more than the card of the largest change takes.
const maxCardSize = 256 << 20

func readCard(name string) (c card.Card, err error) {
	file, err := os.Open(name)
	if err != nil {
		return c, err
	}
	defer file.Close()
	if c, err = decodeCard(file); err != nil {
		return c, fmt.Errorf("%s is not a card: %w", name, err)
	}
	return c, nil
}

func decodeCard(saved io.Reader) (c card.Card, err error) {
	limited := &io.LimitedReader{R: text.NewReader(saved), N: maxCardSize + 1}
	decoder := json.NewDecoder(limited)
	if err = decoder.Decode(&c); err == nil {
		if _, rest := decoder.Token(); !errors.Is(rest, io.EOF) {
			err = errors.New("more text follows its JSON")
		}
	}
	if limited.N == 0 {
		err = fmt.Errorf("it is larger than the limit of %d MiB", maxCardSize>>20)
	}
	return c, err
}
