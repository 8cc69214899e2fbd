package hdf5

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The files and their digests are made by testdata/generate.py.
func TestReadsWhatH5pyReads(t *testing.T) {
	manifests, err := filepath.Glob("testdata/*.json")
	if err != nil || len(manifests) == 0 {
		t.Fatalf("no manifests: %v", err)
	}
	for _, manifest := range manifests {
		name := strings.TrimSuffix(filepath.Base(manifest), ".json")
		t.Run(name, func(t *testing.T) {
			var want map[string]string
			if err := json.Unmarshal(must(os.ReadFile(manifest)), &want); err != nil {
				t.Fatal(err)
			}
			got := survey{digests: map[string]string{}, visits: 1000}
			got.add(openFixture(t, name).Root(), "")
			if err := errors.Join(got.errs...); err != nil {
				t.Fatal(err)
			}
			for path, digest := range want {
				if got.digests[path] != digest {
					t.Errorf("%s has the digest %q, and in h5py %q", path, got.digests[path], digest)
				}
			}
			if len(got.digests) != len(want) {
				t.Errorf("found %d items, and h5py %d", len(got.digests), len(want))
			}
		})
	}
}

// survey reads all of a file, and digests it as testdata/generate.py does.
type survey struct {
	digests map[string]string
	errs    []error
	// visits is how many more objects to look at: groups may form cycles.
	visits int
	// maxLength, if set, is the length of the arrays that are too slow to spell out.
	maxLength int
}

func (s *survey) ok(err error) bool {
	if err != nil {
		s.errs = append(s.errs, err)
	}
	return err == nil
}

func (s *survey) record(path, text string) {
	s.digests[path] = fmt.Sprintf("%.6x", sha256.Sum256([]byte(text)))
}

func (s *survey) add(o *Object, path string) {
	const crowd = 1000
	if s.visits--; s.visits < 0 {
		return
	}
	attributes, err := o.attributes()
	s.ok(err)
	for name := range attributes {
		if a, err := o.Attribute(name); s.ok(err) {
			s.record(path+"@"+name, s.describe(a))
		}
	}
	if o.header.has(layoutMessage) {
		if a, err := o.Array(); s.ok(err) {
			s.record(path, s.describe(a))
		}
	}
	if !o.IsGroup() {
		return
	}
	names, err := o.Names()
	s.ok(err)
	s.record(path+"/", strings.Join(names, "\n"))
	for _, name := range names {
		if child, err := o.Child(name); s.ok(err) && len(names) < crowd {
			s.add(child, path+"/"+name)
		}
	}
}

func (s *survey) describe(a *Array) string {
	var text strings.Builder
	if a.Class == Compound {
		for _, name := range a.Fields() {
			fmt.Fprintf(&text, "%s:%s", name, s.describe(must(a.Field(name))))
		}
		return text.String()
	}
	if s.maxLength > 0 && a.Len() >= s.maxLength {
		_, err := a.locate()
		s.ok(err)
		return ""
	}
	fmt.Fprint(&text, a.Shape)
	switch a.Class {
	case String:
		values, err := a.Strings()
		s.ok(err)
		for _, value := range values {
			fmt.Fprintln(&text, value)
		}
	case ObjectReference:
		refs, err := a.References()
		s.ok(err)
		for _, ref := range refs {
			if o, err := a.file.Resolve(ref); s.ok(err) {
				fmt.Fprintln(&text, o.Reference())
			}
		}
	default:
		values, err := Numbers[float64](a)
		s.ok(err)
		for _, value := range values {
			if math.IsNaN(value) {
				fmt.Fprintln(&text, value)
			} else {
				fmt.Fprintln(&text, math.Float64bits(value))
			}
		}
	}
	return text.String()
}

func fixture(name string) []byte {
	packed := must(os.ReadFile(filepath.Join("testdata", name+".h5.gz")))
	return must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(packed)))))
}

func openBytes(data []byte) (*File, error) { return Open(bytes.NewReader(data), int64(len(data))) }

func openFixture(t *testing.T, name string) *File {
	t.Helper()
	f, err := openBytes(fixture(name))
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
