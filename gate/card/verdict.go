package card

// Verdict is the outcome of a run. Its zero value is not a pass.
type Verdict string

// The verdicts, from best to worst.
const (
	Pass       Verdict = "pass"
	NeedsHuman Verdict = "needs-human"
	Fail       Verdict = "fail"
	Error      Verdict = "error"
)

// Abort records that the named step could not be done, which makes the
// verdict Error whatever was found so far.
func (c *Card) Abort(step string, cause error) {
	c.Checks = append(c.Checks, Check{Name: step, Status: CheckError, Detail: cause.Error()})
	c.Verdict, c.Pass = Error, false
}

// ExitCode is the exit status that stands for the card.
func (c *Card) ExitCode() int {
	switch c.Verdict {
	case Pass:
		return 0
	case NeedsHuman:
		return 3
	case Fail:
		for _, f := range c.Findings {
			if f.Rule == "staged-drift" {
				return 4
			}
		}
		return 2
	default:
		return 1
	}
}
