package facts

// memo holds what has been derived from a change, a side or a file. Each
// entry is a pointer to the type that its Derive call names.
type memo map[*byte]interface{ derived() }

type entry[T any] struct{ value T }

func (*entry[T]) derived() {}

type source interface{ memo() *memo }

func (c *Change) memo() *memo { return &c.derived }
func (s *Side) memo() *memo   { return &s.derived }
func (f *File) memo() *memo   { return &f.derived }

// Derive returns a function that computes something of a Change, a Side or a
// File when it is first asked, and remembers it for as long as that lives.
func Derive[S source, T any](compute func(S) T) func(S) T {
	key := new(byte)
	return func(from S) T {
		known := from.memo()
		if e, ok := (*known)[key].(*entry[T]); ok {
			return e.value
		}
		e := &entry[T]{compute(from)}
		if *known == nil {
			*known = memo{}
		}
		(*known)[key] = e
		return e.value
	}
}
