package main

import "github.com/spf13/cobra"

func genGroupmaxCommand() *cobra.Command { return &cobra.Command{Use: "groupmax", Hidden: true} }
