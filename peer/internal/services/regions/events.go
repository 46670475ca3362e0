package regions

// OnMoved has listener hear of each new shape of any region in use. It is for the subscriptions, and there is one listener.
func (p *Part) OnMoved(listener func(*Region)) { p.moved = listener }

// OnMoved has listener hear of each new shape of this region, after the Part's listener. It is for the attributes
// that are updated in the region. It replaces the former listener, and may be nil.
func (r *Region) OnMoved(listener func()) { r.moved = listener }
