package gossip

import (
	"bufio"
	"errors"
	"io"
	"os"
	"time"
)

// readResult is what the other side of a watch connection said before it ended.
type readResult struct {
	// ready says that it finished its handshake.
	ready bool
	// complete says that no notice from before the connection is missing.
	complete bool
	// released says that it announced the end of the connection, and lives on.
	released bool
	// err ended the reading. It is io.EOF for an orderly end between two frames.
	err error
}

// run serves a registered connection to its end, and reports what that end proves.
func (c *watchConn) run() {
	stop := make(chan struct{})
	c.node.tasks.Go(func() { c.runTimers(stop) })
	result := c.readFrames()
	close(stop)
	c.reportDelivered()

	how := c.classify(result)
	c.node.reportBreak(c.peer, how)
	close(c.classified)

	c.node.unregister(c)
	c.close(result.err)
	c.node.concludeFrom(c, how)
}

// readFrames handles frames until the connection ends, or a frame cannot be opened.
func (c *watchConn) readFrames() readResult {
	var result readResult
	reader := bufio.NewReaderSize(&retryingReader{conn: c}, 32*frameSize)
	for {
		var sealed [frameSize]byte
		_, result.err = io.ReadFull(reader, sealed[:])
		if result.err != nil {
			return result
		}
		var f frame
		f, result.err = c.in.open(sealed)
		if result.err != nil {
			return result
		}
		c.noteHeard(f.kind)
		switch f.kind {
		case frameReady, frameReadyWithGaps:
			result.ready = true
			result.complete = f.kind == frameReady
		case frameNote:
			c.node.report(Event{Kind: Posted, ID: c.peer, Note: f.note})
			c.send(frame{kind: frameRead, note: f.note})
		case frameRead:
			c.reportDelivered()
			c.node.report(Event{Kind: Read, ID: c.peer, Note: f.note})
		case frameRelease:
			result.released = true
			c.release()
		}
		if reader.Buffered() == 0 {
			c.acknowledge()
		}
	}
}

// extraDeadlines is how many more read deadlines a retryingReader allows after the first.
const extraDeadlines = 2

// retryingReader does not give up at the first deadline. That may have passed while
// this process was stopped, with notes waiting that their sender takes for delivered.
type retryingReader struct {
	conn     *watchConn
	timeouts int
}

func (r *retryingReader) Read(buffer []byte) (int, error) {
	for {
		size, err := r.conn.tcp.Read(buffer)
		if !errors.Is(err, os.ErrDeadlineExceeded) || r.timeouts == extraDeadlines {
			return size, err
		}
		r.timeouts++
		r.conn.release()
		_ = r.conn.tcp.SetReadDeadline(time.Now().Add(handshakeTimeout)) // This fails only after Close.
	}
}

func (c *watchConn) noteHeard(kind frameKind) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lastHeard = time.Now()
	c.owesFrame = true
	if kind == frameReady || kind == frameReadyWithGaps {
		c.heardReady = true
		if !c.isWriteClosed {
			_ = c.tcp.SetReadDeadline(time.Time{}) // This fails only after Close.
		}
	}
}

// acknowledge answers what was read. The dialler does so with a frame, to have the last word: a bare TCP acknowledgement can
// provoke a firewall's reset and nothing would show that it had, whereas a frame that provokes one stays unacknowledged.
func (c *watchConn) acknowledge() {
	if !c.dialled {
		acknowledgeNow(c.tcp)
		return
	}
	c.mu.Lock()
	owesFrame := c.owesFrame
	c.mu.Unlock()
	if owesFrame {
		c.send(frame{kind: frameHeartbeat})
	}
}

// close frees the connection after readErr. If the connection still works, a release comes first.
func (c *watchConn) close(readErr error) {
	c.mu.Lock()
	c.writeRelease()
	c.markWriteClosed()
	c.mu.Unlock()
	if c.node.ctx.Err() != nil {
		hangUp(c.tcp)
		return
	}
	if errors.Is(readErr, errBadFrame) {
		stop := closeWith(c.node.ctx, c.tcp)
		_, _ = io.Copy(io.Discard, c.tcp) // The release has set a deadline.
		stop()
	}
	discard(c.tcp)
}
