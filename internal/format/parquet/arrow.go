package parquet

import (
	"encoding/base64"
	"encoding/binary"

	"github.com/parquet-go/parquet-go"
)

// arrowDurations returns the names of the columns of durations and periods. Parquet has no such
// types, so pyarrow and Polars store integers, and say what they are in an Arrow schema.
func arrowDurations(file *parquet.File) map[string]bool {
	// The positions of fields, and the number of a type, in Arrow's Message.fbs and Schema.fbs.
	const (
		messageHeader, schemaFields                = 2, 1
		fieldName, fieldType, fieldMetadata, value = 0, 2, 6, 1
		duration                                   = 18
	)
	encoded, _ := file.Lookup("ARROW:schema")
	message, _ := base64.StdEncoding.DecodeString(encoded)
	if len(message) < 12 {
		return nil
	}
	// The message follows its length, which since Arrow 0.15 follows a mark.
	if string(message[:4]) == "\xff\xff\xff\xff" {
		message = message[4:]
	}
	names := make(map[string]bool)
	for _, field := range (flat{message, 4}).follow().field(messageHeader).follow().field(schemaFields).tables() {
		isDuration := field.field(fieldType).number(1) == duration
		for _, pair := range field.field(fieldMetadata).tables() {
			isDuration = isDuration || string(pair.field(value).bytes()) == "pandas.period"
		}
		if isDuration {
			names[string(field.field(fieldName).bytes())] = true
		}
	}
	return names
}

// flat is a position in a FlatBuffer. What is absent or lies outside the buffer reads as zero.
type flat struct {
	buffer []byte
	at     int
}

func (f flat) plus(offset int) flat { return flat{f.buffer, f.at + offset} }

// number reads a little-endian integer of 1, 2 or 4 bytes. The last is signed.
func (f flat) number(size int) int {
	var raw [4]byte
	if f.at >= 0 && f.at+size <= len(f.buffer) {
		copy(raw[:size], f.buffer[f.at:])
	}
	return int(int32(binary.LittleEndian.Uint32(raw[:])))
}

func (f flat) follow() flat { return f.plus(f.number(4)) }

// field finds a field of the table at f, through the table's list of offsets.
func (f flat) field(position int) flat {
	offsets, slot := f.plus(-f.number(4)), 4+2*position
	if offset := offsets.plus(slot).number(2); slot < offsets.number(2) && offset > 0 {
		return f.plus(offset)
	}
	return flat{}
}

// vector follows a field to a vector of elements of the given size, and returns the first and their number.
func (f flat) vector(size int) (first flat, length int) {
	first, length = f.follow().plus(4), f.follow().number(4)
	if length <= 0 || first.at+size*length > len(f.buffer) {
		return flat{}, 0
	}
	return first, length
}

func (f flat) bytes() []byte {
	first, length := f.vector(1)
	return first.buffer[first.at:][:length]
}

func (f flat) tables() []flat {
	first, length := f.vector(4)
	tables := make([]flat, length)
	for i := range tables {
		tables[i] = first.plus(4 * i).follow()
	}
	return tables
}
