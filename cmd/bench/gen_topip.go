package main

import "github.com/spf13/cobra"

func genTopipCommand() *cobra.Command { return &cobra.Command{Use: "topip", Hidden: true} }
