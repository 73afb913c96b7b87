package backtest

import (
	"context"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/cmd/diffledger/internal/checkout"
	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/internal/lazy"
)

// Author is who wrote a change, as far as its commits say.
type Author string

// The kinds of author. An agent that leaves no trace counts as a person.
const (
	Agent  Author = "agent"
	Bot    Author = "bot"
	Person Author = "person"
)

// Group is the figures of one kind of author.
type Group struct {
	Author   Author               `json:"author"`
	Replayed int                  `json:"replayed"`
	Blocked  int                  `json:"blocked"`
	Verdicts map[card.Verdict]int `json:"verdicts"`
}

var (
	// People are called Claude, Jules and Devin too, so an agent is known by its address or its app.
	agentIdentity = lazy.Compile(`(?i)noreply@anthropic\.com|cursoragent@|\+copilot@users\.|copilot@github\.com|(codex|noreply)@openai\.com|` +
		`@all-hands\.dev|@aider\.chat|roomote@|amp@ampcode\.com|noreply@opencode\.ai|` +
		`(claude|copilot-swe-agent|devin-ai-integration|google-labs-jules|chatgpt-codex-connector|cursor|roomote|openhands[\w-]*|opencode-agent)\[bot\]`)
	agentBranch = lazy.Compile(`^Merge pull request #\d+ from [^/]+/(copilot|codex|claude|cursor|devin|jules|openhands)/`)
	appAuthor   = lazy.Compile(`^([\w-]+\[bot\]) <`)
	botAuthor   = lazy.Compile(`(?i)^[^<]*(\bbot\b|(?-i:[a-z]Bot\b)|renovate|github.actions)[^<]*<`)
)

// attribute sets each change's author from its last commit or, for a merge, from the last that it brought.
func attribute(ctx context.Context, dir string, changes []Change) error {
	const format = "--format=%H%x00%an <%ae>%x00%(trailers:key=Co-authored-by,valueonly,unfold,separator=%x20)"
	for some := range slices.Chunk(changes, 500) {
		args := []string{"rev-list", "--no-walk", "--ignore-missing", format}
		for _, c := range some {
			args = append(args, c.written)
		}
		out, err := checkout.Git(ctx, dir, append(args, "--")...)
		if err != nil {
			return err
		}
		signed := map[string]string{}
		for line := range strings.Lines(out) {
			if id, names, ok := strings.Cut(line, "\x00"); ok {
				signed[id] = names
			}
		}
		for i := range some {
			some[i].sign(signed[some[i].written])
		}
	}
	return nil
}

// sign takes a commit's author, followed by its co-authors.
func (c *Change) sign(names string) {
	switch app := appAuthor.FindStringSubmatch(names); {
	case c.Author == Agent, agentIdentity.MatchString(names):
		c.Author = Agent
	case app != nil:
		c.Author, c.app = Bot, app[1]
	case botAuthor.MatchString(names):
		c.Author = Bot
	default:
		c.Author = Person
	}
}

func byAuthor(changes []Change) []Group {
	var groups []Group
	for _, author := range []Author{Agent, Bot, Person} {
		g := Group{Author: author, Verdicts: map[card.Verdict]int{}}
		for _, v := range verdicts {
			g.Verdicts[v] = 0
		}
		for _, c := range changes {
			if c.Author == author {
				g.Replayed++
				g.Verdicts[c.Verdict]++
			}
		}
		g.Blocked = g.Replayed - g.Verdicts[card.Pass]
		groups = append(groups, g)
	}
	return groups
}
