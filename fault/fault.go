// Package fault holds the type of Facet's errors. An error has a [Kind] for programs to act on.
// Where its message names a way out, it names an [Option], which each front end spells in its own way.
package fault

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
)

// Kind says what was at fault.
type Kind string

// The kinds of error.
const (
	// Usage is a request that is wrong whatever the data.
	Usage Kind = "usage"
	// Input is data that cannot be read, is ambiguous, or does not suit the request.
	Input Kind = "input"
	// Limit is a job that is too large for the memory, or past a stated limit.
	Limit Kind = "limit"
	// Stored is a model or a checkpoint that is damaged, too new, or of another fit.
	Stored Kind = "stored"
	// File is a file that cannot be opened or written, or must not be replaced.
	File Kind = "file"
	// Failure is any other error, such as training that diverged.
	Failure Kind = "failure"
)

// Error is an error of a known kind. Its message names options by their Go fields.
type Error struct {
	Kind   Kind
	format string
	args   []any
	// formatted is what fmt.Errorf makes of the two.
	formatted error
}

// Errorf is fmt.Errorf for an error of this kind. Arguments that are an Option can be spelled anew by Message.
func (k Kind) Errorf(format string, args ...any) error {
	return &Error{Kind: k, format: format, args: args, formatted: fmt.Errorf(format, args...)}
}

func (e *Error) Error() string { return e.formatted.Error() }

// Unwrap leads to the errors that were formatted with %w.
func (e *Error) Unwrap() error { return e.formatted }

// KindOf returns the kind of the outermost Error in err. Without one, it is File for
// an error of the file system, and otherwise Failure.
func KindOf(err error) Kind {
	if typed, ok := errors.AsType[*Error](err); ok {
		return typed.Kind
	}
	if errors.As(err, new(*fs.PathError)) || errors.As(err, new(*os.LinkError)) {
		return File
	}
	return Failure
}

// Message returns the text of err with each option as spell writes it, however deeply err wraps them.
func Message(err error, spell func(Option) string) string {
	if typed, ok := err.(*Error); ok { //nolint:errorlint // Each level of wrapping is visited in turn.
		return typed.message(spell)
	}
	text := err.Error()
	for _, cause := range causes(err) {
		text = strings.Replace(text, cause.Error(), Message(cause, spell), 1)
	}
	return text
}

func (e *Error) message(spell func(Option) string) string {
	args := make([]any, len(e.args))
	for i, arg := range e.args {
		switch arg := arg.(type) {
		case Option:
			args[i] = spell(arg)
		case error:
			args[i] = errors.New(Message(arg, spell))
		default:
			args[i] = arg
		}
	}
	return fmt.Errorf(e.format, args...).Error()
}

func causes(err error) []error {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		return joined.Unwrap()
	}
	if cause := errors.Unwrap(err); cause != nil {
		return []error{cause}
	}
	return nil
}
