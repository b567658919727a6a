package frontier

import (
	"strings"
	"testing"

	"baleen/internal/bus/message"
	"baleen/internal/run"
)

const secondEntry = run.JournalPrefix + "0000000001.json"

func TestARunWhoseJournalIsDamagedIsReportedAsDamagedAndNotAsHeld(t *testing.T) {
	for _, finder := range []string{"its leader", "the next leader"} {
		t.Run(finder, func(t *testing.T) {
			f := newFixture(t)
			ld := f.leader()
			ref := f.submit(ld, crawlOf("site", 1))
			f.awaitStored(ld, ref, 1, 0)
			if err := f.bucket(ref).Put(t.Context(), secondEntry, strings.NewReader(`{"wri`)); err != nil {
				t.Fatal(err)
			}
			if finder == "its leader" {
				f.acceptAll(ld, ref, "text")
				f.awaitLeft(ld, ref)
			} else {
				reply := send(f.successor(ld), &message.Command{Op: message.Cancel, Ref: ref})
				if reply.Error != message.Damaged {
					t.Errorf("%+v", reply)
				}
			}
			info := must(f.runs.Info(t.Context(), ref))
			if info.Status != run.Damaged || !strings.Contains(info.Damage, secondEntry) {
				t.Errorf("%s: %s", info.Status, info.Damage)
			}
		})
	}
}
