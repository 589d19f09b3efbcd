package main

import "github.com/spf13/cobra"

func genMergeCommand() *cobra.Command { return &cobra.Command{Use: "merge", Hidden: true} }
