// Package composer reads Composer's manifests and lock files.
package composer

import (
	"cmp"
	"path"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/document"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/dependency"
)

var ecosystem = &dependency.Ecosystem{
	Fold: strings.ToLower, Owner: dependency.FirstPart("/"),
	Public: []string{"packagist.org", "repo.packagist.org"}, Downloads: []string{"api.github.com", "github.com", "codeload.github.com"},
}

// Formats returns the readers.
func Formats() []facts.DependencyFormat {
	return []facts.DependencyFormat{
		{Ecosystem: ecosystem, Files: "composer.json", Scripted: ".php .sh", Read: facts.DocumentReader(document.JSON, readManifest)},
		{Ecosystem: ecosystem, Files: "composer.lock", IsLock: true, Read: facts.DocumentReader(document.JSON, readLock)},
	}
}

const installEvents facts.Words = `pre-install-cmd post-install-cmd pre-update-cmd post-update-cmd pre-autoload-dump post-autoload-dump
	post-root-package-install post-create-project-cmd pre-operations-exec pre-package-install post-package-install pre-package-update
	post-package-update pre-file-download post-file-download pre-command-run pre-pool-create`

func readManifest(_ *facts.File, root *document.Node, out *dependency.File) error {
	if name := root.Get("name").Text(); name != "" {
		out.Packages = []string{name}
	}
	out.Computed = root.Get("extra", "merge-plugin") != nil
	for _, section := range []string{"require", "require-dev"} {
		for _, n := range root.Get(section).All() {
			if strings.Contains(n.Key, "/") { // the rest is the platform
				out.Requirements = append(out.Requirements, dependency.Requirement{Name: n.Key, Version: n.Value, Line: n.Line, Dev: section == "require-dev"})
			}
		}
	}
	for _, repository := range root.Get("repositories").All() {
		for _, address := range repository.Find("url") {
			kind := dependency.FromGit
			switch repository.Get("type").Text() {
			case "composer":
				kind = dependency.FromRegistry
			case "package":
				kind = dependency.FromURL
			}
			out.Registries = append(out.Registries, dependency.Registry{Origin: dependency.Located(kind, address.Value), Line: address.Line})
		}
	}
	for _, event := range root.Get("scripts").All() {
		for _, command := range event.Scalars() {
			if installEvents.Has(event.Key) {
				runs := dependency.FilesRun(command.Value, "php", "@php")
				out.Scripts = append(out.Scripts, dependency.Script{Name: event.Key, Command: command.Value, Line: command.Line, Runs: runs})
			}
		}
	}
	return nil
}

// readLock reads the format that Composer 1 and 2 share. A package is an archive of a commit, so the commit serves as its hash.
func readLock(_ *facts.File, root *document.Node, out *dependency.File) error {
	out.Format, out.Graph, out.FixedNeeds = "composer", dependency.Unrooted, true
	for _, section := range []string{"packages", "packages-dev"} {
		for _, n := range root.Get(section).All() {
			out.Entries = append(out.Entries, entry(n))
		}
	}
	return nil
}

func entry(n *document.Node) dependency.Entry {
	name, archive, source := n.Get("name"), n.Get("dist"), n.Get("source")
	e := dependency.Entry{Name: name.Text(), Version: n.Get("version").Text(), Line: cmp.Or(name, n).Line, Keys: []string{strings.ToLower(name.Text())}}
	for _, d := range n.Get("require").All() {
		e.Needs = append(e.Needs, dependency.Need{Name: d.Key, Key: strings.ToLower(d.Key)})
	}
	address, clone := archive.Get("url").Text(), source.Get("url").Text()
	if e.Origin = dependency.Located(dependency.FromRegistry, cmp.Or(address, clone)); e.Origin.Kind == dependency.FromPath {
		return e
	}
	for _, other := range append(archive.Get("mirrors").Find("url"), source.Find("url")...) {
		e.Downloads = append(e.Downloads, other.Value)
	}
	e.Repository = cmp.Or(dependency.Repository(address), dependency.Repository(clone))
	if cloned := dependency.Repository(clone); cloned != "" && cloned != e.Repository {
		e.Serves = dependency.Release{Name: e.Repository}
	}
	commit := cmp.Or(archive.Get("reference").Text(), source.Get("reference").Text())
	if strings.HasPrefix(e.Version, "dev-") || strings.HasSuffix(e.Version, "-dev") { // a branch moves
		e.Version += " " + commit
	}
	for _, hash := range []dependency.Hash{
		{File: "archive", Algorithm: "commit", Digest: commit}, {File: "address", Algorithm: "commit", Digest: revisionIn(address)},
		{File: "source", Algorithm: "commit", Digest: source.Get("reference").Text()}, {File: "content", Algorithm: "sha1", Digest: archive.Get("shasum").Text()},
	} {
		if hash.Digest != "" || hash.File == "content" && archive != nil {
			e.Hashes = append(e.Hashes, hash)
		}
	}
	return e
}

// revisionIn returns what an archive's address asks a forge for, which may be the commit of any fork.
func revisionIn(address string) string {
	if dependency.Repository(address) == "" && !strings.Contains(address, "/zipball/") {
		return ""
	}
	file := path.Base(dependency.Path(address))
	if _, commit, found := strings.Cut(address, "?sha="); found && strings.HasPrefix(file, "archive.") { // GitLab
		return commit
	}
	return strings.TrimSuffix(strings.TrimSuffix(file, ".zip"), ".tar.gz")
}
