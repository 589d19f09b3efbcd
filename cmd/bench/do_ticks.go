package main

import "github.com/spf13/cobra"

func ticksCommand() *cobra.Command { return &cobra.Command{Use: "ticks", Hidden: true} }
