package datagen

import (
	"math"
	"math/bits"
)

// Picker draws key numbers by Zipf's law, in constant time and memory for any
// number of keys. Neighbouring keys of almost equal weight share a band, and
// Walker's alias method picks the band.
type Picker struct{ bands []band }

type band struct {
	first, keys int
	keep        uint64 // of fullBand draws that land here, so many stay;
	alias       int    // the others go to this band
}

const fullBand = 1 << 32

// NewPicker returns a picker of the numbers below keys, which must be 1 or more.
// Key k has the weight 1/(k+1)^skew: 0 is even, 1 is like words in a text.
func NewPicker(keys int, skew float64) *Picker {
	var (
		bands   []band
		weights []float64
		total   float64
	)
	for first := 0; first < keys; {
		n := min(1+first/64, keys-first)
		weight := float64(n) / math.Pow(float64(first)+float64(n+1)/2, skew)
		bands = append(bands, band{first: first, keys: n, alias: len(bands)})
		weights = append(weights, weight)
		total += weight
		first += n
	}
	// From here on all is integers, so that processors that round differently still agree.
	var light, heavy []int
	for i, weight := range weights {
		bands[i].keep = uint64(math.Round(weight / total * float64(len(bands)) * fullBand))
		if bands[i].keep < fullBand {
			light = append(light, i)
		} else {
			heavy = append(heavy, i)
		}
	}
	for len(light) > 0 && len(heavy) > 0 {
		l, h := &bands[light[0]], &bands[heavy[0]]
		l.alias = heavy[0]
		h.keep -= fullBand - l.keep
		light = light[1:]
		if h.keep < fullBand {
			light, heavy = append(light, heavy[0]), heavy[1:]
		}
	}
	return &Picker{bands}
}

// Pick draws a key. Key 0 is the most frequent.
func (p *Picker) Pick(r *Rand) int {
	i, rest := bits.Mul64(r.Uint64(), uint64(len(p.bands)))
	at := int(i)
	if b := p.bands[i]; rest>>32 >= b.keep {
		at = b.alias
	}
	return p.bands[at].first + r.N(p.bands[at].keys)
}
