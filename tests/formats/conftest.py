import pytest

from clickalign.config.sources import ClickSource, GraphSource
from clickalign.formats.triples import triple_frame
from clickalign.setup.sample import sample_clicks, sample_graph


@pytest.fixture
def graph():
    """Reads a graph source: its set of triples, and the number of rows dropped for each reason."""

    def read(path, domain=None, **settings):
        sample = sample_graph([GraphSource(path=str(path), **settings)], domain)
        assert sample.whole
        dropped = sample.rows.drop_nulls("dropped").select("dropped", "rows").group_by("dropped").sum()
        return set(sample.good.select("subject", "predicate", "object").rows()), dict(dropped.rows())

    return read


@pytest.fixture
def log():
    """Reads a click source into a frame, dropped rows included."""

    def read(path, codes=(), **settings):
        triples = triple_frame([("item", "code", code, True) for code in codes])
        return sample_clicks([ClickSource(path=str(path), **settings)], triples).rows

    return read
