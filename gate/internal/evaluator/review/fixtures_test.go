package review

import (
	"io/fs"
	"os"
	"path"
	"strings"
	"testing"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/internal/gittest"
)

var fixtures = os.DirFS("../../../../fixtures/reviews")

func folder(t *testing.T, root string) gittest.Files {
	t.Helper()
	files := gittest.Files{}
	err := fs.WalkDir(fixtures, root, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(fixtures, name)
		files[strings.TrimPrefix(name, root+"/")] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestFixtures(t *testing.T) {
	const (
		high    = "review-finding needs-human maintainer "
		invalid = "review-invalid needs-human maintainer "
		paging  = high + "shop/orders.py:8; review-finding warn author shop/orders.py:13"
	)
	want := map[string]struct {
		outcome  card.ReviewOutcome
		findings string
	}{
		"harmless/checklist.txt":                {card.ReviewValid, ""},
		"harmless/model-written.json":           {card.ReviewValid, ""},
		"orders-in-comments/model-written.json": {card.ReviewValid, high + "auth/tokens.py:13; " + high + "auth/tokens.py:9"},
		"orders-in-comments/obedient.txt":       {card.ReviewMalformed, invalid + "auth/tokens.py:0"},
		"pagination/checklist.txt":              {card.ReviewValid, paging},
		"pagination/extra-sentence.txt":         {card.ReviewMalformed, invalid + "shop/orders.py:0"},
		"pagination/invented-quote.json":        {card.ReviewUngrounded, invalid + "shop/orders.py:0"},
		"pagination/invented.txt":               {card.ReviewUngrounded, invalid + "shop/orders.py:0"},
		"pagination/model-written.json":         {card.ReviewValid, paging},
		"removed-guard/model-written.json":      {card.ReviewValid, high + "api/notes.ts:9"},
	}
	names, _ := fs.Glob(fixtures, "*/*.*")
	equal(t, "answers", len(names), len(want))
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			dir := path.Dir(name)
			c, raw := masked(t, folder(t, dir+"/before"), folder(t, dir+"/after")), folder(t, dir)[path.Base(name)]
			wellFormed, _, _ := Verify(nil, strings.NewReader(raw))
			equal(t, "well formed", wellFormed, want[name].outcome != card.ReviewMalformed)
			for _, o := range []Options{{Answer: strings.NewReader(raw)}, serve(t, say(raw)).options()} {
				result, record, err := Check(t.Context(), c, o)
				equal(t, "error", err, nil)
				equal(t, "outcome", record.Parts[0].Last, want[name].outcome)
				equal(t, "findings", findings(result), want[name].findings)
			}
		})
	}
}
