"""Which columns of a click log hold the query, the page, the count, the date, the event and the visitor."""

import re

import polars as pl

from clickalign.config.sources import ClickColumns, ClickSource
from clickalign.errors import UserError
from clickalign.formats.log_values import count_of
from clickalign.formats.tables import Table

_VISITOR_NAMES = (
    "visitor_id visitor user_pseudo_id anonymous_id anon_id client_id user_token cookie_id device_id "
    "user_id user session_id session customer_id"
)
# Each role's usual names, in ranks. Two columns of the same rank are ambiguous.
_USUAL_NAMES = {
    "query": [
        "query",
        "user_query search_query query_text query_string search_term search_terms search_phrase search_text "
        "search_string search_keyword queries top_queries suchanfrage suchbegriff consulta",
        "keyword keywords search term q",
    ],
    "url": [
        "url",
        "page clicked_url click_url result_url target_url landing_page page_url page_path pages top_pages link "
        "seite página",
        "product_id item_id object_id entity_id doc_id document_id clicked_id sku entity",
    ],
    "clicks": [
        "clicks",
        "click_count num_clicks n_clicks total_clicks url_clicks klicks clics",
        "count clicked click frequency freq",
    ],
    "date": [
        "date",
        "data_date day event_date datum fecha",
        "timestamp ts time datetime query_time event_time created_at",
    ],
    "event": [
        "is_click is_clicked was_clicked has_click has_clicked click_flag",
        "event_type interaction_type action_type",
        "event_name action_name",
        "event action interaction",
    ],
    # A log may have several, and the one that most rows fill comes first.
    "visitor": _VISITOR_NAMES.split(),
}
CLICK_EVENT = r"(?i)^(?:1|true|yes|y|t|select[\W_]?(?:item|content)|clic)$|[ck]lick"
NEGATED_CLICK = r"(?i)(?:^|[\W_])(?:no|not|non|zero|un|without)[\W_]?[ck]lick"
_OTHER_EVENT = (
    r"(?i)^(?:0|false|no|n|f)$|impression|view|shown|display"
    r"|search|cart|purchase|order|checkout|conver|hover|scroll"
)
_CLICK_WORD = re.compile(r"(?<![a-z])(?:[CcKk]li(?:ck|c)(?:s|ed)?)(?![a-z])|Click(?:s|ed)?(?![a-z])|CLICK")
_NO_COUNT = re.compile(
    r"rate|through|thru|cost|per|share|%|pos|rank|index|time|date|id$|_at$|diff|prev", re.IGNORECASE
)
ROWS_TO_JUDGE = 20
_SHAPES = {
    "url": r"(?i)^\s*https?://",
    "date": r"^\s*(\d{4}[-/]\d\d?[-/]\d\d?|\d\d?[./]\d\d?[./]\d{4})",
    "clicks": r"^[\d\s,.']+$",
    "document": r"^D\d+$",
}


def click_columns(table: Table, given: ClickColumns) -> ClickColumns:
    """The table's own names for the roles. All but `query` and `url` may have none."""
    by_content = {} if table.has_header or (given.query and given.url) else _by_content(table)
    found: dict[str, str | None] = {}
    for role, name in given:
        setting, required = f"clicks.columns.{role}", role in ("query", "url")
        if name:
            found[role] = None if name == "none" and not required else table.require(name, setting)
        else:
            usual = by_content.get(role) or usual_column(table, role)
            found[role] = None if usual in (*found.values(), *dict(given).values()) else usual
        if found[role] is None and required:
            table.require(role, setting + ", and clicks.header to false if the first row is data")
    if not given.event and not found["event"]:
        found["event"] = _event_column(table, found)
    if not given.clicks and not found["clicks"]:
        found["clicks"] = _count_column(table, found)
    # Beside counts, an id that never changes is the site's own, as in an agency's export.
    if not given.visitor and found["clicks"] and found["visitor"] and _never_changes(table, found["visitor"]):
        found["visitor"] = None
    return ClickColumns(**found)


def _never_changes(table: Table, column: str) -> bool:
    return table.sample[column].n_unique() == 1 and len(table.sample) >= ROWS_TO_JUDGE


def log_columns(table: Table, source: ClickSource) -> ClickColumns:
    """As `click_columns`, with the event column checked against its cells, `where` and `actions`."""
    columns = click_columns(table, source.columns)
    if not columns.event:
        return columns
    if not source.columns.event and columns.event in map(table.find, source.where):
        return columns.model_copy(update={"event": None})
    cells = table.cells(columns.event)
    is_known = cells.str.contains(f"{CLICK_EVENT}|{_OTHER_EVENT}").any()
    if source.actions or is_known:
        return columns
    if source.columns.event or cells.n_unique() > 1:
        raise UserError(
            f'In {table.name}, no value of "{columns.event}" is known to mean a click. '
            "List those that do under clicks.actions, or set clicks.columns.event to none if every row is a click."
        )
    return columns.model_copy(update={"event": None})


def _event_column(table: Table, found: dict[str, str | None]) -> str | None:
    """A column of any name whose cells say "click" or "impression"."""
    for column in table.columns:
        cells = table.cells(column)
        if (
            column not in found.values()
            and cells.str.contains(r"(?i)^(click|impression)s?$").sum() > len(cells) / 2
        ):
            return column
    return None


def _count_column(table: Table, found: dict[str, str | None]) -> str | None:
    """A count under a longer name, such as "Organic Google Search clicks"."""
    free = [column for column in table.columns if column not in found.values()]
    named = [column for column in free if _CLICK_WORD.search(column) and not _NO_COUNT.search(column)]
    counts = [column for column in named if _holds_counts(table.cells(column))]
    if len(counts) == 1:
        return counts[0]
    shown = [] if found["event"] else [column for column in free if "impression" in column.lower()]
    if doubtful := counts or [c for c in shown if not _NO_COUNT.search(c) and _holds_counts(table.cells(c))]:
        raise UserError(
            f"{table.name} has {' and '.join(doubtful)}, and it is unclear what counts its clicks. "
            "Set clicks.columns.clicks, to none if each row is one click."
        )
    return None


def _holds_counts(cells: pl.Series) -> bool:
    return cells.to_frame("cell").select(count_of(pl.col("cell")).count()).item() > len(cells) / 2


def usual_column(table: Table, role: str) -> str | None:
    for names in _USUAL_NAMES[role]:
        columns = sorted({column for name in names.split() if (column := table.find(name))})
        if len(columns) > 1:
            raise UserError(
                f"In {table.name}, {' or '.join(columns)} could hold the {role}. Set clicks.columns.{role}."
            )
        if columns:
            return columns[0]
    return None


def _by_content(table: Table) -> dict[str, str]:
    """For a log with no header, when each column's cells leave no doubt."""
    shapes = {}
    for column in table.columns:
        cells = table.cells(column)
        fitting = (
            role for role, shape in _SHAPES.items() if cells.str.contains(shape).sum() > 0.8 * len(cells)
        )
        if len(cells):
            shapes[column] = next(fitting, "query")
    order = list(shapes.values())
    if order == ["clicks", "query", "document", "url"]:  # ORCAS: the number is the query's id.
        return {"query": "2", "url": "4"}
    if len(set(order)) == len(order) and {"query", "url"} <= set(order) and order[0] != "clicks":
        return {role: column for column, role in shapes.items()}
    raise UserError(
        f"{table.name} has no header, and its cells do not show which column is which. "
        "Set clicks.columns by number, as in {query: 1, url: 2, clicks: 3}."
    )
