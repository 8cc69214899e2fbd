package hdf5

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"
	"strings"
	"testing"
)

func arrayAt(f *File, path string) (*Array, error) {
	hops := maxSoftLinks
	o, err := f.Root().follow(path, &hops)
	if err != nil {
		return nil, err
	}
	return o.Array()
}

func numbersAt[T Number](f *File, path string) ([]T, error) {
	a, err := arrayAt(f, path)
	if err != nil {
		return nil, err
	}
	return Numbers[T](a)
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got the error %v, want one that says %q", err, part)
		}
	}
}

func TestUnsupportedFeaturesAreNamed(t *testing.T) {
	f := openFixture(t, "refused")
	for name, feature := range map[string]string{
		"scale_offset":  "scale-offset filter",
		"blosc":         "Blosc filter",
		"external":      "external files",
		"external_link": "external link",
		"virtual":       "virtual dataset",
		"long_double":   "extended or non-IEEE",
		"opaque":        "opaque",
		"ragged":        "variable-length sequence",
		"region":        "region",
		"array":         "array values",
		"padded":        "chunks for only 200 values",
	} {
		_, err := numbersAt[float32](f, name)
		wantError(t, err, "/"+name+": ", feature)
		if !errors.Is(err, errors.ErrUnsupported) {
			t.Errorf("%v is not ErrUnsupported", err)
		}
	}
}

func TestLiesAndBombsAreRefused(t *testing.T) {
	for name, cause := range map[string]string{
		"loop":            "cycle",
		"dangling":        "/nowhere: not found",
		"promise":         "promises 100000000 values where the file holds 0",
		"chunked_promise": "promises 1000000000000000 values where the file holds 4",
		"thin":            "promises 537 MB",
		"bomb":            "expands past its stated size",
		"short":           "yields 50 bytes, not 100",
		"zeros":           "decompression bomb",
		"complex":         "compound values, not numbers",
	} {
		_, err := numbersAt[float32](openFixture(t, "refused"), name)
		wantError(t, err, cause)
	}
}

func TestNumbersThatDoNotFitAreErrors(t *testing.T) {
	f := openFixture(t, "types_new")
	_, err := numbersAt[int64](f, "numbers/big_u8")
	wantError(t, err, "/numbers/big_u8", "18446744073709551615 does not fit in int64")
	_, err = numbersAt[uint16](f, "numbers/little_i1")
	wantError(t, err, "-128 does not fit")
	_, err = numbersAt[uint64](f, "numbers/little_i1")
	wantError(t, err, "-128 does not fit in uint64")
	_, err = numbersAt[int](f, "scalar")
	wantError(t, err, "2.5 does not fit")
	_, err = numbersAt[float32](f, "numbers/little_f8")
	wantError(t, err, "does not fit in float32")

	want := []int64{-1 << 63, 1, 1<<63 - 1}
	if got, err := numbersAt[int64](f, "numbers/big_i8"); !slices.Equal(got, want) {
		t.Errorf("got %v, %v, want %v", got, err, want)
	}
}

func TestEnumerationsHaveNames(t *testing.T) {
	got, err := must(arrayAt(openFixture(t, "types_old"), "enum")).Strings()
	if want := []string{"seven", "minus two", "seven"}; !slices.Equal(got, want) {
		t.Errorf("got %q, %v, want %q", got, err, want)
	}
}

func TestAbsentThingsAreNotFound(t *testing.T) {
	f := openFixture(t, "types_old")
	_, member := f.Root().Child("line\nbreak")
	_, attribute := f.Root().Attribute("line\nbreak")
	_, field := must(arrayAt(f, "compound")).Field("line\nbreak")
	for _, err := range []error{member, attribute, field} {
		if !errors.Is(err, ErrNotFound) || strings.Contains(err.Error(), "\n") {
			t.Errorf("got %q, want ErrNotFound on one line", err)
		}
	}
}

func TestOtherAndTruncatedFilesAreRefused(t *testing.T) {
	_, err := openBytes(bytes.Repeat([]byte("id,x\n"), 500))
	wantError(t, err, "not an HDF5 file")
	for _, name := range []string{"types_old", "types_new", "types_user_block"} {
		data := fixture(name)
		_, err := openBytes(data[:len(data)-1])
		wantError(t, err, "cut short")
	}
}

func TestFileThatWasNeverClosedIsRefused(t *testing.T) {
	const flagsAt = 11
	data := fixture("types_new")
	data[flagsAt] = openForWriting
	_, err := openBytes(data)
	wantError(t, err, "open for writing")
}

// readErrors reads all of a file, and returns all that went wrong.
func readErrors(data []byte) error {
	f, err := openBytes(data)
	if err != nil {
		return err
	}
	s := survey{digests: map[string]string{}, visits: 1000}
	s.add(f.Root(), "")
	return errors.Join(s.errs...)
}

func TestDamagedMetadataFailsItsChecksum(t *testing.T) {
	for name, signatures := range map[string][]string{
		"small_crowds": {"OHDR", "FRHP", "FHDB", "FHIB", "BTIN", "BTLF", "EAHD", "EAIB", "EASB", "EADB"},
		"layouts_new":  {"FADB"},
	} {
		for _, signature := range signatures {
			t.Run(signature, func(t *testing.T) {
				data := fixture(name)
				data[bytes.Index(data, []byte(signature))+24] ^= 1
				wantError(t, readErrors(data), "fails its checksum")
			})
		}
	}
}

func TestDamagedChunkFailsItsChecksum(t *testing.T) {
	data := fixture("layouts_old")
	stored := []byte("checked!")
	data[bytes.Index(data, stored)] ^= 1
	wantError(t, readErrors(data), "/checked", "Fletcher-32")
}

func TestCycleInATreeIsRefused(t *testing.T) {
	const levelAt, firstChildAt = 5, 32
	data := fixture("types_old")
	node := bytes.Index(data, []byte("TREE"))
	data[node+levelAt] = 1
	data[node+levelAt+1] = 1 // one child
	binary.LittleEndian.PutUint64(data[node+firstChildAt:], uint64(node))
	wantError(t, readErrors(data), "cycle")
}

func TestCycleOfHeaderContinuationsIsRefused(t *testing.T) {
	data := fixture("types_old")
	root := must(openBytes(data)).Root()
	pointer := root.header.messages[continuationMessage][0].data
	at := bytes.Index(data, pointer)
	// Make the continuation a block that holds only the message that points to it.
	binary.LittleEndian.PutUint64(data[at:], uint64(at-8))
	binary.LittleEndian.PutUint64(data[at+8:], 24)
	wantError(t, readErrors(data), "cycle")
}
