package omt

// Format is the kind of file that a module was read from.
type Format string

// The formats.
const (
	FED     Format = "fed"
	XML2000 Format = "1516-2000"
	XML2010 Format = "1516-2010"
	XML2025 Format = "1516-2025"
)

// Module is one parsed file.
type Module struct {
	Name   string
	Source []byte // the bytes as given
	Format Format
}
