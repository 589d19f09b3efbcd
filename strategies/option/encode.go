package option

import (
	"bytes"
	"crypto/rand"
	"encoding/gob"
	"strconv"
	"strings"
)

// A storedMessage holds a message's text, cut wherever it names an option.
type storedMessage struct {
	// Texts has one element more than Settings.
	Texts    []string
	Settings []Setting
}

// GobEncode saves the text and the options that it names, so that another process can spell them.
func (m Message) GobEncode() ([]byte, error) {
	var named []Setting
	mark := rand.Text() // No text holds it.
	text := m.Spell(func(s Setting) string {
		named = append(named, s)
		return mark + strconv.Itoa(len(named)-1) + mark
	})
	var stored storedMessage
	for i, piece := range strings.Split(text, mark) {
		if number, err := strconv.Atoi(piece); i%2 == 1 && err == nil {
			stored.Settings = append(stored.Settings, named[number])
		} else {
			stored.Texts = append(stored.Texts, piece)
		}
	}
	var data bytes.Buffer
	err := gob.NewEncoder(&data).Encode(stored)
	return data.Bytes(), err
}

// GobDecode restores what GobEncode saved.
func (m *Message) GobDecode(data []byte) error {
	var stored storedMessage
	err := gob.NewDecoder(bytes.NewReader(data)).Decode(&stored)
	m.args = nil
	for i, text := range stored.Texts {
		if m.args = append(m.args, text); i < len(stored.Settings) {
			m.args = append(m.args, stored.Settings[i])
		}
	}
	m.format = strings.Repeat("%v", len(m.args))
	return err
}
