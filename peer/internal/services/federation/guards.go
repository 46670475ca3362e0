package federation

import "github.com/meshrti/meshrti/peer/hla"

// JoinGuard is a part that may refuse a join. It must answer alike at every member.
type JoinGuard interface {
	CheckJoin() error
}

// ResignGuard is a part that may refuse this federate's resignation.
type ResignGuard interface {
	CheckResign(hla.ResignAction) error
}

// Connect names the guards, which are made after this part. They are asked in the given order.
func (p *Part) Connect(join JoinGuard, resign ...ResignGuard) {
	p.joinGuard = join
	p.resignGuards = resign
}
