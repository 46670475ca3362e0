// Package proxy makes a federate a microservice proxy: it calls the services of a folder for the
// federation's microservice objects, and records their tenant ids. See docs/microservices.md.
package proxy

import (
	"context"
	"errors"
	"log/slog"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/internal/base/logs"
	"github.com/meshrti/meshrti/peer/internal/network/system"
	"github.com/meshrti/meshrti/peer/proxy/service"
	"github.com/meshrti/meshrti/peer/proxy/tenants"
)

// Config says which services a proxy calls, and where it keeps its tables.
type Config struct {
	// Services is the folder of service files.
	Services string
	// Database is as for [tenants.Open].
	Database string
	// Log hears of database faults, and of the federations that Serve joins. The default is slog.Default.
	Log *slog.Logger
}

// Proxy is a services folder and a database, which any number of federates can share.
type Proxy struct {
	folder   *service.Folder
	store    *tenants.Store
	recorder *recorder
	logs     *logs.Queue
	log      *slog.Logger
}

// Open opens the folder and the database.
func Open(ctx context.Context, config Config) (*Proxy, error) {
	folder, err := service.OpenFolder(config.Services)
	if err != nil {
		return nil, err
	}
	store, err := tenants.Open(ctx, config.Database)
	if err != nil {
		return nil, errors.Join(err, folder.Close())
	}
	queue := system.NewLog(config.Log)
	log := queue.Logger()
	recorder := startRecorder(store, log)
	return &Proxy{folder: folder, store: store, recorder: recorder, logs: queue, log: log}, nil
}

// Close records the last tenants and closes the folder and the database. Resign the
// federates first, or withdraw their offers: a call that still comes here fails.
func (x *Proxy) Close() error {
	defer x.logs.Flush()
	folderErr := x.folder.Close()
	recordErr := x.recorder.stop()
	storeErr := x.store.Close()
	return errors.Join(folderErr, recordErr, storeErr)
}

// Offer makes a joined federate the proxy, or a standby if there is one. That lasts until it
// resigns or calls [peer.Peer.WithdrawProxy]. It need not run callbacks meanwhile.
func (x *Proxy) Offer(ctx context.Context, federate *peer.Peer) error {
	agreed, err := federate.MicroserviceRun()
	if err != nil {
		return err
	}
	run, err := x.store.RecordRun(ctx, federate.Status().Federation, agreed.Execution, agreed.Number)
	if err != nil {
		return err
	}
	return federate.OfferSavingProxy(ctx, run.Number, x.call, saver{x})
}

func (x *Proxy) call(ctx context.Context, call peer.MicroserviceCall) ([][]byte, error) {
	file, operation, err := service.ParseAddress(call.Address)
	if err != nil {
		return nil, err
	}
	s, err := x.folder.Service(file)
	if err != nil {
		return nil, err
	}

	instance := uint64(call.Object)
	x.recorder.note(run{federation: call.Federation, MicroserviceRun: call.Run}, tenants.Tenant{Instance: instance, Name: call.Name})
	request := service.Call{
		Operation:  operation,
		Inputs:     call.Inputs,
		Tenant:     tenants.ID(call.Run.Execution, instance),
		Federation: call.Federation,
		Run:        call.Run.Number,
		ID:         call.ID,
	}
	return s.Call(ctx, request, call.Outputs)
}
