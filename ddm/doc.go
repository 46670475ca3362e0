// Package ddm is the geometry of data distribution management: regions, their overlap, an index that finds
// overlapping regions, and the multicast groups that a region touches. It does no I/O.
//
// # The index
//
// An Index has one k-d tree for each set of dimensions that its extents use. A tree takes both ends of every range
// as coordinates, so it sorts extents by shape as well as by position. It splits at medians, so neither scale nor
// clustering matters. These hold between calls:
//
//   - Each extent of an Item fills one slot of one leaf, and the Item knows that slot. A move needs no search.
//   - A split's reach covers all the extents below it, so a search may skip a child whose reach it misses.
//     A reach may be too wide, since only a rebuild narrows it.
//   - A leaf has a free slot, and a tree has at least one extent.
//   - A subtree is rebuilt only after changes in proportion to its size, so no series of calls keeps rebuilding it.
//
// # Files
//
// region.go defines regions and overlap, and groups.go maps regions to multicast groups. index.go keeps the trees,
// tree.go changes one, and rebuild.go balances it. search.go and differing.go are the two kinds of search.
package ddm
