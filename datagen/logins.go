package datagen

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"
)

// Logins is a web site's login log as CSV, for a table that is then exported. It has Chinese and
// accented text, gaps in its key, and NULLs as empty fields.
type Logins struct {
	Size Size
	Seed uint64
	// Extra puts so many more logins beside the first in each row. Their columns' names end in _2, _3 and so on.
	Extra int
}

const (
	// LoginsHeader names the columns.
	LoginsHeader = "id,user_id,user_name,logged_in_at,ip,city,client,succeeded,seconds,session"
	// LoginsAnswer names the answer: the [SheetDigest] of the rows as typed cells.
	LoginsAnswer = "cells"
	// LoginsRowBytes is about the length of a row.
	LoginsRowBytes = 140
)

// Info describes the file.
func (l Logins) Info() Info {
	return Info{Name: "logins.csv", Version: 1, Bytes: l.Size.Estimate(LoginsRowBytes * int64(1+l.Extra))}
}

// WriteFile writes the log.
func (l Logins) WriteFile(ctx context.Context, w io.Writer, answers Answers) (int64, error) {
	users := NewPicker(200_000, 0.7)
	header := LoginsHeader
	for i := range l.Extra {
		suffix := "_" + strconv.Itoa(i+2)
		header += "," + strings.ReplaceAll(LoginsHeader, ",", suffix+",") + suffix
	}
	var digest SheetDigest
	rows, err := Stream[uint64]{
		Seed: l.Seed, Size: l.Size, Header: header + "\n",
		Row: func(buf []byte, r *Rand, row int64) ([]byte, uint64) {
			var cells []byte
			for i := range 1 + l.Extra {
				fields := l.login(r, row, users.Pick(r))
				for column, field := range fields {
					buf = append(append(buf, field.text...), ',')
					cells = AppendCell(cells, i*len(fields)+column, field.kind, field.text)
				}
			}
			buf[len(buf)-1] = '\n'
			return buf, HashRow(cells)
		},
		Keep: func(hashes []uint64) error {
			for _, hash := range hashes {
				digest.AddRow(hash)
			}
			return nil
		},
	}.Write(ctx, w)
	if err != nil {
		return 0, err
	}
	return rows, answers.Save(LoginsAnswer, func(w *bufio.Writer) error {
		_, err := fmt.Fprintf(w, "%s\n%s\n", header, digest)
		return err
	})
}

type loginField struct {
	kind CellKind
	text string
}

var (
	loginFamilies = []string{"王", "李", "张", "刘", "陈", "杨", "黄", "赵", "周", "吴", "欧阳", "林"}
	loginGiven    = []string{"伟", "芳", "娜", "秀英", "敏", "静", "强", "磊", "洋", "艳", "子涵", "浩然", "欣怡", "宇轩"}
	loginFirst    = []string{"José", "Zoë", "François", "Søren", "Anna", "Łukasz", "Inés", "Jürgen", "Chloé", "Tom", "Nguyễn"}
	loginLast     = []string{"García", "Müller", "O'Brien", "Dvořák", "Smith", "Lefèvre", "Åberg", "Öztürk", "Rossi"}
	loginCities   = []string{
		"北京", "上海", "深圳", "广州", "杭州", "成都", "武汉", "西安", "乌鲁木齐", "香港",
		"São Paulo", "Zürich", "Montréal", "Kraków", "Málaga", "London", "Reykjavík", "New York",
	}
	loginClients = []string{
		"Mozilla/5.0 (Windows NT 10.0; Win64; x64) Chrome/%d.0", "Mozilla/5.0 (Macintosh) Firefox/%d.0",
		"Mozilla/5.0 (Linux; Android 14) Chrome/%d.0 Mobile", "微信小程序 8.0.%d", "Shop & Go for iOS 4.%d",
	}
)

func (l Logins) login(r *Rand, row int64, user int) [10]loginField {
	choose := func(r *Rand, from []string) string { return from[r.N(len(from))] }
	// A user keeps a name and, mostly, a place and a device.
	habit := NewRand(l.Seed+1, uint64(user))
	name := choose(&habit, loginFamilies) + choose(&habit, loginGiven)
	if habit.N(3) == 0 {
		name = choose(&habit, loginFirst) + " " + choose(&habit, loginLast)
	}
	from := &habit
	if r.N(5) == 0 {
		from = r
	}
	const start = 1735689600 // 1 January 2025
	fields := [10]loginField{
		{NumberCell, strconv.FormatInt(1+row+row/1000*137, 10)},
		{NumberCell, strconv.Itoa(100_000 + user)},
		{TextCell, name},
		{TimeCell, time.Unix(start+3*row+int64(r.N(3)), 0).UTC().Format(time.DateTime)},
		{TextCell, fmt.Sprintf("%d.%d.%d.%d", 1+from.N(223), from.N(256), from.N(256), 1+from.N(254))},
		{TextCell, choose(from, loginCities)},
		{TextCell, fmt.Sprintf(choose(from, loginClients), 120+from.N(8))},
		{BoolCell, "1"},
		{NumberCell, strconv.FormatFloat(float64(5+r.N(3000))/1000, 'f', -1, 64)},
		{TextCell, fmt.Sprintf("%016x", r.Uint64())},
	}
	const city, succeeded, seconds, session = 5, 7, 8, 9
	if r.N(12) == 0 {
		fields[city] = loginField{}
	}
	if r.N(8) == 0 {
		fields[succeeded].text, fields[seconds], fields[session] = "0", loginField{}, loginField{}
	}
	return fields
}
