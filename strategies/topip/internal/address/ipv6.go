package address

// hexValue holds isHex plus the value of each hexadecimal digit, and zero for other bytes.
var hexValue = [256]byte{
	'0': 0x10, '1': 0x11, '2': 0x12, '3': 0x13, '4': 0x14, '5': 0x15, '6': 0x16, '7': 0x17, '8': 0x18, '9': 0x19,
	'a': 0x1a, 'b': 0x1b, 'c': 0x1c, 'd': 0x1d, 'e': 0x1e, 'f': 0x1f,
	'A': 0x1a, 'B': 0x1b, 'C': 0x1c, 'D': 0x1d, 'E': 0x1e, 'F': 0x1f,
}

const isHex = 0x10

// parseIPv6 accepts what net/netip does, but allocates nothing for a field that it refuses.
func parseIPv6(text []byte) (Addr, bool) {
	if len(text) < len("::") {
		return Addr{}, false
	}
	var (
		groups, head Addr // head holds the groups before a "::"
		count, at    int
	)
	gap := -1 // the number of groups before a "::"
	if text[0] == ':' && text[1] == ':' {
		gap, at = 0, 2
	}
	for needGroup := gap < 0; needGroup || at < len(text) && text[at] != '%'; {
		start, group := at, uint64(0)
		next := (*[4]byte)(text[at : at+4])
		a, b, c, d := uint64(hexValue[next[0]]), uint64(hexValue[next[1]]), uint64(hexValue[next[2]]), uint64(hexValue[next[3]])
		if a&b&c&d&isHex != 0 && at+4 <= len(text) { // most groups have all four digits
			group, at = a<<12+b<<8+c<<4+d-0x1111*isHex, at+4
		} else {
			for ; at < len(text) && hexValue[text[at]] != 0; at++ {
				group = group<<4 | uint64(hexValue[text[at]]-isHex)
			}
			if at == start {
				return Addr{}, false
			}
		}
		if at < len(text) && text[at] == '.' {
			for at < len(text) && text[at] != '%' {
				at++
			}
			number, ok := parseIPv4(text[start:at])
			if !ok {
				return Addr{}, false
			}
			groups, count = groups.push(uint64(number>>16)).push(uint64(number&0xffff)), count+2
			break
		}
		groups, count = groups.push(group), count+1
		if at == len(text) || text[at] != ':' {
			break
		}
		at++
		if needGroup = at == len(text) || text[at] != ':' || gap >= 0; !needGroup {
			gap, head, groups, at = count, groups, Addr{}, at+1
		}
	}
	if zone := text[at:]; len(zone) > 0 && (zone[0] != '%' || len(zone) == 1) {
		return Addr{}, false
	}
	if gap < 0 {
		return groups, count == 8
	}
	for range 8 - gap {
		head = head.push(0)
	}
	return Addr{head.Hi | groups.Hi, head.Lo | groups.Lo}, count < 8
}

// push shifts a group of 16 bits in from the right.
func (a Addr) push(group uint64) Addr { return Addr{a.Hi<<16 | a.Lo>>48, a.Lo<<16 | group} }
