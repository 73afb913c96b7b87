// Package maven reads the files of Maven and Gradle, which share Maven's repositories.
package maven

import (
	"cmp"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/document"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/dependency"
	"github.com/diffledger/diffledger/internal/lazy"
)

var ecosystem = &dependency.Ecosystem{
	Owner:  dependency.FirstPart(":"),
	Public: []string{"repo.maven.apache.org", "repo1.maven.org", "plugins.gradle.org", "maven.google.com", "dl.google.com"},
}

// Formats returns the readers.
func Formats() []facts.DependencyFormat {
	return []facts.DependencyFormat{
		{Ecosystem: ecosystem, Files: "pom.xml .mvn/extensions.xml .mvn/*settings.xml", Read: facts.DocumentReader(document.XML, readProject)},
		{Ecosystem: ecosystem, Files: "*.gradle *.gradle.kts", Read: readScript},
		{Ecosystem: ecosystem, Files: "*.versions.toml", Read: facts.DocumentReader(document.TOML, readCatalog)},
		{Ecosystem: ecosystem, Files: "*gradle.lockfile dependency-locks/*.lockfile", IsLock: true, Read: readLock},
		{Ecosystem: ecosystem, Files: "verification-metadata.xml", IsLock: true, Read: facts.DocumentReader(document.XML, readVerification)},
	}
}

type projectReader struct {
	out        *dependency.File
	properties map[string]string
	// overridden has the earlier values of a property that a profile sets again.
	overridden map[string][]string
}

// mostOverridden bounds the further values of one property, and the properties of one address that are given them.
const mostOverridden = 16

// longest bounds a value that is written out.
const longest = 512

func readProject(_ *facts.File, root *document.Node, out *dependency.File) error {
	project := root.Get("project")
	group := cmp.Or(project.Get("groupId").Text(), project.Get("parent", "groupId").Text())
	r := projectReader{out, map[string]string{"project.groupId": group, "project.parent.groupId": group, "project.basedir": ".", "basedir": "."}, map[string][]string{}}
	for _, table := range root.Find("properties") {
		for _, n := range table.All() {
			if earlier := r.properties[n.Key]; earlier != "" && len(earlier) <= longest && len(r.overridden[n.Key]) < mostOverridden {
				r.overridden[n.Key] = append(r.overridden[n.Key], earlier)
			}
			r.properties[n.Key] = n.Value
		}
	}
	for _, table := range root.Find("properties") {
		for _, n := range table.All() {
			if !isVersion.MatchString(n.Value) {
				out.Variables = append(out.Variables, dependency.Variable{Name: n.Key, Value: r.text(n), Line: n.Line})
			}
		}
	}
	if project != nil {
		out.Packages, out.Members = []string{group + ":" + project.Get("artifactId").Text()}, project.Get("modules").Texts()
	}
	r.read(root, dependency.Requirement{})
	return nil
}

func (r projectReader) read(parent *document.Node, as dependency.Requirement) {
	for _, n := range parent.All() {
		each := as
		switch n.Key {
		case "configuration", "distributionManagement", "exclusions", "properties":
			continue
		case "dependencyManagement", "pluginManagement":
			each.Role = dependency.Pin
		case "plugin", "extension":
			each.Dev = true
			r.require(n, each)
		case "dependency", "parent":
			r.require(n, each)
		case "repository", "pluginRepository", "mirror":
			if address := n.Get("url"); address != nil {
				r.addRepository(address)
			}
		}
		r.read(n, each)
	}
}

// addRepository adds an address with each value of its properties, since any profile may be active or not.
func (r projectReader) addRepository(address *document.Node) {
	written := []string{address.Value}
	for _, use := range property.FindAllString(address.Value[:min(len(address.Value), longest)], mostOverridden) {
		for _, value := range r.overridden[use[2:len(use)-1]] {
			written = append(written, strings.Replace(address.Value, use, value, 1))
		}
	}
	for _, each := range slices.Compact([]string{address.Value, r.text(address)}) {
		for _, at := range property.FindAllStringIndex(each[:min(len(each), longest)], mostOverridden) {
			before, after := r.text(&document.Node{Value: each[:at[0]]}), r.text(&document.Node{Value: each[at[1]:]})
			r.out.Templates = append(r.out.Templates, dependency.Template{Before: before, Variable: each[at[0]+2 : at[1]-1], After: after})
		}
	}
	for _, each := range written {
		origin := dependency.Located(dependency.FromRegistry, r.text(&document.Node{Value: each}))
		r.out.Registries = append(r.out.Registries, dependency.Registry{Origin: origin, Line: address.Line})
	}
}

func (r projectReader) require(n *document.Node, each dependency.Requirement) {
	artifact := n.Get("artifactId")
	if artifact == nil {
		return
	}
	each.Name = cmp.Or(r.text(n.Get("groupId")), "org.apache.maven.plugins") + ":" + r.text(artifact)
	each.Version, each.Line = r.text(n.Get("version")), artifact.Line
	each.Dev = each.Dev || n.Get("scope").Text() == "test"
	if file := n.Get("systemPath"); file != nil {
		each.Origin = dependency.At(dependency.FromPath, r.text(file))
	}
	r.out.Requirements = append(r.out.Requirements, each)
}

var (
	property = lazy.Compile(`\$\{[^}]+\}`)
	// isVersion matches most properties that change, for which no other manifest need be read.
	isVersion = lazy.Compile(`^\d+(?:\.\d+){0,2}(?:-\w+)?$`)
)

// text writes out the properties that the file itself sets.
func (r projectReader) text(n *document.Node) string {
	const levels = 3
	value := n.Text()
	for level := 0; level < levels && len(value) <= longest && strings.Contains(value, "${"); level++ {
		value = property.ReplaceAllStringFunc(value, func(use string) string {
			if set := r.properties[use[2:len(use)-1]]; set != "" && len(set) <= longest {
				return set
			}
			return use
		})
	}
	return value
}
