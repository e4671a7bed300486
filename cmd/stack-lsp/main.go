// Command stack-lsp is the language server for Heat, CloudFormation, Terraform and Pulumi YAML.
// It talks on stdin and stdout.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"stack-lint/internal/limits"
	"stack-lint/internal/version"
	"stack-lint/lsp"
)

func main() {
	logFile := flag.String("log-file", "", "append the log to this `file` and not to stderr")
	verbose := flag.Bool("verbose", false, "log every message's method and duration")
	showVersion := flag.Bool("version", false, "print the version")
	flag.Bool("stdio", true, "accepted and ignored: the server always uses stdin and stdout")
	flag.Parse()
	switch {
	case flag.NArg() > 0:
		fmt.Fprintln(os.Stderr, "stack-lsp takes no arguments: an editor starts it. To check files, run stack-lint.")
		os.Exit(2)
	case *showVersion:
		fmt.Println("stack-lsp", version.String())
	default:
		if err := serve(*logFile, *verbose); err != nil {
			fmt.Fprintln(os.Stderr, "stack-lsp:", err)
			os.Exit(1)
		}
	}
}

// serve runs the server until the editor ends the session, or a signal does.
func serve(logFile string, verbose bool) (err error) {
	sink := os.Stderr
	if logFile != "" {
		if sink, err = os.OpenFile(logFile, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600); err != nil {
			return err
		}
		defer sink.Close()
	}
	level := zap.InfoLevel
	if verbose {
		level = zap.DebugLevel
	}
	encoder := zapcore.NewConsoleEncoder(zap.NewDevelopmentEncoderConfig())
	log := zap.New(zapcore.NewCore(encoder, zapcore.Lock(sink), level))
	limits.CapCores()
	paceCollections()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	return lsp.Serve(ctx, os.Stdin, os.Stdout, lsp.Options{Log: log, Version: version.String()})
}
