package bus

import (
	"fmt"

	"github.com/meshrti/meshrti/peer/hla"
)

// CheckName refuses a name or label that is too long.
func CheckName(what, name string) error {
	if len(name) > hla.MaxName {
		return fmt.Errorf("%s is %w: %d bytes, and the limit is %d", what, hla.ErrTooLarge, len(name), hla.MaxName)
	}
	return nil
}

// CheckTag refuses a tag that is too long.
func CheckTag(tag []byte) error {
	if len(tag) > hla.MaxTag {
		return fmt.Errorf("the tag is %w: %d bytes, and the limit is %d", hla.ErrTooLarge, len(tag), hla.MaxTag)
	}
	return nil
}
