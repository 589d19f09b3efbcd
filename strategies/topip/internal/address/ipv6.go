package address

// hexValue holds one more than the value of each hexadecimal digit, and zero for other bytes.
var hexValue = [256]byte{
	'0': 1, '1': 2, '2': 3, '3': 4, '4': 5, '5': 6, '6': 7, '7': 8, '8': 9, '9': 10,
	'a': 11, 'b': 12, 'c': 13, 'd': 14, 'e': 15, 'f': 16,
	'A': 11, 'B': 12, 'C': 13, 'D': 14, 'E': 15, 'F': 16,
}

// parseIPv6 accepts what net/netip does, but allocates nothing for a field that it refuses.
func parseIPv6(text []byte) (Addr, bool) {
	var (
		groups, head Addr // head holds the groups before a "::"
		count, at    int
	)
	gap := -1 // the number of groups before a "::"
	if len(text) >= 2 && text[0] == ':' && text[1] == ':' {
		gap, at = 0, 2
	}
	for needGroup := gap < 0; needGroup || at < len(text) && text[at] != '%'; {
		start, group := at, uint64(0)
		for ; at < len(text) && hexValue[text[at]] != 0; at++ {
			group = group<<4 | uint64(hexValue[text[at]]-1)
		}
		if at == start || at > start+4 {
			return Addr{}, false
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
