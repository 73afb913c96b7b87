package testrun

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/mutation"
	"github.com/diffledger/diffledger/gate/internal/evaluator/report"
	"github.com/diffledger/diffledger/gate/internal/evaluator/sandbox"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
	"github.com/diffledger/diffledger/gate/internal/rule"
	"github.com/diffledger/diffledger/internal/text"
)

// probe asks how well tests that pass test the change: which of its lines they run, and which faults they notice.
func probe(ctx context.Context, r *runner, j *judge) error {
	if j.tests.Coverage == "" && j.tests.Mutants == 0 || !j.change.sound() || j.refuses() {
		return nil
	}
	if slices.ContainsFunc(j.change.failures, func(t report.Test) bool { return t.Aborts }) ||
		slices.ContainsFunc(r.done, func(m mix) bool { return m.code == head && m.preamble != "" }) {
		j.note("there is no coverage and no mutant: a test that is already red ends its process before the other tests have run")
		return nil
	}
	l := &lab{runner: r, judge: j, verdicts: map[mutation.Mutant]verdict{}, isRead: map[*facts.File]bool{}}
	if j.tests.Coverage != "" {
		var trouble error
		l.measure, trouble = j.measureOf(r, j.change)
		j.coverage = j.judgeCoverage(l.measure, trouble)
	}
	if j.tests.Mutants == 0 {
		return nil
	}
	return l.work(ctx)
}

// probed ends the check's line on the card.
func (j *judge) probed() (detail string) {
	if c := j.coverage; c != nil {
		detail += fmt.Sprintf("; %d of %s ran", c.Ran, text.Count(c.Lines, "changed line"))
	}
	if m := j.mutants; m != nil {
		detail += fmt.Sprintf("; %d of %s killed", m.Killed, text.Count(m.Killed+m.Survived, "mutant"))
	}
	return detail
}

// lab tries mutants on the bench of the change's own run.
type lab struct {
	runner  *runner
	judge   *judge
	measure *measure
	// weaker is nil where the change's tests cannot catch less than the base's.
	weaker *comparison

	verdicts map[mutation.Mutant]verdict
	// isRead says of a file whether the command has been seen to read it, or seen to use a copy.
	isRead map[*facts.File]bool
	// repeats is set once the command has passed on the bench.
	repeats bool
	log     strings.Builder
}

// queue is the mutants that wait, of which only some are wanted.
type queue struct {
	waiting []mutation.Mutant
	// wanted counts the verdicts still to get, and spare the mutants that may yet stand in for ones that do not build.
	wanted, spare int
	count         card.Mutants
}

func (q *queue) left() int { return min(q.wanted, len(q.waiting)) }

var errOutOfTime = errors.New("the mutants are out of time")

func (l *lab) work(ctx context.Context) error {
	n := l.judge.tests.Mutants
	changed := &queue{waiting: l.ofChangedLines(), wanted: n, spare: n}
	reached := &queue{waiting: l.ofEditedTests(), wanted: n, spare: n}
	if changed.left()+reached.left() == 0 {
		return nil
	}
	timed, cancel := context.WithTimeoutCause(ctx, l.judge.tests.Timeout, errOutOfTime)
	defer cancel()
	var err error
	// The two take turns, so that a slow suite starves neither.
	for err == nil && changed.left()+reached.left() > 0 {
		if err = l.next(timed, reached, false); err == nil {
			err = l.next(timed, changed, true)
		}
	}
	if err == nil && !l.repeats {
		err = l.control(timed, &changed.count)
	}
	l.runner.evidence = append(l.runner.evidence, rule.Attachment{
		Name: "tests/mutants.log", Data: []byte(text.Clip(l.judge.mask(l.log.String()), maxListing)),
	})
	changed.count.Unrun = changed.left() + reached.left()
	switch unrun := text.Count(changed.count.Unrun, "mutant"); {
	case errors.Is(err, errOutOfTime) && changed.count.Unrun > 0:
		l.judge.note(fmt.Sprintf("%s did not run: all of them share the timeout of %s", unrun, l.judge.tests.Timeout))
	case errors.Is(err, sandbox.ErrNoTrial):
		l.judge.note(fmt.Sprintf("%s did not run: %v", unrun, err))
	case err != nil && !errors.Is(err, errOutOfTime):
		return fmt.Errorf("running mutants: %w", err)
	}
	if tried := reached.count.Killed + reached.count.Survived; tried > 0 {
		l.judge.note("the edited tests were compared with the base's on " + text.Count(tried, "mutant"))
	}
	if changed.count != (card.Mutants{}) {
		l.judge.mutants = &changed.count
	}
	return nil
}

// ofChangedLines returns one mutant for each changed line of the product that may have run.
func (l *lab) ofChangedLines() []mutation.Mutant {
	var all []mutation.Mutant
	for _, f := range l.judge.split.writtenProduct() {
		for _, m := range mutation.All(f) {
			if f.Change.Adds(m.Line, m.Line) && l.measure.mayRun(m) {
				all = append(all, m)
			}
		}
	}
	return mutation.Spread(mutation.OneALine(all))
}

