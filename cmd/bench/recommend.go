package main

import "github.com/spf13/cobra"

func recommendCommand() *cobra.Command { return &cobra.Command{Use: "recommend", Hidden: true} }
