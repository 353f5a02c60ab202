import io

import polars as pl
import pytest

from clickalign.ask.answerer import Answerer
from clickalign.ask.store import GRAPH_FILE


@pytest.fixture(scope="session")
def answerer(demo_run):
    return Answerer.load(demo_run / "model")


@pytest.fixture(scope="session")
def answers():
    return lambda answerer, text: {each["value"] for each in answerer.answer(answerer.read(text).query)}


@pytest.fixture
def with_graph(demo_run):
    """The sample's answerer, after a function has changed its table of triples."""

    def changed(change):
        answerer = Answerer.load(demo_run / "model")
        read, content = answerer.folder.read, io.BytesIO()
        change(pl.read_parquet(io.BytesIO(read(GRAPH_FILE)))).write_parquet(content)
        answerer.folder.read = lambda name: content.getvalue() if name == GRAPH_FILE else read(name)
        return answerer

    return changed
