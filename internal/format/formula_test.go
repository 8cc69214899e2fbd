package format_test

import (
	"testing"

	"github.com/facetclust/facet/internal/format"
)

func TestFormulasAreEscapedReversibly(t *testing.T) {
	for text, want := range map[string]string{
		"=1+1": "'=1+1", "+A1": "'+A1", "-2+3": "'-2+3", "@SUM(A1)": "'@SUM(A1)", "\tx": "'\tx", " =1": "' =1",
		"'=1": "''=1", "'-5": "''-5",
		"": "", "'": "'", "007": "007", "-5": "-5", "a=b": "a=b", "'t Hooft": "'t Hooft",
	} {
		cell := format.EscapeFormula(text)
		if back := format.UnescapeFormula(cell); cell != want || back != text {
			t.Errorf("%q became %q and then %q, want %q and then itself", text, cell, back, want)
		}
	}
}
