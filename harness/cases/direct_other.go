//go:build !linux

package cases

import "os"

func bypassCache(*os.File) {}
