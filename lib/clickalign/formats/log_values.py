"""Counts and dates as exports and spreadsheets write them."""

import polars as pl

from clickalign.errors import UserError

_GROUPED = r"^[1-9]\d{0,2}(?:(?:,\d{2,3})*,\d{3}|(?:\.\d{3})+|(?:[\s'’]\d{3})+)(?:[.,]00?)?$"
_TIME = r"(?i)(?:T|,?\s+)\d\d?:\d\d.*$"
_SURE_FORMATS = [
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%Y%m%d",
    "%d.%m.%Y",
    "%d %b %Y",
    "%d-%b-%Y",
    "%b %d, %Y",
    "%B %d, %Y",
    "%d %B %Y",
]
_OPEN_FORMATS = [
    "%d/%m/%Y",
    "%m/%d/%Y",
    "%d-%m-%Y",
    "%m-%d-%Y",
    "%d/%m/%y",
    "%m/%d/%y",
    "%d.%m.%y",
    "%d-%b-%y",
]
# The number that spreadsheets give to 1 January 1970.
_SPREADSHEET_EPOCH = 25_569
MAX_CLICKS = 10**12


def count_of(cell: pl.Expr) -> pl.Expr:
    """A whole number, else null. Counts have no fractions, so "1,234" and "1.234" are both 1234."""
    text = (
        cell.str.normalize("NFKC")
        .str.strip_chars()
        .str.to_lowercase()
        .replace({"true": "1", "false": "0", "yes": "1", "no": "0"})
    )
    ungrouped = text.str.replace(r"[.,]00?$", "").str.replace_all(r"\D", "")
    number = pl.when(text.str.contains(_GROUPED)).then(ungrouped).otherwise(text.str.replace(",", "."))
    number = number.cast(pl.Float64, strict=False)
    return pl.when(number.is_between(0, MAX_CLICKS) & (number == number.floor())).then(number).cast(pl.Int64)


def date_of(cell: pl.Expr, format: str | None) -> pl.Expr:
    """The day, else null. Forms that can be read only one way need no `format`."""
    text = cell.str.normalize("NFKC").str.strip_chars()
    serial = text.str.extract(r"^([345]\d{4})(?:[.,]\d+)?$").cast(pl.Int32, strict=False) - _SPREADSHEET_EPOCH
    seconds = text.str.extract(r"^(\d{10})(?:\d{3}){0,3}(?:\.\d+)?$").cast(pl.Int64, strict=False)
    day = text.str.replace(_TIME, "")
    stated = [_parsed(text, format), _parsed(day, format)] if format else []
    return pl.coalesce(
        *stated,
        *(_parsed(day, form) for form in _SURE_FORMATS),
        pl.from_epoch(seconds).dt.date(),
        serial.cast(pl.Date),
    )


def _parsed(text: pl.Expr, format: str) -> pl.Expr:
    date = text.str.to_date(format, strict=False)
    return pl.when(date.dt.year() >= 1900).then(date)


def date_format_of(cells: pl.Series, name: str) -> str | None:
    """The one format that reads the dates which `date_of` cannot read alone."""
    dates = (
        cells.drop_nulls()
        .unique(maintain_order=True)
        .to_frame("cell")
        .filter(pl.col("cell").str.strip_chars() != "")
    )
    unread = dates.filter(date_of(pl.col("cell"), None).is_null())
    if len(unread) <= len(dates) / 2:
        return None
    read = {form: unread.select(date_of(pl.col("cell"), form).count()).item() for form in _OPEN_FORMATS}
    best = [form for form, count in read.items() if count == max(read.values()) > 0]
    if len(best) == 1:
        return best[0]
    cause = f"could be {' or '.join(best)}" if best else "is in no known format"
    raise UserError(
        f'In {name}, the date "{unread["cell"][0]}" {cause}. '
        "Set clicks.date_format, or set clicks.columns.date to none."
    )
