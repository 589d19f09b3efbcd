//go:build !amd64 || purego

package inflate

func assemblyLoop() fastLoop { return nil }
