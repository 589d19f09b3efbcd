package datagen

// A place's name is syllables that spell out its number, so no two are alike.
// Onsets and endings hold no vowel and vowels no consonant, so a name reads only one way.
var (
	placeOnsets = [32]string{
		"b", "c", "d", "f", "g", "h", "j", "k", "l", "m", "n", "p", "r", "s", "t", "v",
		"w", "y", "z", "x", "q", "br", "ch", "dr", "gr", "kh", "pl", "sh", "st", "th", "tr", "kr",
	}
	placeVowels   = [8]string{"a", "e", "i", "o", "u", "ai", "ou", "ia"}
	placeAccented = [8]string{"ã", "é", "ī", "ø", "ü", "aï", "où", "iá"}
	placeEndings  = [8]string{"", "", "", "", "n", "r", "s", "nd"}
	placeTitles   = [8]string{"San ", "Port ", "New ", "El ", "St. ", "Fort ", "Santa Cruz de ", "Lower Lake "}
)

// shortPlaces is how many places two syllables can name.
const shortPlaces = 1 << 16

// appendPlace appends the invented name of place number key, which is below 1<<24.
// Like those of real cities, most names have 4 to 12 bytes, a few over 20, and one in 16 is not ASCII.
func appendPlace(buf []byte, seed uint64, key int) []byte {
	r := NewRand(^seed, uint64(key))
	syllables, width := 3+r.N(5)/4, 24
	if key < shortPlaces && r.N(2) == 0 {
		syllables, width = 2, 16
	}
	// Each step is one-to-one on numbers of that width.
	mask := uint64(1)<<width - 1
	code := (uint64(key) + Mix(seed)) * 0x9e3779 & mask
	code = (code ^ code>>(width/2)) * 0x85ebcb & mask
	code ^= code >> (width / 2)
	code |= r.Uint64() << width

	if r.N(10) == 0 {
		buf = append(buf, placeTitles[r.N(len(placeTitles))]...)
	}
	first, accent := len(buf), r.N(16*syllables)
	for i := range syllables {
		vowels := &placeVowels
		if i == accent {
			vowels = &placeAccented
		}
		buf = append(append(buf, placeOnsets[code&31]...), vowels[code>>5&7]...)
		code >>= 8
	}
	buf[first] -= 'a' - 'A'
	return append(buf, placeEndings[r.N(len(placeEndings))]...)
}
