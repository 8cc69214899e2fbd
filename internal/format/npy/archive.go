package npy

import (
	"archive/zip"
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/klauspost/compress/flate"

	"github.com/facetclust/facet/internal/format"
	"github.com/facetclust/facet/internal/format/packed"
)

// archive is an .npz file: a zip file with one .npy file an array.
type archive struct {
	// names lists the arrays in the order saved.
	names   []string
	members map[string]*zip.File
	budget  *format.Budget
}

func readArchive(file *io.SectionReader, name string) ([]format.Variable, error) {
	z, err := openArchive(file)
	if err != nil {
		return nil, err
	}
	if z.isSparse() {
		variable, err := z.readSparse()
		variable.Name = name
		return []format.Variable{variable}, err
	}
	variables := make([]format.Variable, len(z.names))
	for i, name := range z.names {
		if variables[i], err = z.readVariable(file, name); err != nil {
			return nil, err
		}
		variables[i].Name = name
	}
	return variables, nil
}

// readVariable reads a member, or maps it if numpy.savez left it uncompressed.
func (z *archive) readVariable(file *io.SectionReader, name string) (format.Variable, error) {
	offset, err := z.members[name].DataOffset()
	if err != nil || z.members[name].Method != zip.Store {
		return readMember(z, name, (*array).variable)
	}
	return readMember(z, name, func(a *array, budget *format.Budget) (format.Variable, error) {
		variable, err := a.variableAt(file, offset, budget)
		if mapped, ok := variable.Numbers.(*packed.Mapped); ok {
			// The checksum needs the bytes all the same.
			rows, cols := mapped.Dims()
			if _, err := io.CopyN(io.Discard, a.data.From, int64(rows*cols*a.data.Size)); err != nil {
				return format.Variable{}, format.Damaged("%w", err)
			}
		}
		return variable, err
	})
}

// openArchive checks the sizes of all members, so that a bomb is refused before anything is inflated.
func openArchive(file *io.SectionReader) (*archive, error) {
	directory, err := zip.NewReader(file, file.Size())
	if err != nil {
		return nil, format.Damaged("%w", err)
	}
	if len(directory.File) > format.MaxVariables {
		return nil, format.ErrTooManyVariables
	}
	directory.RegisterDecompressor(zip.Deflate, flate.NewReader) // faster than the standard library's
	z := &archive{members: map[string]*zip.File{}, budget: format.NewBudget()}
	unclaimed := uint64(file.Size())
	for _, member := range directory.File {
		name, isArray := strings.CutSuffix(member.Name, ".npy")
		if !isArray {
			continue
		}
		if z.members[name] != nil {
			return nil, fmt.Errorf("two arrays are named %q; save them under different names", name)
		}
		// Members that overlap could inflate the same bytes over and over.
		if member.CompressedSize64 > unclaimed {
			return nil, format.Damaged("the arrays claim more bytes than the file has")
		}
		unclaimed -= member.CompressedSize64
		if err := z.budget.CheckInflation(int64(member.CompressedSize64), int64(member.UncompressedSize64)); err != nil {
			return nil, inArray(name, err)
		}
		z.names, z.members[name] = append(z.names, name), member
	}
	if len(z.names) == 0 {
		return nil, errors.New("the zip file holds no NumPy arrays; write them with numpy.savez")
	}
	return z, nil
}

// readMember opens an array, hands it to read, and verifies its checksum.
func readMember[T any](z *archive, name string, read func(*array, *format.Budget) (T, error)) (result T, err error) {
	defer func() {
		if err != nil {
			err = inArray(name, err)
		}
	}()
	member := z.members[name]
	if member == nil {
		return result, format.Damaged("it is absent")
	}
	content, err := member.Open()
	if err != nil {
		return result, format.Damaged("%w", err)
	}
	defer content.Close()
	buffered := bufio.NewReader(content)
	stored, err := openArray(buffered, int64(member.UncompressedSize64))
	if err != nil {
		return result, err
	}
	if result, err = read(stored, z.budget); err != nil || stored.skipped != "" {
		return result, err
	}
	switch _, err := buffered.ReadByte(); {
	case err == nil:
		return result, format.Damaged("there is more data than the header says")
	case !errors.Is(err, io.EOF):
		return result, format.Damaged("%w", err)
	}
	return result, nil
}

func inArray(name string, err error) error { return fmt.Errorf("array %q: %w", name, err) }
