package merge

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"github.com/bulkbench/bulkbench/datagen"
	"github.com/bulkbench/bulkbench/harness/command"
)

func genCommand() (*cobra.Command, command.Generator) {
	var devices, files int
	cmd := &cobra.Command{
		Use:   "merge",
		Short: "A folder for each device, with a day's 1,440 CSV files of about 100 KB",
		Example: `  bench gen merge --size 10GB -o devices
  bench gen merge --size 100MB --devices 1 --files 100000 -o tiny-files`,
	}
	cmd.Flags().IntVar(&devices, "devices", 0, "make `N` devices (default: as many as fill the size)")
	cmd.Flags().IntVar(&files, "files", 0, "give each device `N` files (default: 1,440, or fewer for a small size)")
	return cmd, func(size datagen.Size, seed uint64) (datagen.Spec, error) {
		const most, largestFile = 10_000_000, 256e6
		if size.Rows != 0 {
			return nil, errors.New("this fixture is measured in bytes; use --size instead of --rows")
		}
		if devices < 0 || files < 0 || devices > most || files > most {
			return nil, errors.New("--devices and --files must be from 1 to 10,000,000")
		}
		spec := datagen.DevicesOfSize(seed, size.Bytes)
		if devices > 0 || files > 0 {
			spec.Devices, spec.Files = cmp.Or(devices, spec.Devices), cmp.Or(files, spec.Files)
			spec.FileBytes = size.Bytes / int64(spec.Devices) / int64(spec.Files)
		}
		if spec.FileBytes > largestFile {
			return nil, errors.New("that makes files of more than 256 MB; raise --files")
		}
		return spec, nil
	}
}
