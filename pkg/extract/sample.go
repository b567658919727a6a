package extract

import "baleen/pkg/extract/model"

// Describe returns an HTML page as the main-content model sees it, with the text of each block.
// It is for training. A page without visible text has no sample.
func Describe(page Page) (sample *model.Sample, texts []string, err error) {
	x := begin(page, Options{})
	defer x.end()
	defer x.doc.Release()
	if _, _, err := x.buildBestView(x.decode()); err != nil || len(x.view.Blocks) == 0 {
		return nil, nil, err
	}
	for _, b := range x.view.Blocks {
		texts = append(texts, string(x.view.Text[b.Start:b.End]))
	}
	return x.chooser.Describe(&x.view).Clone(), texts, nil
}
