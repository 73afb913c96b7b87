package scope

import (
	"fmt"
	"path"
	"strings"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/change"
	"github.com/diffledger/diffledger/gate/internal/git"
	"github.com/diffledger/diffledger/gate/internal/rule"
	"github.com/diffledger/diffledger/internal/text"
)

// Check holds every path of the change to the scope. maxFiles is the file
// budget, which in strict mode also bounds the scope.
func Check(c change.Change, s Scope, maxFiles int, undo Undo) rule.Result {
	var r rule.Result
	if s.Missing != "" {
		r.Findings = append(r.Findings, forMaintainer(rule.NoScope.Finding(rule.Hit{
			Content: s.Missing, Message: s.Missing,
			Fix: "stop and ask a maintainer, who " + s.Remedy,
		})))
	} else if cause := s.tooWide(maxFiles); cause != "" {
		r.Findings = append(r.Findings, forMaintainer(rule.ScopeTooWide.Finding(rule.Hit{
			Content: cause, Message: "in strict mode " + cause,
			Fix: "stop and ask a maintainer to split the task or shorten its list of paths.",
		})))
	}
	paths, outside := 0, 0
	for _, f := range c.Files {
		for _, p := range f.Paths() {
			paths++
			if _, refusal := s.Admit(p); refusal != "" {
				outside++
				r.Report(rule.PathOutsideAllowlist, hit(f, p, refusal,
					undo.words(f)+". If the task needs this file, stop and ask a maintainer."))
			}
		}
	}
	if r.Detail = fmt.Sprintf("%d of %s in scope", paths-outside, text.Count(paths, "path")); s.Missing != "" {
		r.Detail = "no scope"
	}
	return r
}

func forMaintainer(f rule.Finding) rule.Finding {
	f.Fixer = card.Maintainer
	return f
}

// tooWide says why the scope is too wide for strict mode, if it is.
func (s Scope) tooWide(maxFiles int) string {
	if !s.Strict {
		return ""
	}
	allow := s.Allow()
	for _, p := range allow {
		if !p.IsExact() {
			return fmt.Sprintf("the scope must be exact paths, and %s is a pattern", p)
		}
		if path.Dir(string(p)) != path.Dir(string(allow[0])) {
			return fmt.Sprintf("the scope must lie in one folder, and %s and %s do not", allow[0], p)
		}
	}
	if len(allow) > maxFiles {
		return fmt.Sprintf("the scope may list no more than the budget of %s, and it lists %d", text.Count(maxFiles, "file"), len(allow))
	}
	return ""
}

// CheckProtected finds what a maintainer must read although it is in scope.
func CheckProtected(c change.Change, s Scope, undo Undo, versions Versions) rule.Result {
	r := rule.Result{Detail: "no protected path, symlink or submodule"}
	for _, f := range c.Files {
		report := func(broken rule.Rule, p, message string) {
			r.Report(broken, hit(f, p, message, "ask a maintainer to review this change. If the task does not need it, "+undo.words(f)+"."))
			r.Detail = text.Count(len(r.Findings), "change") + " for a maintainer to read"
		}
		for _, p := range f.Paths() {
			if cause := s.Protected(p); cause != "" {
				report(rule.ProtectedPath, p, cause+": "+versions.describe(f, p))
			}
		}
		if kind := special(f); kind != "" {
			report(rule.SpecialFile, f.Path, fmt.Sprintf("this %s is %s, and can point at content that no check has seen", kind, f.Status))
		}
	}
	return r
}

func special(f change.File) string {
	mode := f.NewMode
	if mode == 0 && f.Status != card.Deleted {
		mode = f.OldMode // a saved diff gives an unchanged mode once
	}
	switch mode & 0o170000 {
	case git.Symlink:
		return "symlink"
	case git.Submodule:
		return "submodule"
	default:
		return ""
	}
}

func hit(f change.File, p, message, fix string) rule.Hit {
	h := rule.Hit{Path: p, Message: message, Fix: fix}
	if p == f.Path {
		h.Line = f.Line
	}
	h.Content = strings.Join([]string{string(f.Status), f.OldPath, f.Path, f.Digest}, "\x00")
	if f.OldMode != 0 && f.NewMode != 0 && f.OldMode != f.NewMode {
		h.Content += fmt.Sprintf("\x00%o", f.NewMode)
	}
	return h
}
