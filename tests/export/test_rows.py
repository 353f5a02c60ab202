from clickalign.export.rows import logged_queries
from clickalign.inspect.finished import FinishedRun
from clickalign.storage import Location
from clickalign.text.privacy import STAND_IN


def test_a_logged_querys_private_words_are_masked_and_its_slots_follow(demo_run, monkeypatch):
    run = FinishedRun(Location.of(demo_run))
    before = list(logged_queries(run, held_out=False))
    public = [word for word in run.public_words() if word != "who"]
    monkeypatch.setattr(FinishedRun, "public_words", lambda _: public)
    pairs = zip(before, logged_queries(run, held_out=False), strict=True)
    masked = [(old, new) for old, new in pairs if old.words[0] == "who"]
    assert masked
    for old, new in masked:
        assert new.words[0] == STAND_IN and new.query == " ".join(new.words) and new.slots == old.slots
        assert [new.query[start:end].split(" ") for start, end in new.spans] == [
            new.words[first:last] for first, last, _ in new.slots
        ]
