package topip

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bulkbench/bulkbench/harness/command"
	"github.com/bulkbench/bulkbench/harness/suite/internal/inputflags"
	"github.com/bulkbench/bulkbench/strategies/records"
	"github.com/bulkbench/bulkbench/strategies/shard"
	"github.com/bulkbench/bulkbench/strategies/topip"
)

func doCommand() (*cobra.Command, command.Runner) {
	cmd := &cobra.Command{
		Use:   "topip FILE...",
		Short: "Print the most frequent IP addresses in lists or logs of any size",
		Long: `Print the K most frequent addresses as ip,count lines, by count and then by address.
Counts are exact. All spellings of an IPv4 or IPv6 address count as one, and a port,
brackets or quotes are dropped. Lines without an address are skipped and reported.
A FILE may be compressed, a folder or zip archive stands for its files, and - is standard input.`,
		Example: `  bench do topip access.log* -k 10
  bench do topip auth.log --after 'from ' --prefix 24,48
  bench do topip access.log --format combined --where 'status>=500'
  bench do topip flows.csv --field source --memory 256MB --temp-dir /var/tmp`,
		Args: cobra.MinimumNArgs(1),
	}
	options := topip.Options{Memory: topip.DefaultMemory, WholeProcess: true}
	flags := cmd.Flags()
	flags.IntVarP(&options.K, "top", "k", topip.DefaultK, "print the first `K` addresses")
	command.Sets(flags, "top", "K")
	flags.StringVar(&options.Field, "field", "", "the `COL` that holds the address: a position from 1, or a name (default: the first, or a log format's client)")
	flags.StringVar(&options.After, "after", "", "take the address that follows `TEXT`, such as 'from ' or SRC=")
	flags.Var((*prefix)(&options.Prefix), "prefix", "count networks of so many bits, for IPv4 and IPv6, as in 24,48")
	inputflags.Where(cmd, &options.Where)
	inputflags.Memory(cmd, &options.Memory, &options.TempDir)
	format, blockSize := inputflags.Format(cmd), inputflags.BlockSize(cmd)
	flags.Lookup("format").Usage = "the input's format `NAME`: " + strings.Join(records.FormatNames(), ", ") + " (default: lines whose fields part at blanks)"
	flags.Lookup("delimiter").Usage = "read CSV with this character between fields, or 'tab'"
	command.AllowShards(cmd)

	return cmd, func(ctx context.Context, j *command.Job, args []string) error {
		options.Format, options.Strategy, options.Workers, options.BlockSize = *format, j.Strategy, j.Workers, int(*blockSize)
		if err := cmp.Or(command.CheckTop(cmd, options.K), options.Validate()); err != nil {
			return err
		}
		source, err := j.Source(ctx, args...)
		if err != nil {
			return err
		}
		err = command.Distribute(ctx, j, func(ctx context.Context, part *shard.Part) (shard.Partial[*topip.Result], error) {
			return topip.Scan(ctx, part.Of(source), options)
		}, func(result *topip.Result) error {
			j.Rows, j.TempBytes, j.Resolved = result.Counted+result.Skipped, result.TempBytes, result.Strategy
			j.Notify(result.Notices...)
			return printAddresses(j, result, options.Prefix)
		})
		j.OverMemory = errors.Is(err, topip.ErrMemory)
		return err
	}
}

// prefix is a flag with the bits of an IPv4 network, and perhaps those of an IPv6 one.
type prefix topip.Prefix

func (p *prefix) Type() string { return "V4[,V6]" }

func (p *prefix) String() string {
	if *p == (prefix{}) {
		return ""
	}
	return fmt.Sprintf("%d,%d", p.IPv4, p.IPv6)
}

func (p *prefix) Set(text string) error {
	if !strings.Contains(text, ",") {
		text += ",128"
	}
	if _, err := fmt.Sscanf(strings.ReplaceAll(text, "/", "")+"\n", "%d,%d\n", &p.IPv4, &p.IPv6); err != nil || min(p.IPv4, p.IPv6) < 1 {
		return errors.New("give the bits of an IPv4 and an IPv6 network, 1 or more, as in 24,48")
	}
	return nil
}

// printAddresses writes entry by entry, as JSON too: a long ranking has no room to be held twice.
func printAddresses(j *command.Job, result *topip.Result, networks topip.Prefix) error {
	head, before, between, after, separator, tail := "ip,count\n", "", ",", "\n", "", ""
	if j.JSON {
		head = fmt.Sprintf(`{"counted":%d,"skipped":%d,"top":[`, result.Counted, result.Skipped)
		before, between, after, separator, tail = `{"ip":"`, `","count":`, "}", ",", "]}\n"
	}
	out := bufio.NewWriterSize(j.Stdout, 64<<10)
	out.WriteString(head)
	for i, entry := range result.Top {
		if i > 0 {
			out.WriteString(separator)
		}
		text := append(out.AvailableBuffer(), before...)
		if networks == (topip.Prefix{}) {
			text = entry.Addr.AppendTo(text)
		} else {
			text = networks.Network(entry.Addr).AppendTo(text)
		}
		out.Write(append(strconv.AppendUint(append(text, between...), entry.Count, 10), after...))
	}
	out.WriteString(tail)
	return out.Flush()
}
