package fault_test

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/facetclust/facet/fault"
)

func TestOptionsAreSpelledAnewThroughAnyWrapping(t *testing.T) {
	inner := fault.Input.Errorf("column %q is odd: %w; use %v", "Options.Drop", io.EOF, fault.Field("Options.Drop").Is("a"))
	err := errors.Join(fault.Usage.Errorf("%v: %w", fault.Field("Options.Views"), fmt.Errorf("a.csv: %w", inner)), io.ErrClosedPipe)
	flag := func(o fault.Option) string {
		return strings.TrimSpace("--" + strings.ToLower(strings.TrimPrefix(o.Field, "Options.")) + " " + o.Value)
	}
	if got, want := fault.Message(err, flag), "--views: a.csv: column \"Options.Drop\" is odd: EOF; use --drop a\n"+io.ErrClosedPipe.Error(); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got, want := inner.Error(), `column "Options.Drop" is odd: EOF; use Options.Drop = a`; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if !errors.Is(err, io.EOF) {
		t.Error("the cause is lost")
	}
}

func TestKindOf(t *testing.T) {
	_, absent := os.Open(t.TempDir() + "/absent")
	for want, err := range map[fault.Kind]error{
		fault.Limit: fmt.Errorf("a.csv: %w", fault.Limit.Errorf("too large")), fault.File: absent, fault.Failure: io.EOF,
	} {
		if got := fault.KindOf(err); got != want {
			t.Errorf("%v is of kind %s, want %s", err, got, want)
		}
	}
}
