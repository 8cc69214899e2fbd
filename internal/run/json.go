package run

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"reflect"
	"strconv"
	"strings"

	"github.com/facetclust/facet/fault"
)

// maxRequestBytes keeps a data file that was named by mistake from being read whole.
const maxRequestBytes = 16 << 20

// ReadRequest reads a request as JSON. It refuses a key that it does not know.
func ReadRequest(r io.Reader) (Request, error) {
	request := Request{Output: DefaultOutput}
	decoder := json.NewDecoder(io.LimitReader(r, maxRequestBytes))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&request)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		key := wrong.Field[strings.LastIndex(wrong.Field, ".")+1:]
		return Request{}, fault.Usage.Errorf("%q must be %s, not a JSON %s", key, accepted[wrong.Type.Kind()], wrong.Value)
	}
	switch {
	case err != nil:
		return Request{}, fault.Usage.Errorf("not a request (%s): write one JSON object, with the flags of facet fit as its keys",
			strings.TrimPrefix(err.Error(), "json: "))
	case decoder.More():
		return Request{}, fault.Usage.Errorf("there is more after the request: write one JSON object")
	case len(request.Inputs) == 0:
		return Request{}, fault.Usage.Errorf(`the request needs "inputs", a list of files`)
	}
	return request, nil
}

var accepted = map[reflect.Kind]string{
	reflect.String: "text", reflect.Bool: "true or false", reflect.Float64: "a number",
	reflect.Int: "a whole number", reflect.Uint64: "a whole number, at least 0", reflect.Map: "an object",
}

// Word is a value as the command line spells it. In JSON it may also be a number, true or false.
type Word string

// UnmarshalJSON reads null as "".
func (w *Word) UnmarshalJSON(text []byte) error {
	var value any
	if err := json.Unmarshal(text, &value); err != nil {
		return err
	}
	switch value := value.(type) {
	case float64:
		*w = Word(strconv.FormatFloat(value, 'f', -1, 64))
	case bool:
		*w = Word(text)
	default:
		return json.Unmarshal(text, (*string)(w))
	}
	return nil
}

// Words is a list of Word. In JSON, a list of one needs no brackets.
type Words []string

// UnmarshalJSON reads null as no words.
func (w *Words) UnmarshalJSON(text []byte) error {
	if text[0] != '[' && string(text) != "null" {
		text = bytes.Join([][]byte{[]byte("["), text, []byte("]")}, nil)
	}
	var words []Word
	err := json.Unmarshal(text, &words)
	*w = nil
	for _, word := range words {
		*w = append(*w, string(word))
	}
	return err
}

// Names is a value in which commas part names. In JSON it may also be a list of the names.
type Names string

// UnmarshalJSON joins a list as JoinNames does.
func (n *Names) UnmarshalJSON(text []byte) error {
	var words Words
	err := json.Unmarshal(text, &words)
	if *n = Names(strings.Join(words, "")); len(words) > 1 {
		*n = Names(JoinNames(words))
	}
	return err
}

// Settings holds a method's settings as --set spells them. In JSON, each value is a Words.
type Settings map[string]string

// UnmarshalJSON joins a list with commas.
func (s *Settings) UnmarshalJSON(text []byte) error {
	var lists map[string]Words
	err := json.Unmarshal(text, &lists)
	*s = make(Settings)
	for key, list := range lists {
		(*s)[key] = strings.Join(list, ",")
	}
	return err
}
