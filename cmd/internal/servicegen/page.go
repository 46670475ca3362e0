package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/meshrti/meshrti/peer/servicetable"
)

// pageMarker ends the hand-written part of docs/services.md.
const pageMarker = "<!-- The rest of this page is generated from package peer/servicetable. -->"

// servicesPage keeps the page's introduction, and writes a table for each group after it.
func servicesPage(path string) ([]byte, error) {
	old, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	introduction, _, found := strings.Cut(strings.ReplaceAll(string(old), "\r\n", "\n"), pageMarker)
	if !found {
		return nil, fmt.Errorf("it lacks the line %s", pageMarker)
	}

	page := bytes.NewBufferString(introduction + pageMarker + "\n")
	for _, group := range servicetable.Groups {
		writeStandardRows(page, group)
	}

	page.WriteString("\n## Beyond the standard\n\n| Group | Go | What it does | Test |\n|---|---|---|---|\n")
	for _, group := range servicetable.Groups {
		writeOwnRows(page, group)
	}
	return page.Bytes(), nil
}

func writeStandardRows(page *bytes.Buffer, group servicetable.Group) {
	var rows strings.Builder
	for _, service := range group.Services {
		if service.Editions != servicetable.MeshrtiOnly {
			name := withEditions(service.Name, service.Editions)
			writeRow(&rows, name, service.NameIn(servicetable.HLA13), serviceInGo(service), code(service.Test))
		}
	}
	for _, callback := range group.Callbacks {
		if callback.Editions != servicetable.MeshrtiOnly {
			name := withEditions(callback.Name, callback.Editions)
			writeRow(&rows, name, callback.NameIn(servicetable.HLA13), callbackInGo(callback), code(callback.Test))
		}
	}
	if rows.Len() > 0 {
		fmt.Fprintf(page, "\n## %s\n\n| Standard | HLA 1.3 | Go | Test |\n|---|---|---|---|\n%s", group.Title, rows.String())
	}
}

func writeOwnRows(page *bytes.Buffer, group servicetable.Group) {
	var rows strings.Builder
	for _, service := range group.Services {
		if service.Editions == servicetable.MeshrtiOnly {
			writeRow(&rows, group.Title, serviceInGo(service), summary(service.Doc), code(service.Test))
		}
	}
	for _, callback := range group.Callbacks {
		if callback.Editions == servicetable.MeshrtiOnly {
			writeRow(&rows, group.Title, callbackInGo(callback), summary(callback.Doc), code(callback.Test))
		}
	}
	page.WriteString(rows.String())
}

func writeRow(rows *strings.Builder, cells ...string) {
	rows.WriteString("| " + strings.Join(cells, " | ") + " |\n")
}

func withEditions(name string, editions servicetable.Editions) string {
	switch editions {
	case servicetable.Only2010:
		return name + " (2010)"
	case servicetable.Since2025:
		return name + " (2025)"
	}
	return name
}

func serviceInGo(service servicetable.Service) string {
	switch {
	case isFunction(service):
		return code("peer." + service.GoName())
	case service.Kind == servicetable.WithOption:
		return code(service.GoName()) + " with " + code("peer."+string(service.Arguments[0].Option))
	}
	return code(service.GoName())
}

func callbackInGo(callback servicetable.Callback) string {
	return code(cmp.Or(callback.ResultOf, "Callbacks."+callback.GoName()))
}

// summary returns the first sentence of a row's documentation, with "It" as its subject.
func summary(doc string) string {
	oneLine := strings.Join(strings.Fields(doc), " ")
	sentence, _, _ := strings.Cut(oneLine, ". ")
	return "It " + strings.TrimSuffix(sentence, ".") + "."
}

func code(text string) string {
	if text == "" {
		return ""
	}
	return "`" + text + "`"
}
