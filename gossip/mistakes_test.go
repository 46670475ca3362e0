package gossip_test

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/meshrti/meshrti/gossip"
)

var keyDigits = strings.Repeat("0a", 32)

func TestAKeyIsTheSameWithoutItsPrefixOrInCapitals(t *testing.T) {
	whole := "meshrti1-" + keyDigits
	for _, typed := range []string{whole, keyDigits, strings.ToUpper(whole), strings.ToUpper(keyDigits)} {
		shown, err := gossip.Settings{Key: typed, IgnoreEnvironment: true}.ShowKey()
		if shown != whole {
			t.Errorf("%s became %s, %v", typed, shown, err)
		}
	}
}

func TestAKeyThatWasCopiedBadlyIsNoPassphrase(t *testing.T) {
	for _, typed := range []string{
		`"meshrti1-` + keyDigits + `"`,
		"eshrti1-" + keyDigits,
		"MESHRTI_KEY=meshrti1-" + keyDigits,
		"-" + keyDigits,
		"meshrti2-" + keyDigits,
	} {
		_, err := gossip.Settings{Key: typed, IgnoreEnvironment: true}.ShowKey()
		if err == nil || !strings.Contains(err.Error(), "the key is damaged") || strings.Contains(err.Error(), keyDigits) {
			t.Errorf("%s gave %v", typed, err)
		}
	}
}

func TestTheSaveFolderMayStartInTheHomeFolder(t *testing.T) {
	writeFile(t, newHome(t), "config.toml", `save_dir = "~/saves"`)
	home, _ := os.UserHomeDir()
	got := resolve(t, gossip.Settings{}).SaveDir
	if got != filepath.Join(home, "saves") {
		t.Errorf("the folder is %s", got)
	}
	for _, typed := range []string{"~other/saves", "$HOME/saves", "${HOME}/saves", `%AppData%\saves`} {
		_, err := gossip.Settings{SaveDir: typed}.Resolve()
		if err == nil || !strings.Contains(err.Error(), "save_dir") {
			t.Errorf("%s gave %v", typed, err)
		}
	}
}

func TestAnUnknownVariableIsNamedOnceInTheLog(t *testing.T) {
	unknown := "MESHRTI_ADAPTER_" + rand.Text() // A repeat of the test needs a name that was not logged yet.
	t.Setenv(unknown, "eth0")
	t.Setenv("MESHRTI_INDEX", "3")
	t.Setenv("MESHRTI_GRACE", "20s")
	settings := privateSettings()
	first := start(t, settings)
	second := start(t, settings)
	warnings := first.logged("unknown variable") + second.logged("unknown variable")
	if warnings != 1 || first.logged(unknown) != 1 {
		t.Errorf("there were %d warnings, or the first peer did not name the variable", warnings)
	}
}
