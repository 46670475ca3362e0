// Command servicegen writes the files that come from package servicetable.
// Its one argument is the top folder of the repository. Run it with `go generate ./peer/servicetable`.
//
// It imports nothing that it generates, so it still runs while those files are stale or broken.
package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
)

// output is a generated file.
type output struct {
	// path is relative to the top folder.
	path string
	// generate returns the file's new content, given that path with the top folder before it.
	generate func(path string) ([]byte, error)
}

var outputs = []output{
	{"peer/services_gen.go", goFile("peer", writeMethods)},
	{"peer/reports_gen.go", goFile("peer", writeServiceReports)},
	{"peer/orders_gen.go", goFile("peer", writeOrders)},
	{"peer/evidence_gen_test.go", goFile("peer_test", writeEvidence)},
	{"peer/internal/services/mom/callbacks_gen.go", goFile("mom", writeCallbackReports)},
	{"peer/fedpro/internal/message/kinds_gen.go", goFile("message", writeMessageKinds)},
	{"peer/fedpro/calls_gen.go", goFile("fedpro", writeProtocolCalls)},
	{"peer/fedpro/callbacks_gen.go", goFile("fedpro", writeProtocolCallbacks)},
	{"docs/services.md", servicesPage},
}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: servicegen TOP-FOLDER")
	}
	for _, file := range outputs {
		err := file.write(os.Args[1])
		if err != nil {
			log.Fatal(err)
		}
	}
}

func (o output) write(top string) error {
	path := filepath.Join(top, o.path)
	content, err := o.generate(path)
	if err != nil {
		return fmt.Errorf("%s: %w", o.path, err)
	}
	return os.WriteFile(path, content, 0o644)
}
