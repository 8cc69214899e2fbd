package setting_test

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/facetclust/facet/internal/setting"
)

type training struct {
	Epochs int     `set:"epochs" help:"passes over the data" min:"1"`
	Rate   float64 `set:"learning-rate" help:"step size" above:"0" max:"1"`
}

type side string

type settings struct {
	training
	Hidden []int   `set:"hidden" help:"widths" min:"1"`
	Linear bool    `set:"linear" help:"no hidden layers"`
	Side   side    `set:"side" help:"where negatives come from" choices:"own,other"`
	Weight float64 `set:"weight" help:"unbounded"`
	Fixed  int
}

func defaults() *settings {
	return &settings{training: training{Epochs: 5, Rate: 1e-3}, Hidden: []int{8, 4}, Side: "own"}
}

func TestListFollowsTheDeclaration(t *testing.T) {
	var got []string
	for _, s := range setting.List(defaults()) {
		got = append(got, s.Key+"="+s.Text())
	}
	want := "epochs=5 learning-rate=0.001 hidden=8,4 linear=false side=own weight=0"
	if strings.Join(got, " ") != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestANamedStringIsListedAsAPlainOne(t *testing.T) {
	if got := setting.Values(defaults())["side"]; got != "own" {
		t.Errorf("got the %T %[1]v, want the string own", got)
	}
}

func TestChangesSurviveJSON(t *testing.T) {
	for text, hidden := range map[string][]int{"3, 2,1": {3, 2, 1}, "": {}} {
		changed := defaults()
		err := setting.Apply(changed, map[string]string{
			"epochs": "2000000", "learning-rate": "3e-9", "hidden": text, "linear": "true", "side": "other",
		})
		want := &settings{training: training{Epochs: 2000000, Rate: 3e-9}, Hidden: hidden, Linear: true, Side: "other"}
		if err != nil || !reflect.DeepEqual(changed, want) {
			t.Fatalf("Apply gave %+v, %v, want %+v", changed, err, want)
		}
		object, err := json.Marshal(setting.Values(changed))
		if err != nil {
			t.Fatal(err)
		}
		decoded := defaults()
		if err := setting.Decode(decoded, object); err != nil || !reflect.DeepEqual(decoded, want) {
			t.Errorf("Decode(%s) gave %+v, %v", object, decoded, err)
		}
	}
}

func TestMistakesAreExplainedAndChangeNothing(t *testing.T) {
	for _, c := range []struct{ key, value, want string }{
		{"epoch", "3", `did you mean "epochs"?`},
		{"Learning_Rate", "3", `did you mean "learning-rate"?`},
		{"lrate", "3", `did you mean "learning-rate"?`},
		{"hiden", "3", `did you mean "hidden"?`},
		{"epochs", "0", `epochs must be a whole number, at least 1, not "0"`},
		{"epochs", "1.5", "a whole number"},
		{"learning-rate", "0", "a number, above 0 and at most 1"},
		{"learning-rate", "2", "at most 1"},
		{"weight", "NaN", "a number"},
		{"weight", "inf", "a number"},
		{"hidden", "4,0", "each at least 1"},
		{"hidden", "4,,2", "commas between them"},
		{"linear", "maybe", "true or false"},
		{"side", "both", "one of own, other"},
	} {
		s := defaults()
		err := setting.Set(s, c.key, c.value)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s=%s: got %v, want %q", c.key, c.value, err, c.want)
		}
		if !reflect.DeepEqual(s, defaults()) {
			t.Errorf("%s=%s changed the settings to %+v", c.key, c.value, s)
		}
	}
}

func TestDecodeChecksValues(t *testing.T) {
	for _, object := range []string{`{"epochs":-1}`, `{"hidden":[0]}`, `{"future":1}`, `[]`} {
		if err := setting.Decode(defaults(), []byte(object)); err == nil {
			t.Errorf("%s was accepted", object)
		}
	}
}
