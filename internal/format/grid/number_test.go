package grid

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

func TestParseCell(t *testing.T) {
	const no = -999 // not a number under this mark
	inf := float32(math.Inf(1))
	for _, test := range []struct {
		cell         string
		kind         kind
		point, comma float32
	}{
		{"12", whole, 12, 12},
		{"+1e3", whole, 1000, 1000},
		{"1 234", whole, 1234, 1234},
		{"-Inf", whole, -inf, -inf},
		{"1e400", whole, inf, inf},
		{"TRUE", logical, 1, 1},
		{".5", byPoint, 0.5, no},
		{"0.125", byPoint, 0.125, no},
		{"1234.125", byPoint, 1234.125, no},
		{"−2.5", byPoint, -2.5, no},
		{"1.125E+2", byPoint, 112.5, no},
		{"1,234,567", byPoint, 1234567, no},
		{"1'234.5", byPoint, 1234.5, no},
		{"1.234,5", byComma, no, 1234.5},
		{"1\u202f234,5", byComma, no, 1234.5},
		{"2,5e-1", byComma, no, 0.25},
		{"1.125", doubtPoint, 1.125, 1125},
		{"-1,125", doubtComma, -1125, -1.125},
	} {
		for mark, want := range map[byte]float32{'.': test.point, ',': test.comma} {
			got, kind, ok := parseCell([]byte(test.cell), mark)
			if !ok {
				got = no
			}
			if got != want || kind != test.kind {
				t.Errorf("%q under %q = %v of kind %d, want %v of kind %d", test.cell, mark, got, kind, want, test.kind)
			}
		}
	}
}

func TestWordsAreNotNumbers(t *testing.T) {
	for cell := range strings.SplitSeq("-|.|e5|1e|1e+|0x10|1_000|1.2.3|12%|$5|1 2|2024-01-02|<0.1|--1|1,23,4|#DIV/0!", "|") {
		if k := kindOf([]byte(cell)); k != word {
			t.Errorf("%q has kind %d, want a word", cell, k)
		}
	}
}

// The hardest numbers to round lie halfway between two float32 values.
func TestNumbersRoundAsStrconvDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 100_000 {
		below := float32(random.NormFloat64() * math.Pow10(random.IntN(10)-3))
		halfway := (float64(below) + float64(math.Nextafter32(below, math.MaxFloat32))) / 2
		cell := strconv.FormatFloat(halfway, 'f', random.IntN(21), 64)
		want, _ := strconv.ParseFloat(cell, 64)
		if got, _, ok := parseCell([]byte(cell), '.'); !ok || got != float32(want) {
			t.Fatalf("%s = %v, want %v", cell, got, float32(want))
		}
	}
}
