package study

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/facetclust/facet/internal/output"
)

// Trials that differ only in what follows training, such as their partition, are siblings. The
// first to run trains, and the others take its model. Their results are those of whole fits.

// trainingLockFile lies in the folder of the first sibling, and is held by whichever is training.
const trainingLockFile = "training.lock"

// findSiblings sets the Siblings of the trials that have any.
func findSiblings(trials []*Trial) {
	byTraining := make(map[string][]*Trial)
	for _, t := range trials {
		if training, shared := t.Fit.Training(); shared && t.unreadable == nil {
			trainer := *t
			trainer.Fit = training
			byTraining[trainer.identity()] = append(byTraining[trainer.identity()], t)
		}
	}
	for _, siblings := range byTraining {
		if len(siblings) == 1 {
			continue
		}
		// A trial that tracks its scores has to train, so it comes before those that need not.
		var tracking, others []string
		for _, t := range siblings {
			if t.Fit.Tracks() {
				tracking = append(tracking, t.Key)
			} else {
				others = append(others, t.Key)
			}
		}
		keys := slices.Concat(tracking, others)
		for _, t := range siblings {
			t.Siblings = keys
		}
	}
}

// startingOrder returns the places of the trials. Those that would wait for a sibling come last.
func (s *Study) startingOrder() []int {
	var leading, following []int
	for i, t := range s.Trials {
		if t.Siblings == nil || t.Siblings[0] == t.Key {
			leading = append(leading, i)
		} else {
			following = append(following, i)
		}
	}
	return append(leading, following...)
}

// awaitTraining returns the folder of a sibling's finished fit, and waits for one that is training. If
// there is none, it returns "", and the siblings wait for this trial until done is called.
func (t *Trial) awaitTraining(ctx context.Context) (dir string, done func(), err error) {
	if t.Siblings == nil {
		return "", func() {}, nil
	}
	if dir := t.trainedSibling(); dir != "" {
		return dir, func() {}, nil
	}
	held, err := awaitLock(ctx, filepath.Join(t.siblingDir(t.Siblings[0]), trainingLockFile))
	if err != nil {
		return "", nil, err
	}
	if dir = t.trainedSibling(); dir != "" {
		return dir, func() {}, held.Close()
	}
	return "", func() { held.Close() }, nil
}

func (t *Trial) siblingDir(key string) string { return filepath.Join(filepath.Dir(t.Dir), key) }

// trainedSibling passes over the fits whose models were deleted to save space.
func (t *Trial) trainedSibling() (dir string) {
	if t.Fit.Tracks() {
		return ""
	}
	for _, key := range t.Siblings {
		sibling := Trial{Dir: t.siblingDir(key)}
		if _, err := os.Stat(sibling.path(output.ModelFile)); err != nil {
			continue
		}
		if _, err := sibling.result(); err == nil {
			return sibling.Dir
		}
	}
	return ""
}
