package action

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strconv"
	"strings"

	"github.com/diffledger/diffledger/cmd/diffledger/internal/artifact"
	"github.com/diffledger/diffledger/gate"
	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/internal/text"
)

// maxScopeInput is above what Linux lets one environment variable hold.
const maxScopeInput = 1 << 20

const commandRerun = "rerun"

// inputs are the step's `with` values, as action.yml describes them.
type inputs struct {
	command             card.Command
	scope               gate.Scope
	policy              gate.File
	reportOnly, comment bool
	token, reviewKey    string
	upload              bool
	artifactName        string
	retentionDays       int
	// rerun marks the command that judges nothing, and workflow is the file whose run it repeats.
	rerun    bool
	workflow string
}

// readInputs reports every bad input at once, and gives each its default, so
// that the error can still be stored and shown.
func readInputs(get func(name string) string) (inputs, error) {
	r := inputReader{get: get}
	in := inputs{
		command: r.command("command"),
		scope: gate.Scope{
			Patterns: r.lines("scope"), Allow: r.file("allow"),
			MaxFiles: r.count("max-files"), MaxLines: r.count("max-lines"),
			Editable: true,
		},
		policy:        r.file("policy"),
		reportOnly:    r.flag("report-only", false),
		comment:       r.flag("comment", false),
		token:         get("token"),
		reviewKey:     get("review-api-key"),
		upload:        r.flag("upload", true),
		retentionDays: r.count("retention-days"),
		rerun:         strings.EqualFold(get("command"), commandRerun),
		workflow:      get("workflow"),
	}
	if get("strict") != "" {
		in.scope.Strict = new(r.flag("strict", false))
	}
	in.artifactName = cmp.Or(r.artifactName("artifact-name"), evidenceNames[in.command].artifact)
	if len(r.problems) > 0 {
		return in, errors.New(strings.Join(r.problems, "; ") + "; a maintainer must correct the workflow")
	}
	return in, nil
}

// inputReader parses inputs and collects what is wrong with them.
type inputReader struct {
	get      func(name string) string
	problems []string
}

func (r *inputReader) refuse(name, why string) {
	r.problems = append(r.problems, fmt.Sprintf("the input `%s` is %q, but %s", name, text.Clip(r.get(name), 100), why))
}

func (r *inputReader) command(name string) card.Command {
	switch command := card.Command(strings.ToLower(r.get(name))); command {
	case card.CommandEvaluate:
		return command
	case card.CommandCheck, commandRerun, "":
	default:
		r.refuse(name, "must be `check`, `evaluate` or `rerun`")
	}
	return card.CommandCheck
}

func (r *inputReader) flag(name string, byDefault bool) bool {
	switch strings.ToLower(r.get(name)) {
	case "true":
		return true
	case "false":
		return false
	case "":
	default:
		r.refuse(name, "must be `true` or `false`")
	}
	return byDefault
}

func (r *inputReader) count(name string) int {
	if r.get(name) == "" {
		return 0
	}
	n, err := strconv.ParseInt(r.get(name), 10, 32)
	if err != nil || n < 1 {
		r.refuse(name, "must be a whole number, 1 or more")
		return 0
	}
	return int(n)
}

// lines leaves out blank lines, and comments, which YAML keeps inside a block of text.
func (r *inputReader) lines(name string) []string {
	value, err := text.Read(strings.NewReader(r.get(name)), maxScopeInput)
	if err != nil {
		r.refuse(name, err.Error())
	}
	var lines []string
	for line := range strings.Lines(value) {
		switch line = strings.TrimSpace(line); {
		case strings.HasPrefix(line, "- "):
			r.refuse(name, "takes one pattern a line, with no dash before it")
			return nil
		case line != "" && !strings.HasPrefix(line, "#"):
			lines = append(lines, line)
		}
	}
	return lines
}

func (r *inputReader) file(name string) gate.File {
	if r.get(name) == "" {
		return gate.File{}
	}
	file := path.Clean(r.get(name))
	if !fs.ValidPath(file) {
		r.refuse(name, "must be a path from the repository's root: the file is read from the base branch")
		return gate.File{}
	}
	return gate.File{Path: file, AtBase: true}
}

func (r *inputReader) artifactName(name string) string {
	if err := artifact.CheckName(r.get(name)); err != nil {
		r.refuse(name, err.Error())
		return ""
	}
	return r.get(name)
}
