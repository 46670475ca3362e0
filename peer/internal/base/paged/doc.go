// Package paged has maps for keys that come in runs, as the handles of objects and regions do.
//
// A hash table scatters neighbouring keys, so nearly every lookup in a large one misses the processor's caches.
// These maps keep neighbours together in pages, and hash only the number of the page. They are iterated in order of key.
package paged
