package rpr

import "testing"

var spatial = SpatialVariantStruct{
	DeadReckoningAlgorithm: DeadReckoningAlgorithmEnum8_DRM_RVW,
	SpatialRVW:             SpatialRVStruct{WorldLocation: WorldLocationStruct{X: 1, Y: 2, Z: 3}, IsFrozen: true},
}

func TestSpatialAllocatesNothing(t *testing.T) {
	var buf []byte
	var got SpatialVariantStruct
	allocations := testing.AllocsPerRun(100, func() {
		buf, _ = spatial.AppendBinary(buf[:0])
		if err := got.UnmarshalBinary(buf); err != nil {
			t.Fatal(err)
		}
	})
	if allocations != 0 || len(buf) != 84 || got != spatial {
		t.Fatalf("%v allocations, %d bytes, %+v", allocations, len(buf), got)
	}
}

func BenchmarkEncode(b *testing.B) {
	var buf []byte
	for b.Loop() {
		buf, _ = spatial.AppendBinary(buf[:0])
	}
}

func BenchmarkDecode(b *testing.B) {
	data, _ := spatial.AppendBinary(nil)
	var got SpatialVariantStruct
	for b.Loop() {
		if err := got.UnmarshalBinary(data); err != nil {
			b.Fatal(err)
		}
	}
}
