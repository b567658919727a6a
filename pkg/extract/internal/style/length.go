package style

import (
	"math"
	"strconv"
	"strings"
)

// units gives the relative units their size in pixels. Whole is 100%.
type units struct{ em, rem, whole float64 }

// length evaluates a length of the element at hand.
func (s *Sheet) length(value string, l *appearance, whole float64) (float64, bool) {
	return units{float64(l.font), s.rootFont, whole}.parse(value)
}

// px returns a longhand in pixels, or 0 if it is no length.
func (s *Sheet) px(p longhand, l *appearance, whole float64) float64 {
	n, _ := s.length(s.value(p), l, whole)
	return n
}

// factor evaluates a number or a percentage.
func factor(value string) (float64, bool) { return units{whole: 1}.parse(value) }

// number splits "1.5em".
func number(value string) (n float64, unit string, ok bool) {
	end := 0
	for ; end < len(value); end++ {
		c := value[end]
		exponent := c == 'e' && end > 0 && end+1 < len(value) && value[end+1] <= '9'
		if (c < '0' || c > '9') && c != '.' && c != '-' && c != '+' && !exponent {
			break
		}
	}
	if strings.Trim(value[:end], "+-.") == "" {
		return 0, "", false
	}
	n, err := strconv.ParseFloat(value[:end], 64)
	return n, value[end:], err == nil
}

// parse evaluates a number, a length or a calc(), min(), max() or clamp() of them.
func (u units) parse(value string) (float64, bool) { return u.term(value, 0) }

func (u units) term(value string, depth int) (float64, bool) {
	if n, unit, ok := number(value); ok {
		size, known := u.size(unit)
		return n * size, known
	}
	name, args := splitCall(value)
	if args == "" || depth > maxNesting || name != "" && !oneOf(name, "calc -webkit-calc min max clamp") {
		return 0, false
	}
	var result float64
	for i := 0; args != ""; i++ {
		var arg string
		arg, args = cut(args, comma)
		n, ok := u.sum(arg, depth+1)
		switch {
		case !ok:
			return 0, false
		case i == 0:
			result = n
		case name == "min", name == "clamp" && i == 2:
			result = min(result, n)
		default:
			result = max(result, n)
		}
	}
	return result, !math.IsNaN(result)
}

// sum evaluates arithmetic.
func (u units) sum(text string, depth int) (float64, bool) {
	total, product := 0.0, 1.0
	operator := byte('*')
	for i := skipSpace(text, 0); i < len(text); {
		start := i
		for i < len(text) && class[text[i]] != space && text[i] != '*' && text[i] != '/' {
			i = skip(text, i)
		}
		n, ok := u.term(text[start:i], depth)
		switch {
		case !ok:
			return 0, false
		case operator == '*':
			product *= n
		case operator == '/':
			product /= n
		case operator == '+':
			total, product = total+product, n
		case operator == '-':
			total, product = total+product, -n
		default:
			return 0, false
		}
		i = skipSpace(text, i)
		if i == len(text) {
			return total + product, true
		}
		operator, i = text[i], skipSpace(text, i+1)
	}
	return 0, false
}

func (u units) size(unit string) (float64, bool) {
	switch unit {
	case "", "px", "deg", "x", "dppx":
		return 1, true
	case "%":
		return u.whole / 100, true
	case "em", "lh", "ic":
		return u.em, true
	case "ex", "ch", "cap":
		return u.em / 2, true
	case "rem", "rlh":
		return u.rem, true
	case "vw", "svw", "lvw", "dvw", "vmax", "vi", "cqw", "cqi", "cqmax":
		return screenWidth / 100.0, true
	case "vh", "svh", "lvh", "dvh", "vmin", "vb", "cqh", "cqb", "cqmin":
		return screenHeight / 100.0, true
	case "pt":
		return 96.0 / 72, true
	case "pc":
		return 16, true
	case "in":
		return 96, true
	case "cm":
		return 96 / 2.54, true
	case "mm":
		return 96 / 25.4, true
	case "q":
		return 96 / 101.6, true
	case "dpi":
		return 1.0 / 96, true
	case "turn":
		return 360, true
	}
	return 0, false
}
