package facet

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"

	"github.com/facetclust/facet/dataset"
	"github.com/facetclust/facet/internal/backend"
	"github.com/facetclust/facet/internal/backend/cpu"
	"github.com/facetclust/facet/internal/method"
	"github.com/facetclust/facet/internal/nn"
)

// Predict places the samples of data, each on its own. Views and features are
// matched to the model's by name where both have names, and otherwise by position.
// If data has Batches, their effects are removed: a batch of the training data's by what the fit
// learned, and any other by what its samples in this call show.
//
// The first call compiles the model, and later ones reuse that. Each concurrent call
// works on a compiled copy of its own, and the model keeps up to one for each core.
func (m *Model) Predict(ctx context.Context, data *dataset.Data, hardware Hardware) (*Prediction, error) {
	if m.method == nil {
		return nil, errNotFitted
	}
	if data == nil {
		return nil, errNoData
	}
	if err := hardware.Validate(); err != nil {
		return nil, err
	}
	data, err := data.Match(m.views)
	if err != nil {
		return nil, err
	}
	if err := m.checkMissing(data); err != nil {
		return nil, err
	}
	warnings, err := m.admitBatches(data)
	if err != nil {
		return nil, err
	}
	c := m.idle.take(hardware.threads())
	placed, err := c.predict(ctx, m, data)
	bad, notFinite := errors.AsType[*nn.NotFiniteError](err)
	if notFinite && bad.Row < len(data.IDs) {
		bad.ID = data.IDs[bad.Row]
	}
	// After any other error, the device may be unusable.
	m.idle.release(c, err == nil || c.place != nil && (notFinite || ctx.Err() != nil))
	if err := cmp.Or(data.Err(), err); err != nil {
		return nil, err
	}
	p := m.publish(placed)
	m.discountGaps(data, p.Confidence)
	p.Warnings = slices.Concat(data.Warnings, warnings)
	err = m.addNovelty(ctx, data, hardware.threads(), p)
	if err := cmp.Or(data.Err(), err); err != nil {
		return nil, err
	}
	return p, nil
}

// compiled is a model on a device. It serves one call at a time.
type compiled struct {
	device  backend.Device
	threads int
	// embed and place are nil until the first call.
	embed method.Predictor
	place method.Placer
}

func (c *compiled) predict(ctx context.Context, m *Model, data *dataset.Data) (_ method.Prediction, err error) {
	job := m.job(data, c.device, c.threads)
	if c.place == nil {
		if c.embed, err = m.method.Compile(ctx, job, m.state); err != nil {
			return method.Prediction{}, err
		}
		place, err := method.NewPlacer(ctx, m.method.Info(), m.rule, c.threads)
		if err != nil {
			return method.Prediction{}, err
		}
		c.place = place
	}
	if job.Batches != nil {
		if job, err = job.ExtendCorrections(ctx); err != nil {
			return method.Prediction{}, err
		}
	}
	embedded, err := c.embed(ctx, job)
	if err != nil {
		return method.Prediction{}, err
	}
	return c.place(ctx, embedded)
}

// idleCopies holds the compiled copies of a model that no call is using, the latest last.
type idleCopies struct {
	sync.Mutex
	copies []*compiled
}

// keepCopies gives the model a store of compiled copies, whose devices are closed when the model is collected.
func (m *Model) keepCopies() {
	m.idle = &idleCopies{}
	runtime.AddCleanup(m, func(idle *idleCopies) {
		idle.Lock()
		defer idle.Unlock()
		for _, c := range idle.copies {
			c.close()
		}
		idle.copies = nil
	}, m.idle)
}

// take returns a copy that runs on so many threads, which may be a new one.
func (idle *idleCopies) take(threads int) *compiled {
	idle.Lock()
	defer idle.Unlock()
	for i, c := range slices.Backward(idle.copies) {
		if c.threads == threads {
			idle.copies = slices.Delete(idle.copies, i, i+1)
			return c
		}
	}
	return &compiled{device: cpu.New(threads, backend.F32), threads: threads}
}

// release keeps a copy that is still usable, in place of the oldest if there is one for each core already.
func (idle *idleCopies) release(c *compiled, usable bool) {
	if !usable {
		c.close()
		return
	}
	idle.Lock()
	defer idle.Unlock()
	if idle.copies = append(idle.copies, c); len(idle.copies) > runtime.GOMAXPROCS(0) {
		idle.copies[0].close()
		idle.copies = slices.Delete(idle.copies, 0, 1)
	}
}

// close has nobody to tell of an error, and every result is already off the device.
func (c *compiled) close() { _ = c.device.Close() }
