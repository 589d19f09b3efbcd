package outfile

import "os"

// WritebackStep is how much a file grows before that part is sent on to the disk.
const WritebackStep = 4 << 20

// Write appends p. The disk works on a file while it grows, which leaves Commit little to wait for.
func (f *File) Write(p []byte) (int, error) {
	n, err := f.file.Write(p)
	f.Appended(n)
	return n, f.explain("write", err)
}

// Descriptor returns the hidden file, for system calls. Do not close it.
func (f *File) Descriptor() *os.File { return f.file }

// Appended tells the file of n bytes that were appended through its [File.Descriptor].
func (f *File) Appended(n int) {
	f.appended += int64(n)
	// Stop short of the last pages, which are still being written.
	if end := f.appended - f.appended%WritebackStep; end > f.sent {
		f.StartWriteback(f.sent, end-f.sent)
		f.Reserve(end, WritebackStep)
		f.sent = end
	}
}

// WriteAt writes p at an offset. Calls may overlap in time. Writeback is left to the caller.
func (f *File) WriteAt(p []byte, offset int64) (int, error) {
	n, err := f.file.WriteAt(p, offset)
	return n, f.explain("write", err)
}

// Truncate sets the file's size.
func (f *File) Truncate(size int64) error { return f.explain("write", f.file.Truncate(size)) }

// releaseUnused gives back the space that appending has reserved past the end.
func (f *File) releaseUnused() error {
	if f.sent == 0 {
		return nil
	}
	info, err := f.file.Stat()
	if err != nil {
		return f.explain("write", err)
	}
	return f.Truncate(info.Size())
}
