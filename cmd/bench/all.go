package main

import "github.com/spf13/cobra"

func allCommand() *cobra.Command { return &cobra.Command{Use: "all", Hidden: true} }
