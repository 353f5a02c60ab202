"""A query's results before and after its rewrite, on the catalog in an embedded engine."""

import polars as pl

from clickalign.errors import UserError
from clickalign.search.clauses import Boost
from clickalign.search.demands import relaxed
from clickalign.search.embedded import EmbeddedIndex
from clickalign.search.rewriter import Rewriter


class Preview:
    def __init__(self, rewriter: Rewriter, properties: pl.DataFrame) -> None:
        """`properties` is the dataset of the run that wrote the model."""
        parser = rewriter.parser
        if parser.forecaster is None:
            raise UserError("This model has learned nothing from clicks. Run again, with learn.enabled.")
        self.rewriter, self.forecaster, documents = rewriter, parser.forecaster, parser.forecaster.documents
        numbers = pl.DataFrame({"center": map(documents.entity, range(len(documents)))}).with_row_index(
            "document"
        )
        self.index = EmbeddedIndex(
            properties.join(numbers, "center"), parser.domain, parser.forecaster.ranker.language
        )

    def before(self, query: str, most: int) -> list[str]:
        """The words as typed, searched in names and values."""
        plain = [Boost("text", "words", query), Boost("values", "words in values", query)]
        return list(map(self._described, self.index.scores(plain, most)))

    def after(self, query: str, most: int) -> list[str]:
        search = self.rewriter.search(query)
        allowed = relaxed(search.filters, self.forecaster)[2]
        among = [] if allowed is None else allowed.nonzero()[0].tolist()
        without = [each.values[0] for each in search.filters if each.relation is None]
        return list(map(self._described, self.index.scores(search.boosts, most, among, without)))

    def _described(self, document: int) -> str:
        documents = self.forecaster.documents
        facts = [documents.categories[number].name for number in documents.categories_of(document)]
        facts += [f"{relation} {number:g}" for relation, number in documents.numbers_of(document)]
        return f"{documents.name(document)} ({', '.join(facts)})" if facts else documents.name(document)
