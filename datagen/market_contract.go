package datagen

// exchange holds the habits that differ between exchanges.
type exchange struct {
	name string
	// letterA gives the case of its products' names.
	letterA byte
	// unset is what it writes for a price that is not yet known.
	unset string
	// lateDay says that its TradingDay changes in the morning, while the counters run on.
	lateDay bool
}

var marketExchanges = [...]exchange{
	{name: "SHFE", letterA: 'a'},
	{name: "DCE", letterA: 'a', unset: "N/A"},
	{name: "CZCE", letterA: 'A', unset: "0", lateDay: true},
	{name: "CFFEX", letterA: 'A'},
	{name: "INE", letterA: 'a', unset: "1.797693135e+308"},
	{name: "GFEX", letterA: 'a'},
}

// contract is one product for delivery in one month. All of it follows from its number.
type contract struct {
	number, product, month int
	exchange               *exchange
	price, interest        int
	decimals               bool
	seed                   uint64
}

func (f *marketWriter) contract(number int) contract {
	// Low numbers are the most active, so they go to the nearest month.
	products := (f.contracts + 11) / 12
	c := contract{number: number, product: number % products, month: number/products + 1}
	r := NewRand(^f.seed, uint64(c.product))
	c.exchange = &marketExchanges[c.product%len(marketExchanges)]
	c.price = 2000<<r.N(5) + r.N(2000) + 10*c.month
	c.decimals = r.N(4) == 0
	c.interest = (100_000 + r.N(900_000)) / c.month
	c.seed = r.Uint64() + uint64(c.month)<<48
	return c
}

// appendID appends a name such as "rb2705".
func (c *contract) appendID(buf []byte) []byte {
	a, pair := c.exchange.letterA, (c.product*263+443)%(26*26)
	buf = append(buf, a+byte(pair/26), a+byte(pair%26))
	for more := c.product / (26 * 26); more > 0; more /= 26 {
		buf = append(buf, a+byte(more%26))
	}
	return append(buf, '2', '7', byte('0'+c.month/10), byte('0'+c.month%10))
}

func (c *contract) tradingDay(now moment) int {
	if now.night && c.exchange.lateDay {
		return marketDate(now.day - 1)
	}
	return marketDate(now.day)
}

func (c *contract) noise(n int) uint64 { return Mix(c.seed + uint64(n)) }

// volume is the running total for the trading day. It is a function of the time
// alone, so a worker needs no earlier row.
func (c *contract) volume(now moment) int {
	const strayOneIn = 500
	if c.noise(now.minute)>>32%strayOneIn == 0 {
		return 0 // A stray snapshot, as feeds send on reconnecting.
	}
	before, after := c.traded(now, 0), c.traded(now, 1)
	lotsPerMinute := (2000 + int(c.noise(^now.day)&8191)) * 32 / (32 + min(c.number, 2000))
	return (before + (after-before)*now.part/wholeMinute) * lotsPerMinute >> 8
}

// traded is the day's total at the start of a minute, in 256ths of an ordinary
// minute. Each term is an even climb whose steps are moved by less than a step,
// so it never falls: one for every minute, and one for a burst now and then.
func (c *contract) traded(now moment, later int) int {
	const burstEvery, burstSize = 16, 8
	minute := now.ofDay + later
	burst := (minute + c.number%burstEvery) / burstEvery
	opening := now.minute - now.ofDay
	return minute<<8 + int(c.noise(opening+minute)>>8&255) + burstSize*(burst<<8+int(c.noise(opening+burst)>>16&255))
}
