// Package regions keeps the regions that this federate has created.
//
// A region has a committed shape, which is the only one that matching sees, and perhaps a draft of new bounds.
// It has no shape until its first commit, and cannot be used before that. It cannot be deleted while it is used.
// A shape has a range for each of the region's dimensions, and the default ranges that the FOM adds to those.
//
// regions.go creates and finds regions, and bounds.go changes them. available.go knows which dimensions the FOM gives
// to each attribute and class. shape.go copies and encodes shapes, and save.go saves the regions.
package regions
