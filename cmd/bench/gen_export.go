package main

import "github.com/spf13/cobra"

func genExportCommand() *cobra.Command { return &cobra.Command{Use: "export", Hidden: true} }
