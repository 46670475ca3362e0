package nobody

import "errors"

func becomeNobody() error { return errors.ErrUnsupported }
