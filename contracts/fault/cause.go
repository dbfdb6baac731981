package fault

import (
	"errors"
	"io/fs"
	"os"
)

// Cause is a file error without the absolute or temporary paths that it names.
func Cause(err error) error {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		return Cause(inner.Err)
	}
	if inner, ok := errors.AsType[*os.LinkError](err); ok {
		return inner.Err
	}
	return err
}
