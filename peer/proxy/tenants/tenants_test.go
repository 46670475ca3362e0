package tenants_test

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/meshrti/meshrti/peer/proxy/service/testserver"
	"github.com/meshrti/meshrti/peer/proxy/tenants"
)

// Each scenario gets two empty databases.
var scenarios = map[string]func(t *testing.T, first, second string){
	"restart":  testRestart,
	"takeover": testTakeover,
	"sharing":  testSharing,
	"names":    testNames,
}

func TestSQLite(t *testing.T) {
	for name, scenario := range scenarios {
		t.Run(name, func(t *testing.T) {
			scenario(t, filepath.Join(t.TempDir(), "a.db"), filepath.Join(t.TempDir(), "b.db"))
		})
	}
}

func TestMariaDB(t *testing.T) {
	var names []string
	for name := range scenarios {
		names = append(names, name+"1", name+"2")
	}
	address := testserver.MariaDB(t, names...)
	for name, scenario := range scenarios {
		t.Run(name, func(t *testing.T) {
			scenario(t, "mysql://tester:p%40ss%2Fword@"+address+"/"+name+"1", "tester:p@ss/word@tcp("+address+")/"+name+"2")
		})
	}
}

// record acts as a proxy that starts, records a run and its tenants, and ends.
func record(t *testing.T, source, federation string, execution uint64, number int64, instances ...tenants.Tenant) int64 {
	t.Helper()
	store, err := tenants.Open(t.Context(), source)
	if err != nil {
		t.Error(err)
		return 0
	}
	run, err := store.RecordRun(t.Context(), federation, execution, number)
	err = errors.Join(err, store.RecordTenants(t.Context(), execution, instances...), store.Close())
	if err != nil {
		t.Error(err)
	}
	return run.Number
}

func list(t *testing.T, source string) []tenants.Entry {
	t.Helper()
	entries, err := tenants.List(t.Context(), source)
	if err != nil {
		t.Fatal(err)
	}
	return entries
}

var ann = tenants.Tenant{Instance: 7, Name: "ann"}

func testRestart(t *testing.T, source, _ string) {
	record(t, source, "fight", 0xa, 0, ann)
	record(t, source, "market", 0xb, 0, ann)
	record(t, source, "fight", 0xc, 0, ann, ann)
	record(t, source, "fight", 0xa, 0, ann)
	want := []tenants.Entry{
		{Federation: "fight", Run: 1, FID: 1, Instance: 7, Name: "ann", Tenant: "000000000000000a-0000000000000007"},
		{Federation: "market", Run: 1, FID: 2, Instance: 7, Name: "ann", Tenant: "000000000000000b-0000000000000007"},
		{Federation: "fight", Run: 2, FID: 3, Instance: 7, Name: "ann", Tenant: "000000000000000c-0000000000000007"},
	}
	if got := list(t, source); !slices.Equal(got, want) {
		t.Errorf("got %v; want %v", got, want)
	}
}

func testTakeover(t *testing.T, proxy, standby string) {
	record(t, standby, "fight", 1, 0, ann) // an earlier run with the same name, number and handle
	number := record(t, proxy, "fight", 2, 0, ann)
	record(t, standby, "fight", 2, number, ann)
	before := list(t, proxy)
	after := list(t, standby)
	tookOver := len(after) == 2 && after[1].Tenant == before[0].Tenant && after[1].Run == before[0].Run
	if !tookOver || after[0].Tenant == after[1].Tenant {
		t.Errorf("the proxy has %v and the standby %v", before, after)
	}
	record(t, standby, "fight", 2, 9)
	if next := record(t, standby, "fight", 3, 0); next != 10 {
		t.Errorf("run %d follows the agreed run 9", next)
	}
}

func testSharing(t *testing.T, source, _ string) {
	instances := make([]tenants.Tenant, 120)
	for i := range instances {
		instances[i].Instance = uint64(i)
	}
	numbers := make([]int64, 8)
	var proxies sync.WaitGroup
	for i := range numbers {
		proxies.Go(func() { numbers[i] = record(t, source, "fight", uint64(i/2), 0, instances...) })
	}
	proxies.Wait()
	if got := slices.Sorted(slices.Values(numbers)); !slices.Equal(got, []int64{1, 1, 2, 2, 3, 3, 4, 4}) {
		t.Errorf("two proxies for each of four runs got the numbers %v", numbers)
	}
	if got := len(list(t, source)); got != 4*len(instances) {
		t.Errorf("got %d tenants", got)
	}
}

func testNames(t *testing.T, source, _ string) {
	names := []string{
		"fight",
		"Fight",
		"fight ",
		"'); DROP TABLE meshrti_runs; --",
		"电力 🍕",
		"a\x00b",
		"007",
		strings.Repeat("n", 70000),
	}
	for i, name := range names {
		record(t, source, name, math.MaxUint64-uint64(i), 0, tenants.Tenant{Instance: math.MaxUint64, Name: name})
	}
	entries := list(t, source)
	for i, name := range names {
		if e := entries[i]; e.Federation != name || e.Name != name || e.Run != 1 || e.Instance != math.MaxUint64 {
			t.Errorf("%.20q came back as %.80s", name, fmt.Sprint(e))
		}
	}
}

func TestRefusals(t *testing.T) {
	source := filepath.Join(t.TempDir(), "a.db")
	t.Setenv("MESHRTI_DATABASE", source)
	if _, err := tenants.List(t.Context(), ""); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("listing no database: %v", err)
	}
	record(t, source, "fight", 1, 0)
	store, err := tenants.Open(t.Context(), "")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = store.Close() }()
	if _, err := store.RecordRun(t.Context(), "other", 1, 0); !errors.Is(err, tenants.ErrConflict) {
		t.Errorf("one execution under two names: %v", err)
	}
	if err := store.RecordTenants(t.Context(), 2, ann); err == nil {
		t.Error("a tenant was recorded without its run")
	}
}

func TestParseID(t *testing.T) {
	execution, instance, err := tenants.ParseID(tenants.ID(math.MaxUint64, 7))
	if execution != math.MaxUint64 || instance != 7 || err != nil {
		t.Errorf("got %d, %d, %v", execution, instance, err)
	}
	for _, id := range []string{"", "1-2", tenants.ID(1, 2) + "x"} {
		if _, _, err := tenants.ParseID(id); err == nil {
			t.Errorf("%q passed", id)
		}
	}
}
