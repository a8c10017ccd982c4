//go:build !purego

package inflate

import "golang.org/x/sys/cpu"

//go:generate go -C ../../../tools run ./inflate -out ../cooker/internal/inflate/decode_amd64.s

func init() {
	if cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2 {
		decode = decodeBMI2
	}
}

func decodeBMI2(s *state) (stop int)
