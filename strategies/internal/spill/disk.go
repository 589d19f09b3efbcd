package spill

import "os"

// DefaultPath returns the system's folder for temporary files. Where that is a tmpfs, which would
// spill from memory into memory, it returns /var/tmp or else the user's cache folder.
func DefaultPath() string {
	if !inMemory(os.TempDir()) {
		return os.TempDir()
	}
	cache, _ := os.UserCacheDir()
	for _, dir := range []string{"/var/tmp", cache} {
		if dir == "" || inMemory(dir) {
			continue
		}
		if probe, err := createNameless(dir); err == nil {
			_ = probe.Close()
			return dir
		}
	}
	return os.TempDir()
}
