package hdf5

// The flags of an attribute.
const (
	sharedDatatype  = 1 << 0
	sharedDataspace = 1 << 1
)

// attribute is left undecoded until it is asked for, so that one of an
// unsupported type does not hide the others.
type attribute struct {
	flags                     int
	datatype, dataspace, data []byte
}

func (o *Object) attributes() (map[string]attribute, error) {
	if o.header.attributes != nil {
		return o.header.attributes, nil
	}
	attributes := map[string]attribute{}
	err := o.eachMessage(denseAttributes, func(c *cursor) {
		version, flags := c.version(1, 3), c.u8()
		nameSize, typeSize, spaceSize := c.u16(), c.u16(), c.u16()
		align := 1
		switch version {
		case 1:
			flags, align = 0, 8
		case 3:
			c.skip(1) // the name's character set
		}
		name := untilZero(c.padded(nameSize, align))
		attributes[string(name)] = attribute{flags, c.padded(typeSize, align), c.padded(spaceSize, align), c.rest()}
	})
	if err != nil {
		return nil, err
	}
	o.header.attributes = attributes
	return attributes, nil
}

func (t attribute) array(f *File, place string) (*Array, error) {
	if t.flags&sharedDataspace != 0 {
		return nil, errSharedHeap
	}
	datatype := f.cursor("datatype", t.datatype)
	if t.flags&sharedDatatype != 0 {
		datatype = f.openShared(datatypeMessage, datatype.what, t.datatype)
	}
	a, err := f.newArray(place, datatype, f.cursor("dataspace", t.dataspace))
	if err != nil {
		return nil, err
	}
	a.locate = func() (storage, error) { return a.inline(t.data) }
	return a, nil
}
