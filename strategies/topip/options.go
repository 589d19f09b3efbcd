package topip

import (
	"cmp"
	"net/netip"
	"strconv"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/option"
	"github.com/bulkbench/bulkbench/strategies/records"
	"github.com/bulkbench/bulkbench/strategies/topip/internal/address"
)

// The defaults and limits of [Options].
const (
	DefaultK      = 100
	DefaultMemory = 1_000_000_000
	LeastMemory   = 64_000_000
)

const (
	fieldOption   option.Name = "Field"
	afterOption   option.Name = "After"
	formatOption  option.Name = "Format"
	skipBadOption option.Name = "SkipBad"
)

// Options describes a job. The zero value takes the first field of each line and uses the best strategy.
type Options struct {
	// K is how many addresses to return. Zero means [DefaultK].
	K int
	// Field holds the address: a position from 1, or a column's name. Empty means the first, or a log format's client.
	Field string
	// After takes the address that follows this text, in the line or in the column.
	After string
	// Prefix counts networks instead of addresses.
	Prefix Prefix
	// Where lists conditions on columns, such as "status>=500", which a row must all meet.
	Where []string
	// Format describes the input. Its fields part at runs of blanks unless it has a Name,
	// a Delimiter or a Header, or Field or Where needs the columns of a table.
	Format records.Format

	// Memory caps the task's own buffers, in bytes. Zero means [DefaultMemory].
	Memory int64
	// WholeProcess makes Memory cap the resident size of a program that does nothing
	// else meanwhile. It leaves room for code, and sets the garbage collector's limit.
	WholeProcess bool
	// TempDir is where to spill. Empty means a folder for temporary files on a disk.
	TempDir string

	// Strategy names one of [Strategies]. Axes left out keep their default.
	Strategy string
	// Workers is the most to use. Zero means one per core; a small Memory
	// allows fewer, and it takes a large input to use more than there are cores.
	Workers int
	// BlockSize is how many bytes a worker takes at a time. Zero means [blocks.DefaultBlockSize].
	BlockSize int
}

// Validate reports settings that no input could meet.
func (o Options) Validate() error {
	switch {
	case isPosition(o.Field) && (o.position() < 1 || o.position() > records.MaxColumns):
		return option.Invalidf("%v is a name, or a position from 1 to %d", fieldOption, records.MaxColumns)
	case o.After != "" && o.Field != "" && !o.isTable():
		return option.Invalidf("%v and %v both say where the address is; give one of them", afterOption, fieldOption)
	case o.Field == "" && o.Format.Name == "json":
		return option.Invalidf("%v needs %v, with a key such as request.remote_ip", formatOption.To("json"), fieldOption)
	case o.Memory != 0 && o.Memory < LeastMemory:
		return option.Invalidf("%v must be 64MB or more", memoryOption)
	case uint(o.Prefix.IPv4) > 32 || uint(o.Prefix.IPv6) > 128:
		return option.Invalidf("%v is up to 32 bits for IPv4, and up to 128 for IPv6", option.Name("Prefix"))
	}
	_, err := records.ParseFilter(o.Where)
	return cmp.Or(err, option.NotNegative("K", o.K), o.Format.Validate(), blocks.Plan{Workers: o.Workers, BlockSize: o.BlockSize}.Validate())
}

func isPosition(column string) bool {
	_, err := strconv.Atoi(column)
	return err == nil
}

func (o Options) fieldIsName() bool { return o.Field != "" && !isPosition(o.Field) }

// position returns zero for a name.
func (o Options) position() int {
	position, _ := strconv.Atoi(cmp.Or(o.Field, "1"))
	return position
}

// isTable reports whether package records finds the fields.
func (o Options) isTable() bool {
	return o.fieldIsName() || len(o.Where) > 0 || o.Format.Name != "" || o.Format.Delimiter != 0 || o.Format.Header
}

// A Prefix says how many leading bits of an address make its network. Zero means all of them.
type Prefix struct{ IPv4, IPv6 int }

// Network returns the network that an [Entry]'s address stands for.
func (p Prefix) Network(addr netip.Addr) netip.Prefix {
	bits := p.IPv6
	if addr.Is4() {
		bits = p.IPv4
	}
	return netip.PrefixFrom(addr, cmp.Or(bits, addr.BitLen()))
}

// mask replaces each address of a batch by the first of its network.
func (p Prefix) mask(b *batch) {
	for i := 0; p.IPv4 > 0 && i < len(b.v4); i++ {
		b.v4[i] &^= ^uint32(0) >> p.IPv4
	}
	host := address.Addr{Hi: ^uint64(0) >> p.IPv6, Lo: ^uint64(0) >> max(p.IPv6-64, 0)}
	for i := 0; p.IPv6 > 0 && i < len(b.v6); i++ {
		b.v6[i] = address.Addr{Hi: b.v6[i].Hi &^ host.Hi, Lo: b.v6[i].Lo &^ host.Lo}
	}
}
