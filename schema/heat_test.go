package schema

import "testing"

// BenchmarkHeatFirstUse is what a run pays for the catalogue and its largest type.
func BenchmarkHeatFirstUse(b *testing.B) {
	for b.Loop() {
		openArchive(heatArchive).Schema("OS::Nova::Server")
	}
}
