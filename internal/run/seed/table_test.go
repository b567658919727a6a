package seed

import (
	"strings"
	"testing"
)

func TestASpreadsheetGivesItsColumnOfURLs(t *testing.T) {
	const want = "https://a.test/x,y https://b.test/"
	for _, file := range []string{
		"URL,Title\n\"https://a.test/x,y\",First\nb.test/,\"Second, and\nlast\"\n",
		"\ufeffsep=;\r\nMy sites;\r\n;\r\nTitle;Page URL\r\nCaf\xe9;https://a.test/x,y\r\n;\r\nB; https://b.test/ \r\n",
		"#\tAddress\tStatus\n1\thttps://a.test/x,y\t200\n# later\n2\thttps://b.test/\t200",
		"\"Image URL\",\"url\"\n\"https://c.test/\",\"https://a.test/x,y\"\n,https://b.test/\n",
		"```csv\nURL,Title\n\"https://a.test/x,y\",A\nhttps://b.test/,B\n```\n",
		"url\nhttps://a.test/x,y\nhttps://b.test/\n",
		"# see https://c.test/, link\nhttps://a.test/x,y\nhttps://b.test/ # one, two\n",
	} {
		if got, err := URLList(strings.NewReader(file)); err != nil || strings.Join(got, " ") != want {
			t.Errorf("%q: got %q, %v", file, got, err)
		}
	}
}

func TestATableThatLeavesDoubtIsRefusedWithItsCause(t *testing.T) {
	for file, want := range map[string]string{
		"https://a.test/a.html,First\nhttps://a.test/b.html,Second": "line 1: several columns",
		"https://a.test/;\nhttps://b.test/;":                        "line 1: several columns",
		"Seite;Titel\nhttps://a.test/;Eins":                         "line 1: several columns",
		"\nFirst,https://a.test/":                                   "line 2: several columns",
		"Old URL,New URL\nhttps://a.test/,https://b.test/":          "several columns may hold",
		"URL,Title\nhttps://a.test/,A\nto do,B":                     "line 3: more than one word",
		"URL,Title\nhttps://a.test/,\"A\nhttps://b.test/,B":         "line 2: a cell holds further rows",
		"URL,Title\n": "no URL",
	} {
		if got, err := URLList(strings.NewReader(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %q, %v", file, got, err)
		}
	}
}

func TestACommaInAURLMakesNoTable(t *testing.T) {
	for _, line := range []string{
		"https://a.test/@48.1,11.5", "https://a.test/?f=a,b", "https://a.test/a;id=1", `"https://a.test/Paris,Texas"`,
		"https://a.test/wiki/Paris,_Texas",
	} {
		if got, err := URLList(strings.NewReader(line)); err != nil || got[0] != strings.Trim(line, `"`) {
			t.Errorf("%s: got %q, %v", line, got, err)
		}
	}
}
