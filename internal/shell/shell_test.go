package shell

import "testing"

func TestQuoteChangesOnlyWhatAShellWould(t *testing.T) {
	for word, want := range map[string]string{
		"2:12": "2:12", "hidden=8,8": "hidden=8,8", "my file": "'my file'", "it's": `'it'\''s'`, "$(rm)": "'$(rm)'", "=x": "'=x'", "": "''",
	} {
		if got := Quote(word); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
