// fanout=serial: one goroutine does everything. Nothing is shared or handed
// over, and every other core is idle.

package blocks

func runSerial(_ int, next func() Job) error {
	for job := next(); job != nil; job = next() {
		if err := job(0); err != nil {
			return err
		}
	}
	return nil
}
