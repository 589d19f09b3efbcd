// pack=files: write the parts to temporary files, then zip them. It is the usual recipe. It needs
// disk for the whole export, deflates what is deflated already, and sends nothing until the end.

package export

import (
	"archive/zip"
	"context"
	"io"

	"github.com/bulkbench/bulkbench/strategies/internal/spill"
)

// filePacker appends a new part to a file whose last part is done, so that few files are open.
type filePacker struct {
	w     io.Writer
	temp  *spill.Dir
	files []*spill.File
	idle  chan *spill.File
	parts []*filePart
}

type filePart struct {
	name      string
	file      *spill.File
	end, size int64
	idle      chan<- *spill.File
}

func newFilePacker(w io.Writer, temp *spill.Dir) packer {
	// One part can wait for a worker while the others have one each.
	return &filePacker{w: w, temp: temp, idle: make(chan *spill.File, maxWorkers+1)}
}

func (p *filePacker) add(_ context.Context, name string) (io.WriteCloser, error) {
	if len(p.idle) == 0 {
		file, err := p.temp.Create()
		if err != nil {
			return nil, err
		}
		p.files = append(p.files, file)
		p.idle <- file
	}
	part := &filePart{name: name, file: <-p.idle, idle: p.idle}
	p.parts = append(p.parts, part)
	return part, nil
}

func (p *filePacker) finish(ctx context.Context) error {
	archive := zip.NewWriter(p.w)
	for _, part := range p.parts {
		if err := ctx.Err(); err != nil {
			return err
		}
		entry, err := addEntry(archive, part.name)
		if err != nil {
			return err
		}
		if _, err := io.Copy(entry, io.NewSectionReader(part.file, part.end-part.size, part.size)); err != nil {
			return err
		}
	}
	return archive.Close()
}

func (p *filePacker) release() {
	for _, file := range p.files {
		file.Close()
	}
}

func (p *filePart) Write(data []byte) (int, error) {
	offset, err := p.file.Append(data)
	if err != nil {
		return 0, err
	}
	p.end, p.size = offset+int64(len(data)), p.size+int64(len(data))
	return len(data), nil
}

func (p *filePart) Close() error {
	p.idle <- p.file
	return nil
}
