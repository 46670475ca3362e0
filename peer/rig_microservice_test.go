package peer_test

import (
	"context"
	"strings"
	"time"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer"
)

// The cloud is a federation with one class of microservice objects.
var (
	cloudModule = must(omt.ReadFile("testdata/microservice.xml"))
	cloud       = peer.Federation{Name: "cloud", Modules: []*omt.Module{cloudModule}}
	cloudModel  = must(omt.Standard().Merge(cloudModule))
	cloudClass  = must(cloudModel.ObjectClass("Model_microService"))
)

func cloudAttributes(names ...string) (handles []peer.AttributeHandle) {
	for _, name := range names {
		handles = append(handles, must(cloudClass.Attribute(name)).Handle)
	}
	return handles
}

// cloudAll is every attribute of that class: the address, two inputs, two outputs and an ordinary one.
var cloudAll = cloudAttributes("addr_Model", "in_A", "in_B", "out_P", "out_Q", "Remark")

// cloudProxy answers a call with its first input as out_P, and its own name as out_Q.
type cloudProxy struct {
	*actor
	calls []peer.MicroserviceCall
	// before, if set, runs first and may fail the call.
	before func(peer.MicroserviceCall) error
}

func (r *rig) joinProxy(name string) *cloudProxy { return r.joinTo(cloud, name).offerCloud() }

// offerCloud makes an actor a proxy. A call whose first input is empty has no result.
func (a *actor) offerCloud() *cloudProxy {
	p := &cloudProxy{actor: a}
	a.rig.ok(a.OfferProxy(a.rig.ctx, int64(a.handle), func(_ context.Context, call peer.MicroserviceCall) ([][]byte, error) {
		p.calls = append(p.calls, call)
		if p.before != nil {
			err := p.before(call)
			if err != nil {
				return nil, err
			}
		}
		if len(call.Inputs[0]) == 0 {
			return nil, nil
		}
		return [][]byte{call.Inputs[0], []byte(a.name)}, nil
	}))
	return p
}

// takes has the proxy spend so long on each call from now on.
func (p *cloudProxy) takes(d time.Duration) *cloudProxy {
	p.before = func(peer.MicroserviceCall) error {
		p.rig.Sleep(d)
		return nil
	}
	return p
}

// joinWatcher joins a federate that subscribes to the microservice objects.
func (r *rig) joinWatcher(name string) *actor {
	a := r.joinTo(cloud, name)
	r.ok(a.SubscribeObjectClassAttributes(cloudClass.Handle, cloudAll))
	return a
}

// joinOwner joins a federate that publishes them.
func (r *rig) joinOwner(name string) *actor {
	a := r.joinTo(cloud, name)
	r.ok(a.PublishObjectClassAttributes(cloudClass.Handle, cloudAll))
	return a
}

// joinSlowProxyAndOwner returns a proxy that takes a second for each call, and an owner that has seen how small its results are.
func (r *rig) joinSlowProxyAndOwner() (*cloudProxy, *actor, peer.ObjectInstanceHandle) {
	proxy := r.joinProxy("proxy")
	owner := r.joinOwner("owner")
	o := owner.register(cloudClass.Handle, "m")
	owner.cloudCall(o, "1")
	r.quiesce(owner)

	proxy.calls = nil
	return proxy.takes(time.Second), owner, o
}

// cloudUpdate updates the attributes that values gives as "NAME=value NAME=value".
func (a *actor) cloudUpdate(o peer.ObjectInstanceHandle, values string, options ...peer.SendOption) error {
	var list []peer.AttributeValue
	for field := range strings.FieldsSeq(values) {
		name, data, _ := strings.Cut(field, "=")
		list = append(list, peer.AttributeValue{Handle: cloudAttributes(name)[0], Data: []byte(data)})
	}
	return errOf(a.UpdateAttributeValues(a.rig.ctx, o, list, options...))
}

// cloudCall makes a call whose out_P will be value.
func (a *actor) cloudCall(o peer.ObjectInstanceHandle, value string, options ...peer.SendOption) {
	a.rig.t.Helper()
	a.rig.ok(a.cloudUpdate(o, "addr_Model=m.toml@run in_A=a in_B="+value, options...))
}
