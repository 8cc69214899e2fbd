package study

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/output"
	"github.com/facetclust/facet/internal/run"
	"github.com/facetclust/facet/internal/study/plan"
)

// Trial is one fit. Rows and plans that ask for the same fit share it.
type Trial struct {
	// Name describes the trial as the first row that asked for it does.
	Name string `json:"name"`
	// Key and Dir are "" if the trial's files could not be read.
	Key     string     `json:"-"`
	Dir     string     `json:"-"`
	Files   plan.Files `json:"files"`
	Content content    `json:"content"`
	Fit     plan.Fit   `json:"fit"`
	Seed    uint64     `json:"seed"`
	// Revision is that of the method: see facet.Config.Revision.
	Revision string `json:"revision,omitempty"`
	// OtherRevisions lists those that had a folder for this fit when the study was opened.
	OtherRevisions []string `json:"-"`

	// unreadable says why there is no key.
	unreadable error
}

// content holds the SHA-256 of each input, and then of the labels' file if there is one.
type content []string

// identity is the start of the key. It hashes all that the plan decides of the result: no name,
// path or number of threads. Stored studies are found by it, so it must never change. That is
// why it has the preset and the plan's settings, and not the defaults that they leave.
func (t *Trial) identity() string {
	identity, _ := json.Marshal([]any{t.Content, len(t.Files.Inputs), t.Fit, t.Seed}) // A plan's numbers are finite.
	sum := sha256.Sum256(identity)
	return hex.EncodeToString(sum[:8])
}

// hashes remembers files, since many trials read the same ones.
type hashes map[string]string

func (h hashes) contentOf(files plan.Files) (sums content, err error) {
	paths := files.Inputs
	if files.Labels != "" {
		paths = append(slices.Clip(paths), files.Labels)
	}
	for _, path := range paths {
		if h[path] == "" {
			inputs, err := output.Inputs([]string{path})
			if err != nil {
				return nil, err
			}
			if h[path] = inputs[0].SHA256; h[path] == "" {
				return nil, fault.Input.Errorf("%s is neither a plain file nor a folder of a 10x matrix or of Parquet parts", path)
			}
		}
		sums = append(sums, h[path])
	}
	return sums, nil
}

// request returns the trial's fit.
func (t *Trial) request() (run.Request, error) {
	r, err := t.Fit.Request(t.Files, t.Seed)
	// Force replaces what an attempt had written when it died just short of run.json.
	r.Output, r.Resume, r.Force, r.NoReport = t.Dir, true, true, true
	return r, err
}
