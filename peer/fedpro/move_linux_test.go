package fedpro_test

import (
	"os"
	"os/exec"
	"syscall"
	"testing"

	"github.com/meshrti/meshrti/peer/fedpro"
	"github.com/meshrti/meshrti/peer/fedpro/internal/message"
)

func TestClientsCarryOnWhenTheHostGetsANewAddress(t *testing.T) {
	t.Parallel()
	const marker = "FEDPRO_TEST_OWN_NETWORK"
	if os.Getenv(marker) == "" {
		_, err := exec.LookPath("ip")
		if err != nil {
			t.Skip(err)
		}
		again := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$", "-test.timeout=1m")
		again.Env = append(os.Environ(), marker+"=1")
		again.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET}
		output, err := again.CombinedOutput()
		if again.Process == nil {
			t.Skip("making a network namespace needs root: ", err)
		}
		if err != nil {
			t.Errorf("%v: %s", err, output)
		}
		return
	}
	shell := func(script string) {
		output, err := exec.CommandContext(t.Context(), "sh", "-ec", script).CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %s", err, output)
		}
	}
	shell("ip link set lo up; ip link add lan0 up type veth peer name lan1; ip link set lan1 up; ip address add 10.9.0.1/24 dev lan0")
	config := fedpro.Config{Settings: settings(t)}
	config.Settings.Interface = "lan0"
	r := serve(t, config)
	first := r.connected().create().join("first")
	second := r.connected().join("second")
	idle := r.connected()

	shell("ip address flush dev lan0; ip address add 10.9.0.2/24 dev lan0")
	idle.join("connected before")
	r.connected().join("connected after")
	second.call(message.ResignFederationExecution, leaveCleanly)
	first.call(message.GetFederateHandle, text("connected after"))
}
