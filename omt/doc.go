// Package omt reads HLA object models (1.3 FED and IEEE 1516-2000, -2010 and -2025 XML) and merges them into one [Model].
//
// [Read] parses one file into a [Module], and checks only what that file shows by itself. [Model.Merge] combines
// modules with the built-in management object model (the MIM), checks them against each other and gives out handles.
// [Load] does both for a list of files.
//
// The same modules in the same order give the same handles, and merging more modules never changes a handle.
// Models and modules are shared between goroutines, so nothing reachable from one may be modified.
//
// The files follow those steps:
//
//   - module.go starts a read, fed*.go parse FED files, and xml*.go parse XML.
//   - mim.go and mimtypes.go hold the built-in MIM.
//   - merge*.go combine the modules, and finish.go turns the result into the types of model.go and datatype.go.
//   - lookup.go, check.go, cover.go and write.go search a model, check it, compare it with a SOM and write it as XML.
package omt
