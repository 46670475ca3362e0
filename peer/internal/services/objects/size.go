package objects

// Size returns about how much memory an object takes, with its places in the tables.
func (o *Object) Size() int {
	const fixed, holdingSize = 320, 8
	return fixed + 2*len(o.GivenName) + holdingSize*cap(o.Holdings)
}
