package gossip

import "slices"

// The notices that a node remembers are bounded in all and for each peer.
const (
	maxNotices        = 1024
	maxNoticesPerPeer = 64
)

// Note is a message that can be left at the host of a peer which is stopped.
type Note struct {
	// Execution and Member name the membership of the receiver that the note is about.
	Execution uint64
	Member    uint32
	// Stamp rises with each note of one sender about one execution.
	Stamp uint64
	// Notice marks a notice of removal. Any other note only asks whether the receiver runs.
	Notice bool
}

// Post writes a note on the watch connections that this node made to a peer. A Notice also goes on those that the peer made.
// It does not block, and the operating system has the note when it returns.
// The latest Notice of each execution is also the first thing written on any later connection.
//
// Once the receive buffer of a stopped peer is full, no more notes are Delivered.
// Some 400 notes later the connection is released, and the next has to wait for the peer to run.
func (n *Node) Post(id uint64, note Note) {
	if id == n.id {
		return
	}
	if sibling := n.sibling(id); sibling != nil {
		n.postToSibling(sibling, note)
		return
	}

	n.watchMu.Lock()
	defer n.watchMu.Unlock()
	if note.Notice {
		n.detector.notices.add(id, note)
	}
	for _, conn := range n.recordOf(id).conns {
		// Each frame to a dialler draws an acknowledgement, which a firewall may answer with a reset.
		if conn.dialled || note.Notice {
			conn.send(frame{kind: frameNote, note: note})
		}
	}
}

// noticeBook remembers the latest notice for each peer and execution.
type noticeBook struct {
	entries []postedNotice // the oldest first
	// forgotten has the low bits of each identity that lost a notice. That bounds
	// it, at the price that a few other peers are also told of gaps.
	forgotten map[uint16]bool
}

type postedNotice struct {
	to   uint64
	note Note
}

func (b *noticeBook) add(to uint64, note Note) {
	b.entries = slices.DeleteFunc(b.entries, func(old postedNotice) bool {
		return old.to == to && old.note.Execution == note.Execution
	})
	b.entries = append(b.entries, postedNotice{to: to, note: note})
	notices, _ := b.postedTo(to)
	if len(notices) > maxNoticesPerPeer {
		oldest := slices.IndexFunc(b.entries, func(old postedNotice) bool { return old.to == to })
		b.forget(oldest)
	}
	if len(b.entries) > maxNotices {
		b.forget(0)
	}
}

func (b *noticeBook) forget(index int) {
	if b.forgotten == nil {
		b.forgotten = map[uint16]bool{}
	}
	b.forgotten[uint16(b.entries[index].to)] = true
	b.entries = slices.Delete(b.entries, index, index+1)
}

// postedTo returns the notices for a peer, and whether it is certain that none was forgotten.
func (b *noticeBook) postedTo(id uint64) (notices []Note, isAll bool) {
	for _, entry := range b.entries {
		if entry.to == id {
			notices = append(notices, entry.note)
		}
	}
	return notices, !b.forgotten[uint16(id)]
}
