//go:build unix

package dbserver

import (
	"os"
	"os/user"
	"strconv"
	"syscall"
)

const supported = true

// ownGroup keeps a terminal's Ctrl-C, and a signal to our process group, from a child.
func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

// handOver gives the folder and its programs to an account without privileges.
func (b *sandbox) handOver() error {
	account, err := user.Lookup("postgres")
	if err != nil {
		if account, err = user.Lookup("nobody"); err != nil {
			return err
		}
	}
	uid, _ := strconv.Atoi(account.Uid)
	gid, _ := strconv.Atoi(account.Gid)
	b.attributes.Credential = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
	return os.Chown(b.dir, uid, gid)
}
