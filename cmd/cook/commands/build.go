package commands

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/galley/galley/cmd/internal/cli"
	"github.com/galley/galley/cooker"
	"github.com/galley/galley/internal/project"
)

func (c *cook) buildCommand() *cobra.Command {
	flags := buildFlags{cook: c, options: c.options()}
	var watch bool
	command := &cobra.Command{
		Use:     "build",
		GroupID: building,
		Short:   "Cook assets/ into build/<profile>/",
		Long: `Cook assets/ into build/<profile>/.

A new source gets a uuid in its folder's assets.toml: commit that file. Only
what changed is cooked. If any asset fails, every error is listed and the last
good build stays.`,
		Example: `  cook build
  cook build --profile low
  cook build --watch
  cook -C path/to/game build --json`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if watch {
				return flags.watch(command.Context())
			}
			return flags.run(command.Context(), cooker.Build)
		},
	}
	flags.add(command)
	command.Flags().BoolVar(&watch, "watch", false, "build again whenever a file is saved")
	command.Flags().StringVar(&flags.shard, "shard", "", "cook part `I/N` into the shared cache, and publish nothing")
	for _, other := range []string{"trace", "shard", "check"} {
		command.MarkFlagsMutuallyExclusive("watch", other)
	}
	return command
}

// buildFlags are those that build and pack share.
type buildFlags struct {
	cook    *cook
	options cooker.Options
	memory  string
	trace   string
	remote  string
	shard   string
}

func (f *buildFlags) add(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.options.Profile, "profile", project.DefaultProfile, "cook with the settings of profile `P` in cook.toml")
	flags.IntVarP(&f.options.Jobs, "jobs", "j", 0, "use `N` cores (default all)")
	flags.StringVar(&f.memory, "memory", "4GiB", "start no more jobs at once than fit in `SIZE`")
	flags.BoolVar(&f.options.Frozen, "frozen", inCI(), "write nothing under assets/, and fail if an id would change (default where CI is set)")
	flags.BoolVar(&f.options.Strict, "strict", false, "fail on warnings")
	flags.StringVar(&f.options.CacheDir, "cache-dir", "", "keep the cache in `DIR` (default .cook/cache)")
	flags.BoolVar(&f.options.Check, "check", false, "cook everything again without the cache, and fail on any difference")
	flags.BoolVar(&f.options.LFS, "lfs", false, "take Git LFS pointers for their files, and fetch only those that no cache answers for")
	flags.StringVar(&f.remote, "remote", "", "read the shared cache at `URL` (credentials: "+cooker.TokenVariable+", or "+cooker.UserVariable+" and "+cooker.PasswordVariable+")")
	flags.BoolVar(&f.options.RemoteWrite, "remote-write", false, "also fill the shared cache")
	flags.StringVar(&f.trace, "trace", "", "write a timeline for Perfetto to `FILE`")
}

// inCI reports whether CI is set, to anything but false or 0.
func inCI() bool {
	value := os.Getenv("CI")
	set, err := strconv.ParseBool(value)
	return set || err != nil && value != ""
}

// mostJobs is above any machine's cores, and keeps a slip from starting millions of goroutines.
const mostJobs = 4096

func (f *buildFlags) parse() (options cooker.Options, err error) {
	options = f.options
	if options.Jobs < 0 || options.Jobs > mostJobs {
		return options, cli.Usage(fmt.Errorf("-j must be from 1 to %d", mostJobs))
	}
	if options.Memory, err = project.ParseSize(f.memory); err != nil {
		return options, cli.Usage(fmt.Errorf("--memory: %w", err))
	}
	if err := f.parseSharing(&options); err != nil {
		return options, cli.Usage(err)
	}
	if found, err := project.Find("."); err == nil {
		return options, cli.Usage(found.Config.CheckProfile(options.Profile))
	}
	return options, nil // The build reports what is wrong with the project.
}

func (f *buildFlags) parseSharing(options *cooker.Options) (err error) {
	if f.remote != "" {
		options.Remote, err = cooker.NewRemote(f.remote, os.Getenv)
	} else if options.RemoteWrite {
		err = errors.New("--remote-write needs --remote URL")
	}
	if err != nil || f.shard == "" {
		return err
	}
	if !options.RemoteWrite && options.CacheDir == "" {
		return errors.New("--shard needs somewhere to leave its work: add --remote URL --remote-write, or --cache-dir DIR")
	}
	options.Shard, err = cooker.ParseShard(f.shard)
	return err
}

// run does one build, and prints its progress and its report.
func (f *buildFlags) run(ctx context.Context, build func(context.Context, cooker.Options) (*cooker.Report, error)) error {
	options, err := f.parse()
	if err != nil {
		return err
	}
	if f.trace != "" {
		options.Trace = cooker.NewTimeline()
	}
	start, shown := time.Now(), newProgress()
	cli.TuneHeap()
	options.Progress, options.Ask = shown.show, terminalAsker()
	report, err := build(ctx, options)
	shown.end()
	if errors.Is(err, context.Canceled) {
		return err
	}
	if err != nil {
		err = cli.ErrReported
	}
	var traceErr error
	if f.trace != "" {
		traceErr = writeOutput(f.trace, false, options.Trace.Write)
	}
	return cmp.Or(f.cook.printReport(report, time.Since(start)), traceErr, err)
}

func (f *buildFlags) watch(ctx context.Context) error {
	options, err := f.parse()
	if err != nil {
		return err
	}
	shown := newProgress()
	options.Progress = shown.show
	err = cooker.Watch(ctx, options, func(report *cooker.Report, took time.Duration) {
		_ = f.cook.printReport(report, took) // Watching goes on without a reader.
	})
	if errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}
