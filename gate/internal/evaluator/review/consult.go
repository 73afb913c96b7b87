package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/evaluator/review/answer"
	"github.com/diffledger/diffledger/gate/internal/evaluator/review/endpoint"
	"github.com/diffledger/diffledger/gate/internal/rule"
)

// consultation puts the parts of a change to the policy's endpoint.
type consultation struct {
	*session
	client   *endpoint.Client
	attempts int
	progress func(string)
	// heard says that the endpoint has been up during this review.
	heard bool
}

func (s *session) consult(ctx context.Context, o Options) error {
	address, err := url.Parse(o.Policy.Endpoint)
	if err != nil {
		return errors.New("the policy's review endpoint is not a URL")
	}
	s.record.Source, s.record.Model = address.Host, o.Policy.Model
	if s.key == "" {
		s.excuse("there is no key")
		return fmt.Errorf("%w: there is no key for %s: set the input review-api-key or DIFFLEDGER_REVIEW_API_KEY "+
			"(runs for forks and Dependabot get no secrets)", rule.ErrUnavailable, address.Host)
	}
	c := consultation{
		session: s, attempts: max(o.Policy.Attempts, 1), progress: o.Progress,
		client: endpoint.New(endpoint.Config{
			URL: *address, Model: o.Policy.Model, Key: s.key, Schema: answer.Schema, Host: o.Host,
			Patience: cmp.Or(o.patience, endpoint.DefaultPatience),
		}),
	}
	for i, p := range s.parts {
		attempts, err := c.review(ctx, p, i+1)
		s.settle(p, attempts)
		if err != nil {
			c.abandon(s.parts[i:])
			return err
		}
	}
	return nil
}

// abandon accounts for the parts that an outage leaves. Once the endpoint has
// been heard they stay findings, whatever the policy says of an outage: a
// change could otherwise use up the quota on its first files to hide its last.
func (c *consultation) abandon(rest []part) {
	c.excused = !c.heard
	for _, p := range rest {
		for _, f := range p.files() {
			f.miss("the endpoint became unavailable")
		}
	}
}

// review asks until a part has a valid answer or the attempts are spent.
func (c *consultation) review(ctx context.Context, p part, number int) ([]judgement, error) {
	prompt, err := p.prompt(number, len(c.parts))
	if err != nil {
		return nil, err
	}
	var attempts []judgement
	var correction *endpoint.Correction
	for n := 1; n <= c.attempts; n++ {
		if c.progress != nil {
			c.progress(fmt.Sprintf("review: asking %s about part %d of %d, attempt %d", c.record.Source, number, len(c.parts), n))
		}
		reply, err := c.client.Ask(ctx, prompt, correction)
		if failure, ok := errors.AsType[*endpoint.Error](err); ok {
			cause := c.sentence(failure.Cause, 300)
			attempts = append(attempts, judgement{outcome: card.ReviewUnanswered, problem: cause})
			if err := c.blame(failure.Fault, cause); err != nil {
				return attempts, err
			}
			c.heard = true
			continue
		} else if err != nil {
			return attempts, err
		}
		c.heard = true
		c.keep(fmt.Sprintf("part-%d-attempt-%d.txt", number, n), reply.Text)
		j := c.judgeReply(reply, p)
		if attempts = append(attempts, j); j.outcome == card.ReviewValid || reply.PromptCut {
			break
		}
		correction = correct(reply, j)
	}
	return attempts, nil
}

// blame is the error that ends the review, unless the fault lies with one
// question. Only an outage is left to the policy: a broken set-up stays broken.
func (c *consultation) blame(fault endpoint.Fault, cause string) error {
	switch fault {
	case endpoint.Outage:
		return fmt.Errorf("%w: %s gave no review: %s", rule.ErrUnavailable, c.record.Source, cause)
	case endpoint.WrongKey:
		return fmt.Errorf("the key for %s is wrong: %s; set the input review-api-key or DIFFLEDGER_REVIEW_API_KEY to a valid one", c.record.Source, cause)
	case endpoint.SetUp:
		return fmt.Errorf("%s refuses every request for the model %s: %s; a maintainer checks the policy's review endpoint and model, and what the key may use",
			c.record.Source, c.record.Model, cause)
	default:
		return nil
	}
}

// judgeReply does not read a reply that stopped early: a checklist that is cut
// at a line's end is well formed, and lacks its other findings.
func (c *consultation) judgeReply(reply endpoint.Reply, p part) judgement {
	switch {
	case reply.PromptCut:
		return judgement{outcome: card.ReviewTruncated, problem: fmt.Sprintf("the server read only %d tokens of the prompt, or had no room left for "+
			"the answer; give the model a longer context (in Ollama, OLLAMA_CONTEXT_LENGTH)", reply.PromptTokens)}
	case reply.Declined:
		return judgement{outcome: card.ReviewDeclined, problem: c.sentence(reply.Text, 200)}
	case reply.Unfinished != "":
		return judgement{outcome: card.ReviewTruncated, problem: "finish_reason is " + c.sentence(reply.Unfinished, 40)}
	}
	return c.judge(reply.Text, p)
}

func correct(reply endpoint.Reply, j judgement) *endpoint.Correction {
	c := &endpoint.Correction{Reply: reply.Text, PromptTokens: reply.PromptTokens, Complaint: fmt.Sprintf(
		"Your last answer was not accepted, because %s\nWrite the whole answer again, as the Output section says. Keep every finding that is real.", j)}
	if j.outcome == card.ReviewTruncated {
		c.Reply, c.Complaint = "", c.Complaint+" Be briefer."
	}
	return c
}
