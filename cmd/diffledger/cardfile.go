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

// clear removes both cards, unless one of the names belongs to something else.
func (f cardFile) clear(inputs []string) error {
	if f == "" {
		return nil
	}
	var errs []error
	for _, name := range []string{string(f), f.failName()} {
		if info, err := os.Lstat(name); err == nil {
			errs = append(errs, removeCard(name, info, inputs))
		}
	}
	return errors.Join(errs...)
}

func removeCard(name string, info os.FileInfo, inputs []string) error {
	if !info.Mode().IsRegular() {
		return fmt.Errorf("--out: %s is not an ordinary file", name)
	}
	for _, input := range inputs {
		if other, err := os.Stat(input); err == nil && os.SameFile(info, other) {
			return fmt.Errorf("--out would replace %s, which this run reads", name)
		}
	}
	return os.Remove(name)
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
	if err := json.NewDecoder(io.LimitReader(text.NewReader(file), maxCardSize)).Decode(&c); err != nil {
		return c, fmt.Errorf("%s is not a card: %w", name, err)
	}
	return c, nil
}
