package contacts

import (
	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

// BulkOpener opens many datagrams with the help of a second core, which decrypts later bundles while this one handles the earlier.
// The outcome is that of Book.Open for each datagram in turn.
type BulkOpener struct {
	book   *Book
	helper wire.Helper
	handle func(from *Contact, part byte, content []byte)
	jobs   [wire.MostOverlapped]openJob
	// decrypt and finish are kept here so that they are not allocated for each use.
	decrypt, finish func(index int)
}

// openJob is one bundle on its way.
type openJob struct {
	wire.Bundle
	// sender is who the first datagram claims to be from. seal is its key, or nil if the book does not have that yet.
	sender host.ID
	seal   *wire.Seal
	// opened counts the datagrams at the start of the bundle that seal has opened.
	opened int
}

// NewBulkOpener returns an opener that passes the results of Book.Open to handle.
func NewBulkOpener(book *Book, helper wire.Helper, handle func(from *Contact, part byte, content []byte)) *BulkOpener {
	o := &BulkOpener{book: book, helper: helper, handle: handle}
	o.decrypt = o.decryptJob
	o.finish = o.finishJob
	return o
}

// Open handles the datagrams of up to wire.MostOverlapped bundles, in order.
func (o *BulkOpener) Open(bundles []wire.Bundle) {
	for i, bundle := range bundles {
		job := openJob{Bundle: bundle}
		job.sender, _, _ = wire.Header(bundle.Bytes)
		contact := o.book.Get(job.sender)
		if contact != nil {
			job.seal = contact.seal
		}
		o.jobs[i] = job
	}
	o.helper.Overlap(len(bundles), o.decrypt, o.finish)
}

// decryptJob may run on the helper's goroutine, so it does not use the book. It stops at the first datagram that is out of the ordinary.
func (o *BulkOpener) decryptJob(index int) {
	job := &o.jobs[index]
	if job.seal == nil {
		return
	}

	opened := 0
	for datagram := range job.Datagrams() {
		sender, _, ok := wire.Header(datagram)
		if !ok || sender != job.sender {
			break
		}
		_, ok = job.seal.Open(datagram)
		if !ok {
			break // Book.Open will refuse it too, and count it.
		}
		opened++
	}
	job.opened = opened
}

func (o *BulkOpener) finishJob(index int) {
	job := o.jobs[index]
	position := 0
	for datagram := range job.Datagrams() {
		if position < job.opened {
			_, nonce, _ := wire.Header(datagram)
			o.handle(o.book.accept(job.sender, nonce, job.seal, wire.Content(datagram)))
		} else {
			o.handle(o.book.Open(datagram))
		}
		position++
	}
}
