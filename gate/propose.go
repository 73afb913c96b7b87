package gate

import (
	"cmp"
	"path"
	"slices"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/lang"
)

// WorkTree is a repository's files as Propose reads them.
type WorkTree struct {
	// Files is the paths of the project's own files, the shallowest first.
	Files []string
	// Exists and Read take a path from the root. Read returns "" for what cannot be read.
	Exists func(path string) bool
	Read   func(path string) string
}

// Proposal is what the languages suggest for a repository's first policy.
type Proposal struct {
	// Languages is those that matter in the repository, the most used first.
	Languages []LanguageProposal
	// LockFiles are the names of the lock files of every language that has a proposal, used here or not.
	LockFiles []string
}

// LanguageProposal is one language's part of a Proposal.
type LanguageProposal struct {
	Name string
	// Companions are globs of its tests. The first suits any project, and the others one that has such files.
	Companions []string
	// Folder is where its tests are run from: "." for the root.
	Folder string
	// Image, Setup, Run and Format are a policy's `tests`, with a shell command in each item.
	Image      string
	Setup, Run []string
	Format     string
}

// Propose returns what suits a work tree's languages. It runs nothing.
func Propose(w WorkTree) Proposal {
	languages := lang.All()
	sources, total := map[*facts.Language]int{}, 0
	for _, file := range w.Files {
		if l := languages.Of(file); l != nil && l.Proposal.Recipe != nil {
			sources[l]++
			total++
		}
	}
	var p Proposal
	var used []*facts.Language
	for _, l := range languages.All {
		p.LockFiles = append(p.LockFiles, l.Proposal.LockFiles...)
		if l.Proposal.Recipe == nil {
			continue
		}
		// A few scripts in another language do not make it the project's.
		n, manifest := sources[l], w.manifest(l)
		if n > 0 && n*10 >= total || manifest == path.Base(manifest) && n*50 >= total {
			used = append(used, l)
		}
	}
	slices.SortStableFunc(used, func(a, b *facts.Language) int { return sources[b] - sources[a] })
	for _, l := range used {
		folder := path.Dir(w.manifest(l))
		recipe := l.Proposal.Recipe(facts.Project{Folder: folder, Files: w.Files, Exists: w.Exists, Read: w.Read})
		p.Languages = append(p.Languages, LanguageProposal{
			Name: cmp.Or(l.Proposal.Name, l.Name), Companions: slices.Clone(l.Proposal.Companions), Folder: folder,
			Image: recipe.Image, Setup: recipe.Setup, Run: recipe.Run, Format: recipe.Format,
		})
	}
	return p
}

// manifest returns the shallowest of a language's manifests, or "".
func (w WorkTree) manifest(l *facts.Language) string {
	for _, file := range w.Files {
		for _, pattern := range l.Proposal.Manifests {
			if matched, _ := path.Match(pattern, path.Base(file)); matched { // the patterns are ours, and well formed
				return file
			}
		}
	}
	return ""
}
