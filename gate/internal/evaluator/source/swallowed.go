package source

import (
	"slices"

	"github.com/diffledger/diffledger/gate/internal/rule"
	"github.com/diffledger/diffledger/internal/lazy"
)

// A fate is what code does with an error. The later ones lose more of it.
type fate int

const (
	// handled errors are dealt with in a way that says nothing either way.
	handled fate = iota
	// passedOn errors reach the caller.
	passedOn
	// logged errors leave a trace, and stop there.
	logged
	// absorbed errors are discarded, as they often rightly are.
	absorbed
	// dropped errors vanish, whatever they are.
	dropped
)

// An errorSite is code that decides the fate of an error from the guarded code.
type errorSite struct {
	at, guarded span
	fate        fate
}

// maxGuarded is how much of the guarded code identifies a site. Without a
// bound, nested handlers would cost the square of their depth.
const maxGuarded = 1000

var (
	emptyBlock       = lazy.Compile(`^(\{\s*\}|\(\))$`)
	idleStatement    = lazy.Compile(`^(pass|\.\.\.|continue|return( +(None|null|undefined|void 0))?)? *;?$`)
	raisingStatement = lazy.Compile(`^(raise|throw)\b`)
	fallback         = lazy.Compile(`(?i)^return +(true|false|0|-1|""|''|\[\]|\{\}) *;?$`)
	loggingStatement = lazy.Compile(`(?i)^((self|this)\.)?_?(print|console|log|logger|logging|slog|fmt\.F?print\w*|system\.(out|err)|` +
		`\w+\.printStackTrace|tracing)\b|^(e?println|error|warn|info|debug|trace)!`)
)

// fateOf says what the statements of a handler do with its error.
func fateOf(statements []string) fate {
	if slices.ContainsFunc(statements, raisingStatement.MatchString) {
		return passedOn
	}
	result := dropped
	for _, s := range statements {
		switch {
		case loggingStatement.MatchString(s):
			result = logged
		case fallback.MatchString(s):
			result = min(result, absorbed)
		case !idleStatement.MatchString(s):
			return handled
		}
	}
	return result
}

func (o *outline) swallowedErrors() []*mark {
	var marks []*mark
	for _, site := range o.sites {
		if site.fate == handled || o.inTest(site.at.start) {
			continue
		}
		site.at.end = min(site.at.end, o.lineEnd(min(o.lineOf(site.at.start)+3, len(o.starts)-1)), site.at.start+maxLineLength)
		site.guarded.end = min(site.guarded.end, site.guarded.start+maxLineLength)
		m := o.mark(rule.ErrorSwallowed, site.at, "an error is dropped without a trace",
			"handle the error or pass it on. If one failure is expected here, test for that one alone.")
		m.exact = squeeze(o.text(site.guarded))
		m.exact = m.exact[:min(len(m.exact), maxGuarded)]
		switch m.fate = site.fate; m.fate {
		case logged:
			m.problem = "an error that used to be passed on now stops here"
		case absorbed:
			m.problem = "an error that used to be passed on or logged is now discarded"
		default:
			m.kind = "dropped"
		}
		marks = append(marks, m)
	}
	return marks
}
