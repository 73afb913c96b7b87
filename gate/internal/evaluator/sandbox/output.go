package sandbox

import (
	"errors"
	"strings"
)

const (
	// A log keeps its start and its end.
	logStart, logEnd = 64 << 10, 192 << 10
	// rawLog is how much of either end is held for masking. It is far more than
	// is kept, so a secret that this first cut splits lies in what is dropped.
	rawLog = 1 << 20
	logCut = "\n[… the middle of the log is left out …]\n"
)

var errOverflow = errors.New("too much output")

// prefix keeps the first bytes written to it. If strict, it refuses the rest.
type prefix struct {
	limit  int
	strict bool
	data   []byte
}

func (p *prefix) Write(data []byte) (int, error) {
	room := p.limit - len(p.data)
	if p.strict && len(data) > room {
		return 0, errOverflow
	}
	p.data = append(p.data, data[:min(room, len(data))]...)
	return len(data), nil
}

// logBuffer keeps both ends of an output of any length.
type logBuffer struct {
	start, end []byte
	cut        bool
}

func (l *logBuffer) Write(data []byte) (int, error) {
	n := min(rawLog-len(l.start), len(data))
	l.start = append(l.start, data[:n]...)
	l.end = append(l.end, data[n:]...)
	if len(l.end) > 2*rawLog {
		l.end, l.cut = append(l.end[:0], l.end[len(l.end)-rawLog:]...), true
	}
	return len(data), nil
}

func (l *logBuffer) text(mask func(string) string) string {
	var start, end string
	if l.cut {
		start, end = mask(string(l.start)), mask(string(l.end))
	} else {
		start = mask(string(l.start) + string(l.end))
		if len(start) <= logStart+logEnd {
			return strings.ToValidUTF8(start, "\uFFFD")
		}
		end = start
	}
	return strings.ToValidUTF8(start[:min(logStart, len(start))]+logCut+end[max(len(end)-logEnd, 0):], "\uFFFD")
}
