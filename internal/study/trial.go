package study

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/facetclust/facet/internal/output"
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

	// unreadable says why there is no key.
	unreadable error
}

// content holds the SHA-256 of each input, and then of the labels' file if there is one.
type content []string

// key hashes all that decides the result: no name, path or number of threads.
// Stored studies are found by it, so it must never change. That is why it has
// the preset and the plan's settings, and not the defaults that they leave.
func (t *Trial) key() string {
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
				return nil, fmt.Errorf("%s is not a plain file", path)
			}
		}
		sums = append(sums, h[path])
	}
	return sums, nil
}

// arguments returns what follows "facet fit". Each value is joined to its flag,
// and the inputs are absolute, so that no name can pass for a flag.
func (t *Trial) arguments() []string {
	args := slices.Concat(t.Files.Inputs, []string{"--method=" + t.Fit.Method, fmt.Sprint("--seed=", t.Seed)})
	for _, flag := range slices.Sorted(maps.Keys(t.Fit.Flags)) {
		for _, value := range t.Fit.Flags[flag] {
			args = append(args, "--"+flag+"="+value)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(t.Fit.Settings)) {
		args = append(args, "--set="+key+"="+t.Fit.Settings[key])
	}
	if t.Fit.MissingRate > 0 {
		args = append(args, fmt.Sprint("--missing-rate=", t.Fit.MissingRate))
	}
	switch file, name := t.Files.Labels, t.Fit.Labels; {
	case file != "" && name != "":
		args = append(args, "--labels="+file+":"+name)
	case file != "" || name != "":
		args = append(args, "--labels="+file+name)
	}
	// --force replaces what an attempt had written when it died just short of run.json.
	return append(args, "--output="+t.Dir, "--resume", "--force", "--no-report")
}
