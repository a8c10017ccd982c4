package vfs

// VerifiedBytes is Verify and then Bytes, for a tool that people point at
// packs which they did not make.
func (e Entry) VerifiedBytes() ([]byte, error) {
	if err := e.Verify(); err != nil {
		return nil, err
	}
	return e.Bytes()
}
