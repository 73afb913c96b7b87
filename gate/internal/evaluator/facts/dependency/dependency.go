// Package dependency is what a manifest, a lock file or a package manager's
// settings say, in the terms of no ecosystem. Each language's folder has the readers.
package dependency

// Ecosystem is the packages that share one space of names.
type Ecosystem struct {
	// Fold gives the same text for all spellings of a name. Without it, a name has one spelling.
	Fold func(name string) string
	// Owner returns the start of a name under which only one party publishes, or "".
	Owner func(name string) string
	// Public lists the hosts of the registries that are used with no setting, and Downloads the further hosts of their files.
	Public, Downloads []string
	// RenamesFreely marks an ecosystem in which a project often calls a package by a name of its own choice.
	RenamesFreely bool
}

// Key returns what identifies a name.
func (e *Ecosystem) Key(name string) string {
	if e.Fold == nil {
		return name
	}
	return e.Fold(name)
}

// File is what one file says.
type File struct {
	// Packages names those of the project's own packages that the file defines.
	Packages []string
	// Members has patterns for the folders of a workspace, below the file's own.
	Members       []string
	Requirements  []Requirement
	Substitutions []Substitution
	Registries    []Registry
	Scripts       []Script
	// Variables and Templates let a manifest complete the address of another's registry.
	Variables []Variable
	Templates []Template
	// Computed marks a manifest that has more requirements than can be told without running it.
	Computed bool
	Lock
}

// Requirement is a package that a manifest asks for.
type Requirement struct {
	Name string
	// Alias is the name under which the project uses it, if that is another.
	Alias   string
	Version string
	Line    int
	// Dev marks one that is for development only.
	Dev    bool
	Role   Role
	Origin Origin
}

// Role is why a manifest names a package.
type Role uint8

// The roles.
const (
	// Direct is a package that the project uses.
	Direct Role = iota
	// Shared is one that a workspace declares for its members, which say what they use it for.
	Shared
	// Indirect is one that other packages need.
	Indirect
	// Pin only says which version to take, or from where, should the package be needed.
	Pin
)

// Substitution puts another version or other code in a package's place wherever it is needed.
type Substitution struct {
	// Name is empty where only running the file would tell. With names the other package, if it has a name.
	Name, With string
	Origin     Origin
	Line       int
}

// Registry is a place in which packages are looked for.
type Registry struct {
	Origin Origin
	Line   int
	// Only marks one that is asked in place of the public registry.
	Only bool
}

// Variable is a value that other manifests may inherit or override.
type Variable struct {
	Name, Value string
	Line        int
}

// Template is a registry's address, cut at a variable.
type Template struct{ Before, Variable, After string }

// Lock is the packages that get installed.
type Lock struct {
	// Format tells apart the formats and versions whose hashes or needs cannot be compared.
	Format string
	// Writer, if set, is what the project says of the program that writes the file. Only a new one brings a new Format.
	Writer  string
	Entries []Entry
	Graph   Graph
	// Roots is what the project's own packages need, where the Graph is Rooted.
	Roots []Need
	// FixedNeeds marks a format in which the names that a version needs never change.
	FixedNeeds bool
	// OnlyHashes marks a list that also has packages which are never installed.
	OnlyHashes bool
	Exemptions []Exemption
}

// Exemption lets the packages that it describes be installed whatever their hashes are.
type Exemption struct {
	Packages string
	Line     int
}

// Graph is how much a lock file says of what needs what.
type Graph uint8

// The kinds of graph.
const (
	NoGraph Graph = iota
	// Unrooted leaves it to the manifests what the project itself needs.
	Unrooted
	Rooted
)

// Entry is one version of a package in a lock file.
type Entry struct {
	Name, Version string
	Line          int
	Origin        Origin
	// Downloads has its further addresses.
	Downloads []string
	// Repository is the Place of its source, where a registry only points at repositories.
	Repository string
	// Serves is set where an address of the entry names another package or version.
	Serves Release
	Hashes []Hash
	// Conditional marks a package for some platforms, which its package manager may leave without a hash.
	Conditional bool
	// Keys are what a Need finds it by.
	Keys  []string
	Needs []Need
}

// Release is a version of a package.
type Release struct{ Name, Version string }

// Need leads to the entries that have its Key. It has no Name if the package manager adds it by itself.
type Need struct{ Name, Key string }

// Hash is a digest of a package.
type Hash struct {
	// File says which of the package's files it is of, if there are several.
	File, Algorithm, Digest string
}

// AnyFile is the File of hashes that are listed without saying which file each is of.
const AnyFile = "*"
