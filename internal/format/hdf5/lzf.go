package hdf5

import "errors"

var errBadLZF = errors.New("its LZF stream is malformed")

// decodeLZF expands src, in the format of Marc Lehmann's LibLZF, into the start of dst.
//
// The top three bits of a control byte are 0 for literal bytes, whose number
// less one is in the low five. Otherwise they are the length less two of a copy
// of earlier output, 7 meaning that the next byte adds to it. The low five bits
// and one more byte are then the copy's distance less one.
func decodeLZF(dst, src []byte) ([]byte, error) {
	const extended = 7
	filled := 0
	for len(src) > 0 {
		length, low := int(src[0]>>5), int(src[0]&0x1f)
		src = src[1:]
		if length == 0 {
			length = low + 1
			if length > len(src) {
				return nil, errBadLZF
			}
			if length > len(dst)-filled {
				return nil, errChunkTooLong
			}
			filled += copy(dst[filled:], src[:length])
			src = src[length:]
			continue
		}
		if length == extended && len(src) > 0 {
			length, src = length+int(src[0]), src[1:]
		}
		if len(src) == 0 {
			return nil, errBadLZF
		}
		from, end := filled-(low<<8|int(src[0]))-1, filled+length+2
		src = src[1:]
		if from < 0 {
			return nil, errBadLZF
		}
		if end > len(dst) {
			return nil, errChunkTooLong
		}
		// A copy may overlap its own output, which repeats the pattern.
		for filled < end {
			filled += copy(dst[filled:end], dst[from:filled])
		}
	}
	return dst[:filled], nil
}
