package auto

import (
	"slices"
	"testing"
)

func TestTheCommonestAnswerWinsOnlyAmongNearlyEqualMerits(t *testing.T) {
	common, lone := []int{0, 0, 0, 0, 1, 1, 1, 1}, []int{0, 0, 1, 1, 0, 0, 1, 1}
	for _, c := range []struct {
		loneMerit float64
		want      []int
	}{{0.5, common}, {1.01, common}, {1.1, lone}} {
		members := []member{{lone, c.loneMerit}, {common, 1}, {common, 1}, {common, 1}}
		if got := representative(members).clusters; !slices.Equal(got, c.want) {
			t.Errorf("a member of merit %g beside three of merit 1: got %v", c.loneMerit, got)
		}
	}
}
