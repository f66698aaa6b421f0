package fault

// Refuse is an error of the kind Refused, at a place.
func Refuse(where, format string, args ...any) *Error {
	err := New(Refused, format, args...)
	err.Where = where
	return err
}
