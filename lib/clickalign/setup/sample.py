"""The start of the inputs, in memory and without Spark, for the commands that answer in seconds."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice, starmap

import polars as pl

from clickalign.config.domain import Domain
from clickalign.config.sources import ClickSource, GraphSource
from clickalign.formats.clicks import CLICK_COLUMNS, without_private_numbers
from clickalign.formats.files import Reader, Share, files_of
from clickalign.formats.graph_files import GraphInput
from clickalign.formats.joined import settled
from clickalign.formats.log import click_reader
from clickalign.formats.privacy import catalog_codes
from clickalign.formats.tables import per_distinct
from clickalign.formats.triples import TRIPLE_COLUMNS
from clickalign.text.urls import canonical_url

GRAPH_BATCHES = 64
CLICK_BATCHES = 4
MAX_FILES = 200
MAX_COMPARED_BYTES = 1 << 28


@dataclass(frozen=True)
class Sample:
    rows: pl.DataFrame
    whole: bool

    @property
    def good(self) -> pl.DataFrame:
        return self.rows.filter(pl.col("dropped").is_null())


def _sample(readers: Iterable[Reader], columns: pl.Schema, batches: int) -> Sample:
    """The files have equal parts of the `batches`, and at least one each."""
    files = list(islice(readers, MAX_FILES + 1))
    frames, whole = [pl.DataFrame(schema={**columns, "file": pl.String})], len(files) <= MAX_FILES
    for reader in files[:MAX_FILES]:
        rest = reader.read(Share())
        taken = islice(rest, max(1, batches // len(files)))
        frames += [frame.select(*columns, file=pl.lit(str(reader.file))) for frame in taken]
        whole &= next(rest, None) is None
    return Sample(pl.concat(frames), whole)


def _joined(samples: list[Sample]) -> Sample:
    return Sample(pl.concat(sample.rows for sample in samples), all(sample.whole for sample in samples))


def sample_graph(sources: list[GraphSource], domain: Domain | None) -> Sample:
    batches = GRAPH_BATCHES // len(sources)
    graph = _joined(
        [_sample(GraphInput(each, domain).readers(), TRIPLE_COLUMNS, batches) for each in sources]
    )
    if not any(source.edges for source in sources):
        return graph
    unknown = ~pl.col("object").is_in(pl.col("subject").drop_nulls().implode())
    return Sample(graph.rows.with_columns(pl.col("literal").fill_null(unknown)), graph.whole)


def sample_clicks(sources: list[ClickSource], triples: pl.DataFrame) -> Sample:
    """As a run counts them: without the private queries and the repeats."""
    readers, seen = [], set()
    for source in sources:
        for file in files_of(source):
            copy = (file.fingerprint() if file.info().size < MAX_COMPARED_BYTES else file, str(source.where))
            readers += [] if copy in seen else [(file, source)]
            seen.add(copy)
            if len(readers) > MAX_FILES:
                break
    clicks = _sample(starmap(click_reader, readers), CLICK_COLUMNS, CLICK_BATCHES * len(sources))
    rows = clicks.rows
    if rows["number"].null_count() < len(rows):
        codes = catalog_codes(pl.concat([triples["subject"], triples["object"]]))
        rows = without_private_numbers(rows, codes).with_columns(rows["file"])
    return Sample(settled(rows), clicks.whole)


def follow(triples: pl.DataFrame, domain: Domain, paths: list[str]) -> pl.DataFrame:
    """(start, end, literal) for every way along one of the paths."""
    ways = [pl.DataFrame(schema={"start": pl.String, "end": pl.String, "literal": pl.Boolean})]
    for path in paths:
        reached = None
        for predicate, backwards in domain.steps(path):
            start, end = ("object", "subject") if backwards else ("subject", "object")
            step = triples.filter(predicate=predicate).select(
                start=start, end=end, literal=pl.col("literal") & (not backwards)
            )
            if reached is not None:
                so_far = reached.select("start", via="end")
                step = so_far.join(step, left_on="via", right_on="start", maintain_order="left").drop("via")
            reached = step
        ways += [reached] if reached is not None else []
    return pl.concat(ways)


def entity_names(triples: pl.DataFrame, domain: Domain) -> pl.DataFrame:
    """(entity, name, central) for everything that has a name."""
    types = [domain.expand(name) for name in domain.center.type]
    central = follow(triples, domain, domain.types).filter(pl.col("end").is_in(types))["start"]
    names = follow(triples, domain, domain.names).unique("start", keep="first", maintain_order=True)
    return names.select(entity="start", name="end", central=pl.col("start").is_in(central.implode()))


def entity_urls(triples: pl.DataFrame, domain: Domain, entities: pl.Series) -> pl.Series:
    """What a click must be on to reach one of the entities: a page that it lists, or its id."""
    listed = follow(triples, domain, domain.urls).filter(pl.col("start").is_in(entities.implode()))["end"]
    return per_distinct(pl.concat([listed, entities]), canonical_url)
