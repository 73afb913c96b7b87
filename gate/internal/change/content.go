package change

// Sink receives a change's content while the change is read, so that no more
// than a few pieces are in memory at once. A Hunk's data is valid during the
// call, and any other piece's is the sink's to keep. The pieces of one file come
// in order, but commits come file by file: Rank gives their order.
type Sink func(Piece)

// PieceSize is the size at which a reader ends a piece at the next line break.
const PieceSize = 256 << 10

// NewBuffer returns room for a piece of ordinary lines. Memory costs nothing
// until it is used, where a buffer that grows is used several times over.
func NewBuffer() []byte { return make([]byte, 0, PieceSize+4<<10) }

// Piece is a stretch of what a change brings.
type Piece struct {
	Kind Kind
	// Path is empty for a Message.
	Path string
	// Commit is set where the piece comes from one commit's own diff or message
	// rather than from the change as a whole.
	Commit string
	// Rank is Commit's place among the change's commits. Parents rank before their children.
	Rank int
	// Line is the number, in the new file, of a Hunk's first line that is not removed.
	Line int
	// Continues marks a piece that goes on exactly where the one before it ended.
	Continues bool
	Data      []byte
	// Old is the former content of a Blob, where it is known. Data is empty if
	// the file is gone.
	Old []byte
}

// Kind says what a Piece's Data is.
type Kind int

// The kinds of Piece.
const (
	// Hunk is whole lines of one hunk, each with its ' ', '+' or '-' and its
	// newline. Headers and "\ No newline" lines are left out.
	Hunk Kind = iota
	// Blob is the new content of a file that git treats as binary.
	Blob
	// Message is a commit message, or text of a diff file outside its hunks.
	Message
	// Unread stands for content that the change brings and that could not be
	// had. Data is the cause, in words.
	Unread
)
