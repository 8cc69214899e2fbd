package fault

// Option is something that a caller can set, as a message names it.
type Option struct {
	// Field is the Go field, such as "Options.SamplesIn" or "Config.K".
	Field string
	// Value is the value that the message speaks of, if any.
	Value string
}

// Field returns the option that is set by a Go field.
func Field(name string) Option { return Option{Field: name} }

// Is returns the option with a value.
func (o Option) Is(value string) Option { return Option{Field: o.Field, Value: value} }

// String spells the option for a Go programmer.
func (o Option) String() string {
	if o.Value == "" {
		return o.Field
	}
	return o.Field + " = " + o.Value
}
