//go:build !unix

package dbserver

import (
	"errors"
	"syscall"
)

const supported = false

func ownGroup() *syscall.SysProcAttr { return nil }

func (*sandbox) handOver() error { return errors.ErrUnsupported }
