package privileges

import (
	"maps"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/document"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/checks"
	"github.com/diffledger/diffledger/internal/lazy"
)

// handed is what a step or a job leaves for later ones, under names such as "env.title" and "outputs.title".
// It holds only the origins that are a stranger's.
type handed map[string][]origin

func (h handed) add(name string, origins []origin) {
	name = strings.ToLower(name)
	for _, o := range origins {
		if (strangersText.MatchString(o.name) || isForkRevision(o)) && len(h[name]) < maxOrigins && !slices.Contains(h[name], o) {
			h[name] = append(h[name], o)
		}
	}
}

// receiving returns a scope that has what was handed on, with the outputs under a prefix such as "steps.meta.".
func (s *Survey) receiving(sc scope, prefix string, h handed) scope {
	if len(h) == 0 || !s.spend(len(h)+len(sc.values)/10) {
		return sc
	}
	values := make(map[string]value, len(sc.values)+len(h))
	maps.Copy(values, sc.values)
	for name, origins := range h {
		if strings.HasPrefix(name, "outputs.") {
			name = strings.ToLower(prefix) + name
		}
		values[name] = value{origins: origins}
	}
	sc.values = values
	return sc
}

// outputs returns what the `outputs` of a job, an action or a called workflow hand on.
func (s *Survey) outputs(table *document.Node, sc scope) handed {
	h := handed{}
	for _, n := range table.All() {
		if declared := n.Get("value"); declared != nil {
			h.add("outputs."+n.Key, s.valueOf(declared, sc).origins)
		} else {
			h.add("outputs."+n.Key, s.valueOf(n, sc).origins)
		}
	}
	return h
}

var (
	// runnerFile matches a write to the file of outputs or of variables.
	runnerFile = lazy.Compile(`(?i)GITHUB_(OUTPUT|ENV)\b`)
	// entry matches the name of what is written there, and the word that ends a value of several lines.
	entry = lazy.Compile(`(?:^|["' ])([A-Za-z_][\w-]*)(?:=|<<([^\s"']+))`)
	// toolkitCall matches the same by a workflow command or by GitHub's toolkit.
	toolkitCall = lazy.Compile(`(?:::set-(output) name=|\bset(Output)\(\s*["'\x60]|\bexportVariable\(\s*["'\x60])([\w-]+)`)
	assignment  = lazy.Compile(`^(?:export |local |const |let |var |\$)?(\w+) ?=`)
	payload     = lazy.Compile(`\bcontext\.payload((?:\??\.\w+)+)|\bprocess\.env\.(\w+)`)
	scriptWord  = lazy.Compile(`[A-Za-z_]\w*`)
	// copies matches the start of a command that prints the text that it is given.
	copies = lazy.Compile(`\$\(\s*(?:echo|printf)\b|<<<`)
	// reduces matches what keeps only a count, a digest, or some safe characters of a text.
	reduces = lazy.Compile(`\|\s*(?:wc|md5|sha\d|base64|cksum)|\bgrep +(?:-\w+ +)*-\w*[coq]|\btr +-\w*c|\[\^|\[!|\$\{#|\.(?:length|includes|startsWith|test|match)\b|\b(?:parseInt|Number)\(`)
)

// handedBy returns what a script writes to its outputs and to the variables of later steps.
func (s *Survey) handedBy(n *document.Node, sc scope) handed {
	if !runnerFile.MatchString(n.Text()) && !toolkitCall.MatchString(n.Text()) {
		return nil
	}
	h, pending, locals := handed{}, handed{}, map[string][]origin{}
	var open, delimiter string
	inGroup := false
	first := lineAt(n, 0)
	for i, line := range strings.Split(n.Value, "\n") {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "#") || !s.spend(1+len(line)/100) {
			continue
		}
		origins := s.copiedBy(line, first+i, locals, sc)
		if m := toolkitCall.FindStringSubmatch(line); m != nil {
			h.add(contextOf(m[1]+m[2])+m[3], origins)
			continue
		}
		file := runnerFile.FindStringSubmatch(line)
		if m := assignment.FindStringSubmatch(line); m != nil && file == nil {
			locals[m[1]] = origins[:min(len(origins), maxOrigins)]
			continue
		}
		if m := entry.FindStringSubmatch(line); open == "" && m != nil {
			if pending.add(m[1], origins); m[2] != "" {
				open, delimiter = m[1], m[2]
			}
		} else if open != "" && strings.Contains(line, delimiter) {
			open = ""
		} else if open != "" {
			pending.add(open, origins)
		}
		if file != nil {
			for name, written := range pending {
				h.add(contextOf(file[1])+name, written)
			}
		}
		if inGroup = line == "{" || inGroup && !strings.HasPrefix(line, "}"); !inGroup {
			clear(pending)
		}
	}
	return h
}

func contextOf(file string) string {
	if strings.EqualFold(file, "output") {
		return "outputs."
	}
	return "env."
}

// copiedBy returns the origins of the text that a line of a script passes on as it is.
func (s *Survey) copiedBy(line string, number int, locals map[string][]origin, sc scope) (origins []origin) {
	if reduces.MatchString(line) || strings.Contains(line, "$(") && !copies.MatchString(line) {
		return nil
	}
	for _, splice := range checks.Splices(line) {
		origins = append(origins, s.originsOf(splice, number, sc)...)
	}
	for _, m := range payload.FindAllStringSubmatch(line, maxOrigins) {
		if origins = append(origins, sc.values["env."+strings.ToLower(m[2])].origins...); strings.Count(m[1], ".") > 1 {
			origins = append(origins, origin{sc.place(number), "github.event" + strings.ToLower(strings.ReplaceAll(m[1], "?", ""))})
		}
	}
	for _, m := range variable.FindAllStringSubmatch(line, maxOrigins) {
		switch local, isLocal := locals[m[1]]; {
		case isLocal:
			origins = append(origins, local...)
		case m[1] == "GITHUB_HEAD_REF":
			origins = append(origins, origin{sc.place(number), "github.head_ref"})
		default:
			origins = append(origins, sc.values["env."+strings.ToLower(m[1])].origins...)
		}
	}
	// A call of the toolkit takes a variable by its bare name.
	if _, argument, found := strings.Cut(line, ","); found && toolkitCall.MatchString(line) {
		origins = append(origins, locals[scriptWord.FindString(argument)]...)
	}
	s.spend(len(origins))
	return origins
}
