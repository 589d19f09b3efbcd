package main

import "github.com/spf13/cobra"

func genTicksCommand() *cobra.Command { return &cobra.Command{Use: "ticks", Hidden: true} }
