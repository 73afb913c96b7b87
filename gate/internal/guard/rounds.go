package guard

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/git"
	"github.com/diffledger/diffledger/internal/text"
)

// Rounds remembers a conversation: where it began, what it was told, and how
// often it was sent back. Hosts reset their own count at every tool call.
type Rounds struct {
	GitDir, Conversation string
	// Limit is zero where the policy sets none.
	Limit int
}

const (
	defaultRounds = 2
	// keepRounds is how long a round is remembered.
	keepRounds = 30 * 24 * time.Hour
)

func (r Rounds) limit() int { return cmp.Or(r.Limit, defaultRounds) }

// take uses up a round and returns its number.
func (r Rounds) take() (int, error) {
	prune(r.dir())
	err := os.ErrExist
	for round := 1; round <= r.limit() && errors.Is(err, os.ErrExist); round++ {
		if err = r.mark(strconv.Itoa(round)); err == nil {
			return round, nil
		}
	}
	if errors.Is(err, os.ErrExist) {
		return 0, fmt.Errorf("it has had its %s (max-rounds)", text.Count(r.limit(), "round"))
	}
	return 0, fmt.Errorf("its rounds cannot be counted: %w", err)
}

// firstMention is true once for a finding. One that the agent leaves after
// that is meant, and must not use up the rounds.
func (r Rounds) firstMention(f card.Finding) bool { return r.mark(f.ID) == nil }

func (r Rounds) dir() string { return filepath.Join(r.GitDir, "diffledger-rounds") }

func (r Rounds) file(what string) string {
	return filepath.Join(r.dir(), fmt.Sprintf("%.16x-%s", sha256.Sum256([]byte(r.Conversation)), what))
}

const beginning = "start"

// Begin records the commit that the conversation starts from, unless it has begun before.
func (r Rounds) Begin(commit git.OID) {
	if prune(r.dir()); r.mark(beginning) == nil {
		_ = os.WriteFile(r.file(beginning), []byte(commit), 0o644) // With no record, the branch's tip is used.
	}
}

// Began returns what Begin recorded, if anything.
func (r Rounds) Began() string {
	commit, _ := os.ReadFile(r.file(beginning))
	return string(commit)
}

// mark makes an empty file, which only one of two hooks that run at once can do.
func (r Rounds) mark(what string) error {
	if err := os.MkdirAll(r.dir(), 0o755); err != nil {
		return err
	}
	file, err := os.OpenFile(r.file(what), os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o644)
	if err != nil {
		return err
	}
	return file.Close()
}

func prune(dir string) {
	entries, _ := os.ReadDir(dir) // What cannot be pruned does no harm.
	for _, e := range entries {
		if info, err := e.Info(); err == nil && time.Since(info.ModTime()) > keepRounds {
			_ = os.Remove(filepath.Join(dir, e.Name()))
		}
	}
}
