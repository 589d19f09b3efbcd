package topip

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bulkbench/bulkbench/harness/command"
	"github.com/bulkbench/bulkbench/harness/suite/internal/inputflags"
	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/topip"
)

func doCommand() (*cobra.Command, command.Runner) {
	cmd := &cobra.Command{
		Use:   "topip FILE...",
		Short: "Print the most frequent IP addresses in lists or logs of any size",
		Long: `Print the K most frequent addresses as ip,count lines, by count and then by address.
Counts are exact. All spellings of an IPv4 or IPv6 address count as one, and a port,
brackets or quotes are dropped. Lines without an address are skipped and reported.
A FILE may be compressed with gzip or zstd, and - is standard input.`,
		Example: `  bench do topip access.log access.log.*.gz -k 10
  bench do topip flows.csv --delimiter , --field 3 --memory 256MB --temp-dir /var/tmp`,
		Args: cobra.MinimumNArgs(1),
	}
	options := topip.Options{Memory: topip.DefaultMemory, WholeProcess: true}
	flags := cmd.Flags()
	flags.IntVarP(&options.K, "top", "k", topip.DefaultK, "print the first `K` addresses")
	flags.IntVar(&options.Field, "field", 1, "the address is field `N` of a line")
	flags.Var((*command.Character)(&options.Delimiter), "delimiter", "read CSV with this character between fields, or 'tab' (default: fields part at blanks)")
	flags.StringVar(&options.Encoding, "encoding", "", "the text's encoding `NAME`, needed only for UTF-16 without a byte order mark")
	flags.Var((*command.ByteSize)(&options.Memory), "memory", "keep the whole process under this size, 64MB or more")
	flags.StringVar(&options.TempDir, "temp-dir", "", "spill into `DIR` (default: the system's temporary folder)")
	blockSize := inputflags.BlockSize(cmd)

	return cmd, func(ctx context.Context, j *command.Job, args []string) error {
		// To the library a zero means the default, which nobody means by typing it.
		for _, setting := range []*int{&options.K, &options.Field} {
			if *setting == 0 {
				*setting = -1
			}
		}
		options.Memory = max(options.Memory, 1)
		if err := options.Validate(); err != nil {
			return command.Usage(err)
		}
		options.Strategy, options.Workers, options.BlockSize = j.Strategy, j.Workers, int(*blockSize)
		var sources []blocks.Source
		for _, arg := range args {
			sources = append(sources, inputflags.Source(j, arg))
		}
		result, err := topip.Run(ctx, sources, options)
		if err != nil {
			j.OverMemory = errors.Is(err, topip.ErrMemory)
			return err
		}
		noteAddresses(j, result, len(sources) > 1)
		return printAddresses(j, result)
	}
}

func noteAddresses(j *command.Job, result *topip.Result, nameInputs bool) {
	j.Rows, j.TempBytes = result.Counted+result.Skipped, result.TempBytes
	if result.Fallback != "" {
		j.Notef("%s", result.Fallback)
	}
	if result.Skipped == 0 {
		return
	}
	var places []string
	for _, p := range result.FirstSkipped {
		place := fmt.Sprint("line ", p.Line)
		if nameInputs {
			place += " of " + p.Input
		}
		places = append(places, place)
	}
	j.Notef("lines skipped for having no valid address: %d, starting with %s", result.Skipped, strings.Join(places, ", "))
}

// printAddresses writes entry by entry, as JSON too: a long ranking has no room to be held twice.
func printAddresses(j *command.Job, result *topip.Result) error {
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
		text := entry.Addr.AppendTo(append(out.AvailableBuffer(), before...))
		out.Write(append(strconv.AppendUint(append(text, between...), entry.Count, 10), after...))
	}
	out.WriteString(tail)
	return out.Flush()
}
