package gossip

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/BurntSushi/toml"
	"golang.org/x/text/encoding"
	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

// Settings is what a user may choose. A zero field is taken from its MESHRTI_*
// variable, else from the settings file, else it has its default.
type Settings struct {
	// Interface is an adapter's name or a subnet such as 10.0.0.0/24. The default is loopback.
	Interface string
	// Domain keeps runs on one network apart. The default is "default".
	Domain string
	// Seeds are hosts to greet where multicast is blocked, each "host" or "host:port".
	Seeds []string
	// Key is the shared secret: what ShowKey returns, or a passphrase of at least 16 characters.
	Key string
	// Ports is the range of all ports that peers listen on, as "first-last".
	Ports string
	// Advertise is the address by which others reach this host, for containers and NAT.
	// It is "ip", or "ip:port" where port is the outside number of the first of Ports.
	Advertise string
	// MTU bounds the IP packets sent. The default is the adapter's.
	MTU int
	// Grace is how long this peer may be silent before it is removed. The default is 10 s.
	Grace time.Duration
	// SaveDir is the folder for federation saves.
	SaveDir string
}

const maxFileSize = 1 << 20

// setting is one value as text, with where it came from.
type setting struct{ text, origin string }

// blame says which setting err is about.
func (s setting) blame(err error) error { return fmt.Errorf("%s: %w", s.origin, err) }

// gather picks each setting from the first source that has it.
func (s Settings) gather() (map[string]setting, error) {
	code := map[string]string{
		"interface": s.Interface, "domain": s.Domain, "seeds": strings.Join(s.Seeds, ","), "key": s.Key,
		"ports": s.Ports, "advertise": s.Advertise, "mtu": "", "grace": "", "save_dir": s.SaveDir,
	}
	if s.MTU != 0 {
		code["mtu"] = strconv.Itoa(s.MTU)
	}
	if s.Grace != 0 {
		code["grace"] = s.Grace.String()
	}
	names := slices.Sorted(maps.Keys(code))
	chosen, err := readSettingsFile(names)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		variable := "MESHRTI_" + strings.ToUpper(name)
		if text := code[name]; text != "" {
			chosen[name] = setting{text, "the " + name + " setting"}
		} else if text := os.Getenv(variable); text != "" {
			chosen[name] = setting{text, variable}
		}
	}
	return chosen, nil
}

func configFolder() (string, error) {
	dir, err := os.UserConfigDir()
	return filepath.Join(dir, "meshrti"), err
}

// readSettingsFile reads the file that MESHRTI_CONFIG names, or else the usual one if it is there.
func readSettingsFile(names []string) (map[string]setting, error) {
	settings := map[string]setting{}
	path := os.Getenv("MESHRTI_CONFIG")
	if path == "" {
		dir, err := configFolder()
		if err != nil {
			return settings, nil
		}
		if info, err := os.Stat(dir); err != nil || !info.IsDir() {
			return settings, nil
		}
		path = filepath.Join(dir, "config.toml")
		if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
			return settings, nil
		}
	}
	text, err := readText(path)
	if err != nil {
		return nil, fmt.Errorf("settings file: %w", err)
	}
	var values map[string]fileValue
	if _, err := toml.Decode(text, &values); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("%s: unknown setting %q; the settings are %s", path, name, strings.Join(names, ", "))
		}
		if values[name].isList && name != "seeds" {
			return nil, fmt.Errorf("%s: %s takes one value, not a list", path, name)
		}
		settings[name] = setting{values[name].text, name + " in " + path}
	}
	return settings, nil
}

// fileValue is a value of the settings file in the form that its variable would have.
type fileValue struct {
	text   string
	isList bool
}

// UnmarshalTOML implements toml.Unmarshaler.
func (v *fileValue) UnmarshalTOML(value any) error {
	switch value := value.(type) {
	case string, int64:
		v.text = fmt.Sprint(value)
	case []any:
		items := make([]string, len(value))
		for i, item := range value {
			var ok bool
			if items[i], ok = item.(string); !ok {
				return errors.New("a list may hold only quoted text")
			}
		}
		v.text, v.isList = strings.Join(items, ","), true
	default:
		return errors.New("want quoted text, a whole number or a list; the file has no sections")
	}
	return nil
}

// readText reads a small file that a person may have saved with any editor.
func readText(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer discard(file)
	decoded := transform.NewReader(file, textunicode.BOMOverride(encoding.Nop.NewDecoder()))
	text, err := io.ReadAll(io.LimitReader(decoded, maxFileSize+1))
	if len(text) > maxFileSize {
		return "", fmt.Errorf("%s is larger than 1 MiB", path)
	}
	return string(text), err
}

// asSeen gives one form to texts that look alike but were typed on different systems.
func asSeen(text string) string { return norm.NFKC.String(text) }

func splitList(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
}

// discard closes something whose closing can lose nothing.
func discard(c io.Closer) { _ = c.Close() }
