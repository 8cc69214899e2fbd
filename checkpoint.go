package facet

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"sync"
	"time"

	"github.com/facetclust/facet/dataset"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/modelfile"
	"github.com/facetclust/facet/internal/nn"
)

// CheckpointOptions lets a fit stop and go on later. The zero value takes none.
type CheckpointOptions struct {
	// Save, if set, stores a checkpoint by calling write once. Fit calls it between
	// two steps of training, when its context ends, and before it returns from a long
	// fit, in case the result cannot be stored. An error ends the fit.
	Save func(write func(io.Writer) error) error `json:"-"`
	// Every is the time between checkpoints. 0 means a minute.
	Every time.Duration `json:"every_ns,omitempty"`
	// Resume, if set, is a checkpoint of a fit with the same data and Config. On the
	// same kind of CPU, the result is that of an unbroken fit, byte for byte.
	Resume *Checkpoint `json:"-"`
}

// ErrCheckpoint is wrapped by the errors about a checkpoint that is damaged or of another fit.
var ErrCheckpoint = errors.New("cannot resume")

// Checkpoint is an unfinished fit. Get one from LoadCheckpoint.
type Checkpoint struct {
	version  int
	progress savedProgress
	matrices map[string]matrix.Dense
}

// LoadCheckpoint reads what was written for CheckpointOptions.Save. It refuses a damaged
// file, and one that needs a newer Facet.
func LoadCheckpoint(r io.Reader) (*Checkpoint, error) {
	file, err := modelfile.Checkpoint.Read(r)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrCheckpoint, err)
	}
	c := &Checkpoint{version: file.Version, matrices: file.Matrices}
	if err := json.Unmarshal([]byte(file.Metadata[progressKey]), &c.progress); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrCheckpoint, modelfile.Checkpoint.Damaged(err))
	}
	if file.Version == 1 {
		c.upgrade()
	}
	return c, nil
}

// Precision returns what the checkpoint was trained in, "f32" or "bf16". The resumed fit must use the same.
func (c *Checkpoint) Precision() string { return c.progress.Identity.Choices[precisionChoice] }

// progressKey names the metadata of a checkpoint file, which is a savedProgress as JSON.
const progressKey = "progress"

// savedProgress is all of a checkpoint but its matrices.
type savedProgress struct {
	Identity  identity      `json:"identity"`
	Bookmarks []nn.Bookmark `json:"bookmarks"`
	Past      past          `json:"past"`
	// BorrowedK, if set, is the k that the method has trained on, which the default method might no longer choose.
	BorrowedK int `json:"borrowed_k,omitempty"`
}

// checkpointer takes the checkpoints of one fit.
type checkpointer struct {
	store    func(write func(io.Writer) error) error
	data     *dataset.Data
	journal  *nn.Journal
	recorder *recorder
	// identity reads all of the data, which a short fit never needs to do.
	identity  func() identity
	lastSave  time.Time
	borrowedK int
}

// newCheckpointer also gives the recorder the past of a resumed fit.
func newCheckpointer(options CheckpointOptions, data *dataset.Data, identify func() identity, r *recorder) (*checkpointer, error) {
	c := &checkpointer{store: options.Save, data: data, journal: &nn.Journal{}, recorder: r, identity: sync.OnceValue(identify), lastSave: time.Now()}
	if from := options.Resume; from != nil {
		id := c.identity()
		if from.version == 1 {
			id.Data = hashCells(data)
		}
		if err := id.admit(from.progress.Identity); err != nil {
			return nil, fmt.Errorf("%w: %w", ErrCheckpoint, err)
		}
		c.journal, r.earlier = nn.ResumeJournal(from.progress.Bookmarks, maps.Clone(from.matrices)), from.progress.Past
		c.borrowedK = from.progress.BorrowedK
	}
	every := cmp.Or(options.Every, time.Minute)
	c.journal.AfterStep = func() error { return c.saveIfOlder(every) }
	return c, nil
}

// worthSaving is the work that earns a last checkpoint when a fit is done.
const worthSaving = 10 * time.Second

func (c *checkpointer) saveIfOlder(age time.Duration) error {
	if time.Since(c.lastSave) < age {
		return nil
	}
	return c.save()
}

// save takes a checkpoint, unless the last one is still up to date.
func (c *checkpointer) save() error {
	if c.store == nil || !c.journal.Advanced() {
		return nil
	}
	// Weights that were trained on a file as it changed must not be kept.
	if err := c.data.Err(); err != nil {
		return err
	}
	bookmarks, kept := c.journal.Snapshot()
	progress, err := json.Marshal(savedProgress{c.identity(), bookmarks, c.recorder.past(), c.borrowedK})
	if err != nil {
		return err
	}
	matrices := make(map[string]modelfile.Lazy, len(kept))
	for _, k := range kept {
		matrices[k.Name] = modelfile.Lazy{Rows: k.Rows, Cols: k.Cols, Get: k.Get}
	}
	err = c.store(func(w io.Writer) error {
		return cmp.Or(modelfile.Checkpoint.WriteLazily(w, map[string]string{progressKey: string(progress)}, matrices), c.journal.Err())
	})
	c.lastSave = time.Now()
	return err
}
