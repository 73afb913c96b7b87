// Package npm reads the manifests, lock files and settings of npm, pnpm, Yarn and Bun.
package npm

import (
	"github.com/diffledger/diffledger/gate/internal/evaluator/document"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/dependency"
)

var ecosystem = &dependency.Ecosystem{Owner: dependency.FirstPart("/"), Public: []string{"registry.npmjs.org", "registry.yarnpkg.com", "registry.npmjs.com"}}

// Formats returns the readers.
func Formats() []facts.DependencyFormat {
	return []facts.DependencyFormat{
		{Ecosystem: ecosystem, Files: "package.json", Scripted: scriptEndings, Read: facts.DocumentReader(document.JSON, readManifest)},
		{Ecosystem: ecosystem, Files: "pnpm-workspace.yaml .yarnrc.yml", Read: facts.DocumentReader(document.YAML, readWorkspace)},
		{Ecosystem: ecosystem, Files: "bunfig.toml", Read: facts.DocumentReader(document.TOML, readBunSettings)},
		{Ecosystem: ecosystem, Files: ".npmrc .yarnrc", Read: readSettings},
		{Ecosystem: ecosystem, Files: ".pnpmfile.cjs .pnpmfile.mjs", Read: readHooks},
		{Ecosystem: ecosystem, Files: "binding.gyp", Read: readBinding},
		{Ecosystem: ecosystem, Files: "package-lock.json npm-shrinkwrap.json", IsLock: true, Read: facts.DocumentReader(document.JSON, readPackageLock)},
		{Ecosystem: ecosystem, Files: "pnpm-lock.yaml", IsLock: true, Read: facts.DocumentReader(document.YAML, readPnpmLock)},
		{Ecosystem: ecosystem, Files: "yarn.lock", IsLock: true, Read: readYarnLock, Complete: addYarnRelease},
		{Ecosystem: ecosystem, Files: "bun.lock", IsLock: true, Read: facts.DocumentReader(document.JSON, readBunLock)},
	}
}

// sections are the tables in which a package names those that it needs.
var sections = []string{"dependencies", "optionalDependencies", "devDependencies", "peerDependencies"}

// needed lists the entries of all the sections.
func needed(pkg *document.Node) []*document.Node {
	var all []*document.Node
	for _, section := range sections {
		all = append(all, pkg.Get(section).All()...)
	}
	return all
}
