"""Where the graph and the click log come from. docs/inputs.md describes each format."""

from typing import Annotated, Any, Literal, Self

import webencodings
from pydantic import AfterValidator, Field, model_validator

from clickalign.config.base import InputPaths, Settings, Strings

TableFormat = Literal["csv", "json", "parquet", "xlsx", "feed"]
RecordFormat = Literal["ubi", "retail", "ga4", "algolia", "search-console"]
GraphFormat = Literal["ntriples", "turtle", "wikidata", "html", "warc", "jsonld"]


def _known_encoding(label: str) -> str:
    if webencodings.lookup(label) is None:
        raise ValueError(f'"{label}" is no known encoding; try utf-8, windows-1252 or shift_jis')
    return label


class Source(Settings):
    path: InputPaths = Field(default=[], description="Files, folders or globs, by path or URI.")
    table: str | None = Field(default=None, description="A Spark table, in place of a path.")
    encoding: Annotated[str, AfterValidator(_known_encoding)] = "utf-8"
    delimiter: str | None = Field(default=None, min_length=1, max_length=1)
    header: bool | None = Field(default=None, description="Without one, the columns are 1, 2, 3 and so on.")
    sheet: str | None = Field(default=None, description="Of a workbook. Default: the largest.")
    where: dict[str, Strings] = Field(default={}, description="Keeps the rows that have one of these values.")

    @model_validator(mode="before")
    @classmethod
    def _path_alone(cls, value: Any) -> Any:
        return {"path": value} if isinstance(value, str) else value

    @model_validator(mode="after")
    def _one_origin(self) -> Self:
        if bool(self.path) == bool(self.table):
            raise ValueError("give either a path or a table")
        return self


class EdgeColumns(Settings):
    subject: str
    predicate: str
    object: str


class GraphSource(Source):
    format: TableFormat | GraphFormat | None = Field(default=None, description="Default: from the file.")
    language: Strings = Field(default=["en"], description="Of tagged text. Default: the run's language.")
    base_url: str | None = Field(default=None, description="What relative URLs start from.")
    id: str | None = Field(default=None, description="The column that identifies a row's entity.")
    type: Strings | None = Field(default=None, description="Of every row. Default: the central type.")
    urls: dict[str, Strings] = Field(default={}, description="Pages made from a column, whose cell fills {}.")
    split: dict[str, str | list[str]] = Field(default={}, description="Columns of lists, and their marks.")
    links: Strings = Field(default=[], description="Columns or edges that hold other rows' ids.")
    options: dict[str, str] = Field(default={}, description="Columns of option names, and of their values.")
    attributes: Strings = Field(default=[], description='Columns that hold "name=value" lists.')
    parent: str | None = Field(default=None, description="The column that names a variant's product.")
    variants: str | None = Field(default=None, description='The column of a product\'s "sku=1,size=M" lists.')
    rename: dict[str, str] = Field(default={}, description="Predicates and types, as the domain names them.")
    missing: Strings = Field(
        default=["\\N", "NULL", "N/A", "#N/A", "NaN"], description="Cells with no value."
    )
    edges: EdgeColumns | None = Field(default=None, description="For a table with one edge a row.")

    def in_language(self, code: str) -> Self:
        return self if "language" in self.model_fields_set else self.model_copy(update={"language": [code]})


class ClickColumns(Settings):
    """Those left out are found by their usual names."""

    query: str | None = None
    url: str | None = Field(default=None, description="The clicked URL or catalog id.")
    clicks: str | None = Field(default=None, description='"none" counts each row as one click.')
    date: str | None = Field(default=None, description='"none" leaves the dates out.')
    event: str | None = Field(
        default=None, description='Tells clicks from impressions; "none" if all are clicks.'
    )
    visitor: str | None = Field(default=None, description='"none" counts a visitor\'s every click.')


class ClickSource(Source):
    format: TableFormat | RecordFormat | None = Field(default=None, description="Default: from the file.")
    base_url: str | None = Field(default=None, description='What URLs that begin with "/" start from.')
    columns: ClickColumns = ClickColumns()
    date_format: str | None = Field(default=None, description="As for strptime, such as %d/%m/%Y.")
    actions: Strings = Field(default=[], description="The events that are clicks. Default: the usual ones.")
