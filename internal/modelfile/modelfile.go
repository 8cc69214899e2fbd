// Package modelfile reads and writes model.safetensors: named float32 matrices,
// and text about them. The same content always gives the same bytes.
package modelfile

import (
	"bufio"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/nlpodyssey/safetensors"

	"github.com/facetclust/facet/internal/matrix"
)

// version is raised by any change that an older reader would misread.
const version = 1

// The metadata that this package keeps for itself.
const (
	versionKey  = "facet_format"
	checksumKey = "sha256"
)

// ErrDamaged is the cause of every error about a file that was once a model.
var ErrDamaged = errors.New("the model file is damaged (copy it again, or fit again)")

// File is the content of a model file.
type File struct {
	Metadata map[string]string
	Matrices map[string]matrix.Dense
}

// Write writes f to w.
func Write(w io.Writer, f File) error {
	tensors := make(map[string]safetensors.TensorView, len(f.Matrices))
	for name, m := range f.Matrices {
		data := make([]byte, 0, 4*len(m.Data))
		for _, x := range m.Data {
			data = binary.LittleEndian.AppendUint32(data, math.Float32bits(x))
		}
		tensor, err := safetensors.NewTensorView(safetensors.F32, []uint64{uint64(m.Rows), uint64(m.Cols)}, data)
		if err != nil {
			return fmt.Errorf("matrix %s: %w", name, err)
		}
		tensors[name] = tensor
	}
	metadata := map[string]string{versionKey: strconv.Itoa(version), checksumKey: checksum(f.Metadata, tensors)}
	maps.Copy(metadata, f.Metadata)
	return safetensors.SerializeToWriter(tensors, metadata, w)
}

// Read reads what Write wrote. It refuses a foreign, newer or damaged file.
func Read(r io.Reader) (File, error) {
	// A header of JSON follows its 8-byte size. Looking first spares reading a
	// large data file that was given by mistake.
	buffered := bufio.NewReader(r)
	if start, err := buffered.Peek(9); err == nil && start[8] != '{' {
		return File{}, errors.New("not a model file: use the model.safetensors of a fit")
	}
	content, err := io.ReadAll(buffered)
	if err != nil {
		return File{}, err
	}
	headerSize, header, err := safetensors.ReadMetadata(content)
	if err != nil {
		return File{}, fmt.Errorf("not a model file, or one that was cut short (%w): use the model.safetensors of a fit", err)
	}
	metadata := header.Metadata()
	if err := checkVersion(metadata[versionKey]); err != nil {
		return File{}, err
	}
	recorded := metadata[checksumKey]
	delete(metadata, versionKey)
	delete(metadata, checksumKey)

	data := content[8+headerSize:]
	tensors := make(map[string]safetensors.TensorView)
	for name, info := range header.Tensors() {
		tensor, err := safetensors.NewTensorView(info.DType, info.Shape, data[info.DataOffsets[0]:info.DataOffsets[1]])
		if err != nil || info.DType != safetensors.F32 || len(info.Shape) != 2 {
			return File{}, fmt.Errorf("%w: %q is not a float32 matrix", ErrDamaged, name)
		}
		tensors[name] = tensor
	}
	if checksum(metadata, tensors) != recorded {
		return File{}, fmt.Errorf("%w: its checksum does not match", ErrDamaged)
	}

	f := File{Metadata: metadata, Matrices: make(map[string]matrix.Dense, len(tensors))}
	for name, tensor := range tensors {
		f.Matrices[name] = decode(tensor)
	}
	return f, nil
}

func checkVersion(text string) error {
	found, err := strconv.Atoi(text)
	if err != nil || found < 1 {
		return errors.New("a safetensors file that Facet did not write: use the model.safetensors of a fit")
	}
	if found > version {
		return fmt.Errorf("the model has format %d, and this Facet reads up to %d: install a newer Facet", found, version)
	}
	return nil
}

func decode(tensor safetensors.TensorView) matrix.Dense {
	m := matrix.New(int(tensor.Shape()[0]), int(tensor.Shape()[1]))
	data := tensor.Data()
	for i := range m.Data {
		m.Data[i] = math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:]))
	}
	return m
}

// checksum covers all of the content. Safetensors has none of its own, and a
// flipped bit in a weight would otherwise give wrong clusters without a sign.
func checksum(metadata map[string]string, tensors map[string]safetensors.TensorView) string {
	hash := sha256.New()
	for _, key := range slices.Sorted(maps.Keys(metadata)) {
		hash.Write(fmt.Appendf(nil, "%s\x00%s\x00", key, metadata[key]))
	}
	for _, name := range slices.Sorted(maps.Keys(tensors)) {
		hash.Write(fmt.Appendf(nil, "%s\x00%d\x00", name, tensors[name].Shape()))
		hash.Write(tensors[name].Data())
	}
	return hex.EncodeToString(hash.Sum(nil))
}
