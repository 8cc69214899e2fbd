package hdf5

import (
	"slices"

	"github.com/facetclust/facet/internal/format"
)

// Class is a kind of element. Its text is fit for a message.
type Class string

// The classes that can be read. An Array may have others, such as "opaque".
const (
	Integer         Class = "integer"
	Float           Class = "floating-point"
	String          Class = "string"
	Enum            Class = "enumeration"
	ObjectReference Class = "object reference"
	Compound        Class = "compound" // MATLAB's complex numbers are compounds.
)

// The classes as the file numbers them.
const (
	integerType = iota
	floatType
	timeType
	stringType
	bitFieldType
	opaqueType
	compoundType
	referenceType
	enumType
	variableType
	arrayType
	complexType
)

type datatype struct {
	class Class
	size  int
	// bigEndian and signed describe numbers.
	bigEndian, signed bool
	// spacePadded and inHeap describe strings.
	spacePadded, inHeap bool
	// names holds an enumeration's names, by the bytes of their values.
	names  map[string]string
	fields []field
}

type field struct {
	name     string
	offset   int
	datatype datatype
}

// readDatatype decodes a type. One that cannot be read gets a class that says
// what it is, and is an error only if its elements are asked for.
func readDatatype(c *cursor, depth int) datatype {
	kind, flags := c.u8(), c.count(3)
	version := kind >> 4
	t := datatype{size: c.u32()}
	switch {
	case t.size == 0 || depth > format.MaxNesting:
		c.damaged("is empty or nested too deeply")
	case version < 1 || version > 5:
		c.fail(unsupported("version %d of the datatype", version))
	}
	if c.err != nil {
		return t
	}
	switch kind &= 0xf; kind {
	case integerType, bitFieldType:
		t.readInteger(c, flags)
	case floatType:
		t.readFloat(c, flags)
	case stringType:
		t.class, t.spacePadded = String, flags&0xf == 2
	case referenceType:
		t.class = "region or revised reference"
		if flags&0xf == 0 && t.size >= c.file.addressSize {
			t.class = ObjectReference
		}
	case variableType:
		t.class = "variable-length sequence"
		if readDatatype(c, depth+1).size == 1 && flags&0xf == 1 {
			t.class, t.inHeap = String, true
		}
	case enumType:
		t.readEnum(c, version, flags&0xffff, depth)
	case compoundType:
		t.readCompound(c, version, flags&0xffff, depth)
	default:
		t.class = skipDatatype(c, kind, version, flags, depth)
	}
	return t
}

func (t *datatype) readInteger(c *cursor, flags int) {
	t.class, t.bigEndian, t.signed = Integer, flags&1 != 0, flags&8 != 0
	offset, precision := c.u16(), c.u16()
	if offset != 0 || precision != 8*t.size || !slices.Contains([]int{1, 2, 4, 8}, t.size) {
		t.class = "odd-width integer"
	}
}

// floatLayout places the parts of a float, in bits.
type floatLayout struct {
	offset, precision, exponentAt, exponentSize, mantissaAt, mantissaSize, bias int
}

// ieeeLayouts is keyed by the size in bytes.
var ieeeLayouts = map[int]floatLayout{
	2: {0, 16, 10, 5, 0, 10, 15},
	4: {0, 32, 23, 8, 0, 23, 127},
	8: {0, 64, 52, 11, 0, 52, 1023},
}

func (t *datatype) readFloat(c *cursor, flags int) {
	const (
		vaxOrder      = 1 << 6
		normalization = 3 << 4
		impliedOne    = 2 << 4
	)
	t.class, t.bigEndian = Float, flags&1 != 0
	layout := floatLayout{c.u16(), c.u16(), c.u8(), c.u8(), c.u8(), c.u8(), c.u32()}
	ieee, ok := ieeeLayouts[t.size]
	if signAt := flags >> 8; !ok || layout != ieee || signAt != 8*t.size-1 || flags&(vaxOrder|normalization) != impliedOne {
		t.class = "extended or non-IEEE floating-point"
	}
}

func (t *datatype) readEnum(c *cursor, version, count, depth int) {
	base := readDatatype(c, depth+1)
	t.class, t.bigEndian, t.signed = Enum, base.bigEndian, base.signed
	if base.class != Integer || base.size != t.size {
		t.class = "non-integer enumeration"
	}
	var names []string
	for len(names) < count && c.err == nil {
		names = append(names, c.name(nameAlignment(version)))
	}
	t.names = make(map[string]string, len(names))
	for _, name := range names {
		t.names[string(c.bytes(base.size))] = name
	}
}

func (t *datatype) readCompound(c *cursor, version, count, depth int) {
	t.class = Compound
	offsetWidth := 4
	if version >= 3 {
		offsetWidth = widthOf(t.size)
	}
	for len(t.fields) < count && c.err == nil {
		f := field{name: c.name(nameAlignment(version)), offset: c.count(offsetWidth)}
		rank := 0
		if version == 1 {
			rank = c.u8()
			c.skip(27) // the lengths of an array field
		}
		if f.datatype = readDatatype(c, depth+1); rank > 0 {
			f.datatype.class = "array"
		}
		if f.offset > t.size-f.datatype.size {
			c.damaged("has a field outside its compound")
		}
		t.fields = append(t.fields, f)
	}
}

// skipDatatype passes over the properties of a class that is not read, and names it.
func skipDatatype(c *cursor, kind, version, flags, depth int) Class {
	switch kind {
	case timeType:
		c.skip(2)
		return "time"
	case opaqueType:
		c.skip(flags & 0xff)
		return "opaque"
	case arrayType:
		rank := c.u8()
		c.skip(4 * rank)
		if version < 3 {
			c.skip(3 + 4*rank) // padding and a permutation
		}
		readDatatype(c, depth+1)
		return "array"
	case complexType:
		readDatatype(c, depth+1)
		return "complex"
	default:
		c.fail(unsupported("datatype class %d", kind))
		return ""
	}
}

func nameAlignment(version int) int {
	if version < 3 {
		return 8
	}
	return 1
}