// next settles a queue's first mutant, if it wants one. After an error that mutant still waits.
func (l *lab) next(ctx context.Context, q *queue, isChanged bool) error {
	for q.left() > 0 && (l.usesCopy(q.waiting[0].File) || !q.waiting[0].Parses(ctx)) && ctx.Err() == nil {
		q.waiting = q.waiting[1:]
	}
	if q.left() == 0 {
		return nil
	}
	m := q.waiting[0]
	v, err := l.verdict(ctx, m)
	if err != nil {
		return err
	}
	switch q.waiting = q.waiting[1:]; {
	case v.fate == killed:
		q.count.Killed, q.wanted = q.count.Killed+1, q.wanted-1
	case v.fate == survived:
		if q.count.Survived, q.wanted = q.count.Survived+1, q.wanted-1; isChanged {
			l.reportSurvivor(m)
		}
	case q.spare > 0:
		q.count.Unbuilt, q.spare = q.count.Unbuilt+1, q.spare-1
	default:
		q.count.Unbuilt, q.wanted = q.count.Unbuilt+1, q.wanted-1
	}
	return nil
}

func (l *lab) usesCopy(f *facts.File) bool {
	isRead, known := l.isRead[f]
	return known && !isRead
}

// verdict tries a mutant, once, on the change's tests and, if it survives them, on the base's.
func (l *lab) verdict(ctx context.Context, m mutation.Mutant) (verdict, error) {
	if v, known := l.verdicts[m]; known {
		return v, nil
	}
	if ctx.Err() != nil {
		return verdict{}, context.Cause(ctx)
	}
	l.runner.progress(fmt.Sprintf("trying a mutant of %s:%d", text.Line(l.judge.name(m.File.Path)), m.Line))
	v, err := l.tryOwn(ctx, mutated(m))
	if err == nil && v.fate == survived {
		v, err = l.confirmSurvival(ctx, m, v)
	} else if err == nil {
		l.isRead[m.File] = true
	}
	if err != nil {
		return v, err
	}
	_, after := l.quote(m)
	fmt.Fprintf(&l.log, "%s:%d: %s\n  %s: %s\n", m.File.Path, m.Line, after, v.fate, v.why)
	if l.verdicts[m] = v; v.fate == survived && l.weaker != nil {
		err = l.compare(ctx, m)
	}
	return v, err
}

func mutated(m mutation.Mutant) *tree.Version {
	return &tree.Version{Path: m.File.Path, Mode: m.File.Mode, Text: m.Text()}
}

// tryOwn runs the change's tests as far as the first that notices.
func (l *lab) tryOwn(ctx context.Context, replaced *tree.Version) (verdict, error) {
	var first report.Test
	o, err := l.runner.try(ctx, head, replaced, l.runner.firstFailure(l.judge.change, &first))
	if err != nil || o.Stopped {
		return verdict{fate: killed, why: title(first) + " fails"}, err
	}
	v := l.runner.judgeTrial(o, l.judge.change)
	l.repeats = l.repeats || v.fate == survived
	return v, nil
}

// confirmSurvival makes sure that the tests met the mutant. They did not if they use the file and
// still pass once it is garbled: they then run what the setup built or installed from it.
func (l *lab) confirmSurvival(ctx context.Context, m mutation.Mutant, v verdict) (verdict, error) {
	isUsed := l.measure.knows(m.File) && l.measure.mayRun(m) || len(l.judge.split.Head.TestsOf(m.File)) > 0
	if l.judge.tests.Setup == "" || l.isRead[m.File] || !isUsed {
		return v, nil
	}
	garbled, err := l.tryOwn(ctx, mutated(m.Garbled()))
	if l.isRead[m.File] = err != nil || garbled.fate != survived; l.isRead[m.File] {
		return v, err
	}
	l.judge.note("no mutant counts in " + m.File.Path + ": `run` does not read it, and may use a copy that `setup` built or installed")
	return verdict{fate: unbuilt, why: "the command does not read the file"}, nil
}

// control runs the tests with no mutant. A command that cannot pass twice in one folder would seem to kill them all.
func (l *lab) control(ctx context.Context, count *card.Mutants) error {
	if len(l.verdicts) == 0 {
		return nil
	}
	v, err := l.tryOwn(ctx, nil)
	if err == nil && v.fate != survived {
		fmt.Fprintf(&l.log, "with no mutant: %s\n", v.why)
		l.judge.note("no mutant counts: `run` does not pass a second time among the files that it left")
		count.Unbuilt, count.Killed = count.Unbuilt+count.Killed, 0
	}
	return err
}

// quote gives a mutant's lines for a message, from a little before the fault if they are long.
func (l *lab) quote(m mutation.Mutant) (before, after string) {
	const shown, lead = 160, 60
	before, after = m.Lines()
	before, after = l.judge.mask(before), l.judge.mask(after)
	same := 0
	for same < min(len(before), len(after)) && before[same] == after[same] {
		same++
	}
	quotes := []string{before, after}
	for i, code := range quotes {
		if same > shown {
			code = "…" + strings.ToValidUTF8(code[same-lead:], "")
		}
		quotes[i] = l.judge.split.Quote(code)
	}
	return quotes[0], quotes[1]
}

func (l *lab) reportSurvivor(m mutation.Mutant) {
	was, is := m.Lines()
	twins := slices.DeleteFunc(slices.Clone(m.File.Lines()[:m.Line]), func(line string) bool { return line != m.File.Lines()[m.Line-1] })
	before, after := l.quote(m)
	l.judge.add(rule.MutantSurvived, rule.Hit{
		Path: m.File.Path, Line: m.Line, Content: fmt.Sprint(was, "\x00", is, "\x00", len(twins)),
		Message: fmt.Sprintf("no test notices when %s: `%s` becomes `%s`", m.Kind, before, after),
		Fix:     "add a test that passes on the line as it is and fails on the broken one. If the two always behave alike, nothing is needed.",
	})
}
