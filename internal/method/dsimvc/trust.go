package dsimvc

import (
	"github.com/facetclust/facet/internal/nn"
	"github.com/facetclust/facet/internal/tensor"
)

// probeLength is how far the finite difference moves the parameters, as one vector.
const probeLength = 1e-3

// trust is the network that says how much an imputed sample counts.
type trust struct {
	net *nn.Network
	mlp nn.MLP
}

// newTrust adds the layers to net, which must hold no others.
func newTrust(net *nn.Network, k, hidden int) trust {
	return trust{net, net.MLP("trust", []int{k, hidden, 1}, nn.Activation{})}
}

// shares is a weigher: t = sigmoid(trust(q)), normalised to sum 1.
func (t trust) shares(q *tensor.Tensor) *tensor.Tensor {
	weights := t.mlp.Apply(q).Sigmoid()
	return weights.Div(weights.Sum())
}

func (t trust) owns(parameter *tensor.Variable) bool {
	for _, v := range t.net.Variables() {
		if v == parameter {
			return true
		}
	}
	return false
}

// gradient is a loss's gradient for one parameter.
type gradient struct {
	parameter *tensor.Variable
	value     *tensor.Tensor
}

// gradients traces a loss's gradients: those for θ, and those for the trust network.
func (t trust) gradients(loss *tensor.Tensor) (theta, own []gradient) {
	loss.Graph().Backward(loss, func(parameter *tensor.Variable, value *tensor.Tensor) {
		if t.owns(parameter) {
			own = append(own, gradient{parameter, value})
		} else {
			theta = append(theta, gradient{parameter, value})
		}
	})
	return theta, own
}

// move makes the layers traced from now on read θ + distance·direction. θ itself stays.
func move(direction []gradient, distance *tensor.Tensor, wantGrad bool) {
	g := distance.Graph()
	for _, d := range direction {
		g.Substitute(d.parameter, g.Read(d.parameter).Add(d.value.Mul(distance)), wantGrad)
	}
}

// virtualStep moves to θ′ = θ − rate·∇θ loss.
func (t trust) virtualStep(n network, loss *tensor.Tensor) {
	slope, _ := t.gradients(loss)
	move(slope, loss.Graph().Scalar(-n.VirtualRate), true)
}

// metaGradients traces the gradients, for the trust network, of complete(θ′), where
// θ′ = θ − rate·∇θ(complete + imputed) is a virtual step. With u = ∇complete(θ′), they are
// −rate times the derivative of ∇trust imputed(θ) along u. That is taken as a central
// difference, so no second derivatives are needed.
func (t trust) metaGradients(n network, complete, imputed []*tensor.Tensor) []gradient {
	g := complete[0].Graph()
	firstMask := g.Masks
	imputedLoss := func() *tensor.Tensor {
		g.Masks = firstMask // All three passes must be of one function, dropout included.
		return n.batchLoss(imputed, t.shares)
	}

	t.virtualStep(n, imputedLoss().Add(n.batchLoss(complete, nil)))
	u, _ := t.gradients(n.batchLoss(complete, nil))
	squares := nn.SumOver(len(u), func(i int) *tensor.Tensor { return u[i].value.Square().Sum() })
	e := g.Scalar(probeLength).Div(squares.AtLeast(1e-24).Sqrt())

	g.Exact = true // Rounding to bfloat16 would swamp the difference.
	move(u, e, false)
	_, ahead := t.gradients(imputedLoss())
	move(u, e.Neg(), false)
	_, behind := t.gradients(imputedLoss())

	meta := make([]gradient, len(ahead))
	for i, a := range ahead {
		meta[i] = gradient{a.parameter, a.value.Sub(behind[i].value).Div(e).Scale(-n.VirtualRate / 2)}
	}
	return meta
}

// trustStep is one compiled step of Adam on the meta-gradients.
type trustStep struct {
	*tensor.Program
	update *nn.Update
}

// newStep ends the graph that holds the two batches.
func (t trust) newStep(n network, complete, imputed []*tensor.Tensor) trustStep {
	meta := t.metaGradients(n, complete, imputed)
	update := nn.NewAdam(n.engine, n.TrustRate).NewUpdate(len(meta))
	for _, m := range meta {
		update.Apply(m.parameter, m.value)
	}
	return trustStep{complete[0].Graph().Compile(), update}
}

func (s trustStep) run() error {
	s.update.Advance()
	return s.Run()
}
