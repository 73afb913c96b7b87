package catalog

import (
	"slices"
	"strings"
	"testing"

	"github.com/betterleaks/betterleaks/config"
)

// The staged reading must agree with the catalogue's own loader on every rule.
func TestAgreesWithItsOwnLoader(t *testing.T) {
	want, err := config.Default()
	if err != nil {
		t.Fatal(err)
	}
	if len(Entries()) != len(want.Rules) {
		t.Fatalf("%d rules, want %d", len(Entries()), len(want.Rules))
	}
	for _, e := range Entries() {
		theirs, ours := want.Rules[e.ID], e.Rule()
		if !slices.Equal(e.Keywords, theirs.Keywords) {
			t.Errorf("%s: keywords %q, want %q", e.ID, e.Keywords, theirs.Keywords)
		}
		if theirs.Regex != nil && ours.Regexp().String() != widen(theirs.Regex.String()) {
			t.Errorf("%s: the expression differs", e.ID)
		}
		if ours.PartOnly != theirs.SkipReport || ours.SecretGroup != theirs.SecretGroup || (ours.Path == nil) != (theirs.Path == nil) {
			t.Errorf("%s: %+v differs from %+v", e.ID, ours, theirs)
		}
		for _, part := range ours.Parts {
			if Lookup(part.ID) == nil {
				t.Errorf("%s: its part %s is missing", e.ID, part.ID)
			}
		}
		if strings.HasPrefix(e.ID, "generic-") {
			continue
		}
		f := ours.Filter()
		if (f.MinEntropy > 0) != strings.Contains(theirs.Filter, "entropy(") || f.NoWords != strings.Contains(theirs.Filter, "tokenRatio(") {
			t.Errorf("%s: filter %+v from %s", e.ID, f, theirs.Filter)
		}
		if got, want := len(f.deny)+len(f.require), strings.Count(theirs.Filter, `Any(finding["secret"]`); got != want {
			t.Errorf("%s: %d lists of patterns, want %d", e.ID, got, want)
		}
	}
}

func TestFilter(t *testing.T) {
	f := parseFilter(`filter.entropy(finding["secret"]) < 3.5 || matchesAny(attributes["path"], [".*"])
		|| containsAny(finding["secret"], ["a.b"]) || !filter.matchesAny(finding["secret"], ["[0-9]"]) || http.get("x")`)
	if f.MinEntropy != 3.5 {
		t.Errorf("entropy %v, want 3.5", f.MinEntropy)
	}
	for secret, want := range map[string]bool{"axb1": true, "A.B1": false, "axb": false} {
		if got := f.Admits([]byte(secret)); got != want {
			t.Errorf("Admits(%q) = %v", secret, got)
		}
	}
}
