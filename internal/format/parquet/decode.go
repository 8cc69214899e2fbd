package parquet

import (
	"encoding/binary"
	"encoding/hex"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/google/uuid"
	"github.com/parquet-go/parquet-go"
	schema "github.com/parquet-go/parquet-go/format"
	"github.com/x448/float16"
)

// decoder interprets the values of one type, none of them null.
type decoder struct {
	// number is nil for a type that is no measurement, such as a string or a date.
	number     func(parquet.Value) float64
	text       func(parquet.Value) string
	fractional bool
	// temporal marks dates, times and durations, and null the type of a column that has no value.
	temporal, null bool
}

func (d decoder) float32(value parquet.Value) float32 {
	if value.IsNull() {
		return nan
	}
	return float32(d.number(value))
}

func newDecoder(t parquet.Type) decoder {
	var logical schema.LogicalTypeValue
	if annotation := t.LogicalType(); annotation != nil {
		logical = annotation.Value
	}
	switch logical := logical.(type) {
	case *schema.DecimalType:
		return decimals(logical.Scale)
	case *schema.Float16Type:
		return floats(32, func(v parquet.Value) float64 {
			return float64(float16.Frombits(binary.LittleEndian.Uint16(v.ByteArray())).Float32())
		})
	case *schema.DateType:
		return decoder{temporal: true, text: func(v parquet.Value) string {
			return time.Unix(0, 0).UTC().AddDate(0, 0, int(v.Int32())).Format(time.DateOnly)
		}}
	case *schema.TimestampType:
		return timestamps(logical.Unit, timestampLayout)
	case *schema.TimeType:
		return timestamps(logical.Unit, time.TimeOnly+fraction)
	case *schema.UUIDType:
		return decoder{text: func(v parquet.Value) string { return uuid.UUID(v.ByteArray()).String() }}
	case *schema.NullType:
		d := floats(32, func(parquet.Value) float64 { return math.NaN() })
		d.null = true
		return d
	case *schema.IntType:
		if !logical.IsSigned && t.Kind() == parquet.Int32 {
			return integers(func(v parquet.Value) uint64 { return uint64(v.Uint32()) }, strconv.FormatUint)
		} else if !logical.IsSigned {
			return integers(parquet.Value.Uint64, strconv.FormatUint)
		}
	}
	return physical(t.Kind())
}

func physical(kind parquet.Kind) decoder {
	switch kind {
	case parquet.Boolean:
		return decoder{number: func(v parquet.Value) float64 { return float64(v.Byte()) }, text: parquet.Value.String}
	case parquet.Int32:
		return integers(func(v parquet.Value) int64 { return int64(v.Int32()) }, strconv.FormatInt)
	case parquet.Int64:
		return integers(parquet.Value.Int64, strconv.FormatInt)
	case parquet.Int96:
		return decoder{temporal: true, text: julianText}
	case parquet.Float:
		return floats(32, func(v parquet.Value) float64 { return float64(v.Float()) })
	case parquet.Double:
		return floats(64, parquet.Value.Double)
	default:
		return decoder{text: func(v parquet.Value) string {
			if text := v.String(); utf8.ValidString(text) {
				return strings.TrimSpace(text)
			}
			return hex.EncodeToString(v.ByteArray())
		}}
	}
}

func integers[T int64 | uint64](get func(parquet.Value) T, format func(T, int) string) decoder {
	return decoder{
		number: func(v parquet.Value) float64 { return float64(get(v)) },
		text:   func(v parquet.Value) string { return format(get(v), 10) },
	}
}

func floats(bits int, get func(parquet.Value) float64) decoder {
	text := func(v parquet.Value) string { return strconv.FormatFloat(get(v), 'f', -1, bits) }
	return decoder{number: get, text: text, fractional: true}
}

// decimals reads integers that stand for themselves times ten to the power of -scale.
func decimals(scale int32) decoder {
	unscaled := func(v parquet.Value) *big.Int {
		switch v.Kind() {
		case parquet.Int32:
			return big.NewInt(int64(v.Int32()))
		case parquet.Int64:
			return big.NewInt(v.Int64())
		default: // big-endian, in two's complement
			raw := v.ByteArray()
			n := new(big.Int).SetBytes(raw)
			if n.BitLen() == 8*len(raw) {
				n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(n.BitLen())))
			}
			return n
		}
	}
	d := floats(64, func(v parquet.Value) float64 {
		n, _ := unscaled(v).Float64()
		return n / math.Pow10(int(scale))
	})
	if scale == 0 { // how databases export long ids
		d.text, d.fractional = func(v parquet.Value) string { return unscaled(v).String() }, false
	}
	return d
}

const (
	fraction        = ".999999999"
	timestampLayout = time.DateTime + fraction
)

func timestamps(unit schema.TimeUnit, layout string) decoder {
	perSecond := int64(time.Second / unit.Value.Duration())
	return decoder{temporal: true, text: func(v parquet.Value) string {
		ticks := v.Int64()
		return time.Unix(ticks/perSecond, ticks%perSecond*(1e9/perSecond)).UTC().Format(layout)
	}}
}

// julianText reads the timestamps of Spark and Hive: nanoseconds into a day, and its Julian number.
func julianText(v parquet.Value) string {
	const unixEpoch = 2_440_588
	words := v.Int96()
	return time.Unix((int64(words[2])-unixEpoch)*24*60*60, int64(words[1])<<32|int64(words[0])).UTC().Format(timestampLayout)
}

// trimMidnights writes timestamps that are all at midnight as dates, as pandas does in a CSV file.
func trimMidnights(cells []string) {
	const midnight = " 00:00:00"
	if !slices.ContainsFunc(cells, func(cell string) bool { return cell != "" && !strings.HasSuffix(cell, midnight) }) {
		for i, cell := range cells {
			cells[i] = strings.TrimSuffix(cell, midnight)
		}
	}
}
