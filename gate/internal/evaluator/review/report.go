package review

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/evaluator/review/answer"
	"github.com/diffledger/diffledger/gate/internal/git"
	"github.com/diffledger/diffledger/gate/internal/rule"
	"github.com/diffledger/diffledger/internal/text"
)

// maxProse is where a reviewer's reason or fix is cut in a finding.
const maxProse = 600

var headlines = map[card.ReviewOutcome]string{
	card.ReviewMalformed:  "the answer breaks the format",
	card.ReviewUngrounded: "the answer is well formed but not grounded in the change",
	card.ReviewIncomplete: "the answer is incomplete",
	card.ReviewTruncated:  "the review was cut short",
	card.ReviewDeclined:   "the model declined to answer",
	card.ReviewUnanswered: "the endpoint gave no answer",
}

// String says why an attempt was not valid.
func (j judgement) String() string { return headlines[j.outcome] + ": " + j.problem }

// settle records the attempts at one part, and what they found and missed. An
// incomplete answer's findings stand even if a later answer drops them.
func (s *session) settle(p part, attempts []judgement) {
	if len(attempts) == 0 {
		return
	}
	last := attempts[len(attempts)-1]
	record := card.ReviewPart{Attempts: len(attempts), First: attempts[0].outcome, Last: last.outcome}
	for i, j := range attempts {
		switch j.outcome {
		case card.ReviewMalformed:
			record.FormatFailures++
		case card.ReviewUngrounded:
			record.GroundingFailures++
		}
		if i < len(attempts)-1 {
			note := fmt.Sprintf("part %d, attempt %d: %s", len(s.record.Parts)+1, i+1, j)
			s.result.Notes = append(s.result.Notes, text.Clip(note, maxProse))
		}
		s.addBugs(j.bugs)
	}
	s.record.Parts = append(s.record.Parts, record)

	missed, cause := p.files(), text.Clip(last.String(), maxProse)
	if last.outcome == card.ReviewValid || last.outcome == card.ReviewIncomplete {
		missed, cause = last.omitted, "left out of the answer's files_reviewed"
	}
	for _, f := range missed {
		f.miss(cause)
	}
}

// addBugs reports one answer's findings. An id comes from the code and not from
// the wording, which differs on every run, so that an acceptance outlives a rerun.
func (s *session) addBugs(bugs []bug) {
	repeats := map[string]int{}
	for _, b := range bugs {
		content := fmt.Sprintf("%s %s %s", b.Severity, b.Side, squeeze(b.rows[0].code))
		repeats[b.file.name+content]++
		f := s.finding(b, fmt.Sprint(repeats[b.file.name+content], " ", content))
		if !slices.ContainsFunc(s.result.Findings, func(g rule.Finding) bool { return g.ID == f.ID && g.Line == f.Line }) {
			s.result.Findings = append(s.result.Findings, f)
		}
	}
}

func (s *session) finding(b bug, content string) rule.Finding {
	place := ""
	if b.Side == answer.Old {
		place = " in removing " + lineRange(b.Line, b.EndLine)
	} else if b.EndLine > b.Line {
		place = " on " + lineRange(b.Line, b.EndLine)
	}
	r, fix := rule.ReviewFinding, "ask a maintainer to check the claim. If the bug is real, fix it; if not, the maintainer accepts this finding."
	if b.Severity != answer.High {
		r.Level, fix = card.LevelWarn, "check the claim, and fix the bug if it holds."
	}
	if b.Fix != "" {
		fix += " The reviewer suggests: " + s.quote(b.Fix)
	}
	return r.Finding(rule.Hit{
		Path: b.file.name, Line: b.rows[0].near, Content: content, Fix: fix,
		Message: fmt.Sprintf("the reviewer sees a %s-severity bug%s: %s", b.Severity, place, s.quote(b.Reason)),
	})
}

// report accounts for every file.
func (s *session) report() (rule.Result, *card.Review) {
	reviewed, found := 0, len(s.result.Findings)
	for _, f := range s.files {
		s.record.Files = append(s.record.Files, card.ReviewFile{Path: f.name, Reviewed: f.missed == "", Cause: f.missed})
		if f.missed == "" {
			reviewed++
		}
	}
	if !s.excused {
		for _, g := range s.gaps() {
			s.result.Findings = append(s.result.Findings, g.finding())
		}
	}
	s.record.Clean = reviewed == len(s.files) && found == 0
	s.result.Detail = fmt.Sprintf("%s reviewed %d of %s: %s", cmp.Or(s.record.Model, "the answer"),
		reviewed, text.Count(len(s.files), "file"), text.Count(found, "finding"))
	return s.result, &s.record
}

// gap is the files that were missed for one cause.
type gap struct {
	cause string
	media bool
	files []*file
}

func (p *Plan) gaps() []gap {
	var gaps []gap
	for _, f := range p.files {
		if f.missed == "" {
			continue
		}
		media := f.isMedia()
		i := slices.IndexFunc(gaps, func(g gap) bool { return g.cause == f.missed && g.media == media })
		if i < 0 {
			i, gaps = len(gaps), append(gaps, gap{cause: f.missed, media: media})
		}
		gaps[i].files = append(gaps[i].files, f)
	}
	return gaps
}

func (p *Plan) notes() []string {
	var notes []string
	for _, g := range p.gaps() {
		notes = append(notes, g.String())
	}
	return notes
}

func (g gap) String() string { return fmt.Sprintf("no review of %s: %s", names(g.files, 5), g.cause) }

// finding's id covers the files' content, so an acceptance lapses with any edit.
func (g gap) finding() rule.Finding {
	var content strings.Builder
	for _, f := range g.files {
		fmt.Fprintf(&content, "%s\x00%s\x00", f.name, f.digest)
	}
	r, hit := rule.ReviewInvalid, rule.Hit{
		Content: content.String(), Message: g.String(),
		Fix: "ask a maintainer to read what was not reviewed and accept this finding, or to remove the cause and run the review again.",
	}
	if len(g.files) == 1 {
		hit.Path = g.files[0].name
	}
	if g.media {
		r.Level, hit.Fix = card.LevelWarn, "open each image, font or recording and check that it is the one you meant."
	}
	return r.Finding(hit)
}

var mediaTypes = strings.Fields(".png .jpg .jpeg .gif .webp .avif .ico .bmp .woff .woff2 .ttf .otf .eot .mp3 .mp4 .ogg .wav .webm")

// isMedia picks the binary files that are not worth a maintainer's time. Any
// other could be a script that a NUL byte hides from the reviewer.
func (f *file) isMedia() bool {
	return f.newMode == git.Regular && f.unread != "" && slices.Contains(mediaTypes, strings.ToLower(path.Ext(f.name)))
}

func names(files []*file, limit int) string {
	var list []string
	for _, f := range files[:min(len(files), limit)] {
		list = append(list, jsonString(f.name))
	}
	if len(files) > limit {
		return fmt.Sprintf("%s and %d more", strings.Join(list, ", "), len(files)-limit)
	}
	return strings.Join(list, ", ")
}
