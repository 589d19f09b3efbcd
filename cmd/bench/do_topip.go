package main

import "github.com/spf13/cobra"

func topipCommand() *cobra.Command { return &cobra.Command{Use: "topip", Hidden: true} }
