package peer

import "github.com/meshrti/meshrti/peer/internal/services/mom"

// Handle is any kind of handle that the MOM carries. See docs/mom.md.
type Handle interface{ ~uint32 | ~uint64 }

// EncodeHandle returns h as the MOM's HLAhandle.
func EncodeHandle[H Handle](h H) []byte { return mom.EncodeHandle(h) }

// DecodeHandle undoes EncodeHandle.
func DecodeHandle[H Handle](data []byte) (H, error) { return mom.DecodeHandle[H](data) }

// EncodeHandles returns handles as the MOM's HLAhandleList.
func EncodeHandles[H Handle](handles []H) []byte { return mom.EncodeHandles(handles) }

// DecodeHandles undoes EncodeHandles.
func DecodeHandles[H Handle](data []byte) ([]H, error) { return mom.DecodeHandles[H](data) }

// EncodeTime returns t as the MOM's HLAlogicalTime or HLAtimeInterval. It must be of the federation's time type.
func EncodeTime(t Time) []byte { return mom.EncodeTime(t) }

// DecodeTime undoes EncodeTime, given the federation's time type.
func DecodeTime(kind TimeType, data []byte) (Time, error) { return mom.DecodeTime(kind, data) }
