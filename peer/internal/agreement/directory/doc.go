// Package directory finds federation executions by asking every known peer, and decides
// who creates one when several try at once.
//
// A Search sends a query to each peer that gossip has reported, and retransmits it with backoff. For the search,
// each peer is in one of these states:
//
//   - Awaited: it has not answered yet.
//   - Rival: it is claiming the same name and takes precedence, so the search keeps asking it until that claim has ended.
//   - Answered: it has said which executions it holds.
//   - Given up: gossip suspects it, or it has ignored too many queries. This never happens to a peer that was
//     a member of the execution when this one lost touch with it.
//
// A search for one name is done as soon as any peer holds that name. Otherwise a search is done when no peer is
// awaited or a rival, and gossip has had a proper look at the network.
//
// Of two peers that know each other, at most one wins a claim to a name. An existing execution beats every claim,
// and of two claims the one from the lower identity wins.
//
// The files are these:
//
//   - directory.go routes messages and answers the queries of other peers.
//   - search.go runs this peer's searches.
//   - messages.go encodes and decodes the messages.
//   - unaccounted.go remembers the former members whose answers a search must have.
package directory
