package address

import "bytes"

// After reads the address that follows the first occurrence of label in text that has one.
func (p *Parser) After(text, label []byte) (Addr, bool) {
	for {
		at := bytes.Index(text, label)
		if at < 0 {
			return Addr{}, false
		}
		rest := text[at+len(label):]
		for len(rest) > 0 && (isBlank(rest[0]) || closers[rest[0]] != 0) {
			rest = rest[1:]
		}
		if addr, length := p.Leading(rest); length > 0 {
			return addr, true
		}
		text = text[at+1:]
	}
}

// Leading reads the address that text starts with, in the middle of a sentence. The length is zero if there is none.
func (p *Parser) Leading(text []byte) (addr Addr, length int) {
	for length < len(text) && length <= MaxField && (hexValue[text[length]] != 0 || text[length] == '.' || text[length] == ':') {
		length++
	}
	if length < len("::1") || length < len(text) && isNameByte(text[length]) {
		// In 192.0.2.1:ssh, the name is that of a port.
		length = bytes.IndexByte(text[:length], ':')
	}
	if length <= 0 {
		return Addr{}, 0
	}
	if addr, ok := p.Parse(text[:length]); ok {
		return addr, length
	}
	if last := text[length-1]; last == '.' || last == ':' {
		if addr, ok := p.Parse(text[:length-1]); ok {
			return addr, length - 1
		}
	}
	return Addr{}, 0
}

// isNameByte reports a byte that shows digits and dots before it to be part of a host's name.
func isNameByte(c byte) bool { return (c|0x20)-'a' < 26 || c == '-' || c == '_' }
