package git

// OID is an object's id in hex. It is empty for a side that does not exist.
type OID string

// Short is the id as messages and printed commands give it.
func (o OID) Short() string { return string(o[:min(len(o), 12)]) }

// Mode is a tree entry's mode, as git writes it.
type Mode uint32

// The modes that a tree can hold.
const (
	Regular    Mode = 0o100644
	Executable Mode = 0o100755
	Symlink    Mode = 0o120000
	Submodule  Mode = 0o160000
)

// IsFile reports whether the mode is that of an ordinary file.
func (m Mode) IsFile() bool { return m&0o170000 == 0o100000 }
