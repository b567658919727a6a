package office

import (
	"cmp"
	"html"
	"maps"
	"slices"
	"strconv"
)

// minChartSide is the side in points of the smallest chart whose labels can be read.
const minChartSide = 50

// writeChart writes a chart's title, and a table of its values under the labels that it shows.
func (d *drawing) writeChart(s shape, space *node, out *flow) {
	chart := space.child("c:chart")
	if chart == nil || !d.showsChartText(s, space) {
		return
	}
	var title line
	for _, text := range chart.child("c:title").find("a:t") {
		d.count(text.text)
		title.add(text.take(), look{bold: true})
	}
	out.element("p", &title)

	plot := chart.child("c:plotArea")
	series := plot.find("c:ser")
	if len(series) == 0 {
		return
	}
	hasLegend := chart.child("c:legend") != nil && chart.child("c:legend").find("c:delete") == nil
	axis := cmp.Or(plot.child("c:catAx"), plot.child("c:dateAx"), plot.child("c:valAx"))
	showsCategories := axis == nil && hasLegend || slices.ContainsFunc(plot.find("c:showCatName"), (*node).on) ||
		axis != nil && !axis.child("c:delete").on() && axis.child("c:tickLblPos").val() != "none"

	header := []*tableCell{{}}
	categories := cmp.Or(series[0].child("c:cat"), series[0].child("c:xVal"))
	columns := []map[int]string{d.chartPoints(categories, showsCategories)}
	indexes := map[int]string{}
	for _, each := range series {
		header = append(header, &tableCell{html: d.chartPoints(each.child("c:tx"), hasLegend && axis != nil)[0]})
		values := d.chartPoints(cmp.Or(each.child("c:val"), each.child("c:yVal")), false)
		columns = append(columns, values)
		maps.Copy(indexes, values)
	}
	rows := [][]*tableCell{header}
	for _, index := range slices.Sorted(maps.Keys(indexes)) {
		var row []*tableCell
		for _, column := range columns {
			row = append(row, &tableCell{html: column[index]})
		}
		rows = append(rows, row)
	}
	out.table(rows, true)
}

// chartPoints returns the HTML of a series' cached points by their index: its numbers, and its words if they are shown.
func (d *drawing) chartPoints(data *node, showsWords bool) map[int]string {
	found := map[int]string{}
	format := numberFormat{code: data.child("c:numRef", "c:numCache", "c:formatCode").content()}
	if !format.isPlain() {
		format = numberFormat{}
	}
	for _, n := range data.find("c:pt") {
		value, index := n.child("c:v"), n.integer("idx", 0)
		var text string
		if _, err := strconv.ParseFloat(value.content(), 64); err == nil {
			text = d.formatter().number(value.take(), format)
		} else if showsWords {
			text = value.take()
		}
		d.count(text)
		found[index] = cmp.Or(found[index], html.EscapeString(text))
	}
	return found
}

// showsChartText reports whether all the text that a chart styles can be read.
func (d *drawing) showsChartText(s shape, space *node) bool {
	if width, height := s.at.size(); min(width, height) < minChartSide {
		return false
	}
	behind := d.backdrop(s.at, s.depth)
	ground := d.fillIn(space.child("c:spPr")).middle()
	if !behind.shows(black, ground) && !behind.shows(white, ground) {
		return false
	}
	chart := space.child("c:chart")
	styled := inherited{space.child("c:txPr"), chart.child("c:title"), chart.child("c:legend"),
		chart.child("c:plotArea", "c:catAx")}
	for _, holder := range styled {
		for _, n := range slices.Concat(holder.find("a:defRPr"), holder.find("a:rPr")) {
			color := d.fillIn(n)
			if n.number("sz", defaultFontSize)/100 < minFontSize || color != nil && !behind.shows(color.middle(), ground) {
				return false
			}
		}
	}
	return true
}
