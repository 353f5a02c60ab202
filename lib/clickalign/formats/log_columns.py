"""Which columns of a click log hold the query, the page, the count and the date."""

from clickalign.config.sources import ClickColumns
from clickalign.errors import UserError
from clickalign.formats.tables import Table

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
}
_SHAPES = {
    "url": r"(?i)^\s*https?://",
    "date": r"^\s*(\d{4}[-/]\d\d?[-/]\d\d?|\d\d?[./]\d\d?[./]\d{4})",
    "clicks": r"^[\d\s,.']+$",
    "document": r"^D\d+$",
}


def click_columns(table: Table, given: ClickColumns) -> ClickColumns:
    """The table's own names for the roles. `clicks` and `date` may have none."""
    by_content = {} if table.has_header or (given.query and given.url) else _by_content(table)
    found: dict[str, str | None] = {}
    for role, name in given:
        setting = f"clicks.columns.{role}"
        if name:
            found[role] = (
                None if name == "none" and role in ("clicks", "date") else table.require(name, setting)
            )
        else:
            found[role] = by_content.get(role) or usual_column(table, role)
        if found[role] is None and role in ("query", "url"):
            table.require(role, setting + ", and clicks.header to false if the first row is data")
    return ClickColumns(**found)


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
