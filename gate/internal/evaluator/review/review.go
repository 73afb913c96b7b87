// Package review has a model review a change, and treats what it says as
// untrusted input: the format and the grounding of an answer are checked apart,
// and a review can add findings but never clear one.
package review

import (
	"context"
	"fmt"
	"io"
	"net/netip"
	"strings"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/evaluator/review/answer"
	"github.com/diffledger/diffledger/gate/internal/evaluator/review/endpoint"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
	"github.com/diffledger/diffledger/gate/internal/policy"
	"github.com/diffledger/diffledger/gate/internal/rule"
	"github.com/diffledger/diffledger/internal/text"
)

// Options says where a review comes from.
type Options struct {
	// Policy names the endpoint, and may be nil.
	Policy *policy.Review
	// Answer is a review of the whole change, used in place of the endpoint.
	Answer io.Reader
	Key    string
	// Host is the machine that runs this container, if it is one.
	Host     netip.Addr
	Progress func(string)

	// patience is zero for the default.
	patience endpoint.Patience
}

// Check has the change reviewed. An error that wraps rule.ErrUnavailable comes
// with whatever was found before the endpoint was lost.
func Check(ctx context.Context, c *tree.Change, o Options) (rule.Result, *card.Review, error) {
	if o.Answer == nil && (o.Policy == nil || o.Policy.Endpoint == "") {
		return rule.Skip("no --answer was given, and the policy names no review endpoint"), nil, nil
	}
	if len(c.Files) == 0 {
		return rule.Skip("the change has no files"), nil, nil
	}
	s := newSession(FromTrees(c))
	s.key = strings.TrimSpace(o.Key)
	var err error
	if o.Answer != nil {
		err = s.read(o.Answer)
	} else {
		err = s.consult(ctx, o)
	}
	result, record := s.report()
	return result, record, err
}

// Verify checks an answer's format and, unless p is nil, its grounding. The
// summary says what was checked or, if the answer is not valid, what is wrong.
func Verify(p *Plan, r io.Reader) (valid bool, summary string, err error) {
	raw, err := readAnswer(r)
	if err != nil {
		return false, "", err
	}
	if p == nil {
		a, problem := answer.Parse(raw)
		if problem != nil {
			return false, judgement{outcome: card.ReviewMalformed, problem: problem.Error()}.String(), nil //nolint:nilerr // the answer's fault, not a failure to check it
		}
		return true, fmt.Sprintf("the format is valid (%s, %s); no change was given, so the grounding was not checked",
			a.Format, text.Count(len(a.Findings), "finding")), nil
	}
	s := newSession(p)
	j := s.judge(raw, s.whole())
	if j.outcome != card.ReviewValid {
		return false, j.String(), nil
	}
	summary = fmt.Sprintf("the format is valid (%s, %s) and the answer is grounded in the change", j.format, text.Count(len(j.bugs), "finding"))
	return true, strings.Join(append([]string{summary}, s.notes()...), "; "), nil
}

// readAnswer stops just past the limit, which answer.Parse then reports.
func readAnswer(r io.Reader) (string, error) {
	raw, err := io.ReadAll(io.LimitReader(text.NewReader(r), answer.MaxSize+1))
	if err != nil {
		return "", fmt.Errorf("cannot read the answer: %w", err)
	}
	return string(raw), nil
}

// session is one review of one change.
type session struct {
	*Plan
	record card.Review
	result rule.Result
	// excused says that the reviewer was never to be had. The policy then
	// decides, and the files that were missed are no findings.
	excused bool
}

func newSession(p *Plan) *session {
	return &session{Plan: p, record: card.Review{Parts: []card.ReviewPart{}}}
}

// read takes a supplied answer as the only attempt at the whole change.
func (s *session) read(r io.Reader) error {
	s.record.Source = "answer"
	raw, err := readAnswer(r)
	if err != nil {
		s.excuse(err.Error())
		return err
	}
	s.keep("answer.txt", raw)
	whole := s.whole()
	s.settle(whole, []judgement{s.judge(raw, whole)})
	return nil
}

func (s *session) excuse(cause string) {
	s.excused = true
	for _, f := range s.files {
		f.miss(cause)
	}
}

// keep puts a raw answer into the evidence.
func (s *session) keep(name, raw string) {
	if len(raw) > answer.MaxSize {
		// The last line may end in part of a secret, which no rule would match.
		raw = raw[:strings.LastIndexByte(raw[:answer.MaxSize], '\n')+1] + "[cut: larger than the limit]\n"
	}
	s.result.Evidence = append(s.result.Evidence, rule.Attachment{Name: "review/" + name, Data: []byte(s.hide(raw))})
}
