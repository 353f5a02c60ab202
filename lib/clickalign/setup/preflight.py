"""Faults in the inputs that show before Spark starts."""

from itertools import islice

from clickalign.config.settings import Config
from clickalign.errors import UserError
from clickalign.formats.files import files_of, format_of
from clickalign.formats.graph_files import GraphInput
from clickalign.formats.log import click_readers
from clickalign.formats.options import OPTION
from clickalign.formats.tables import open_table, plain_name
from clickalign.formats.triples import RDF_TYPE

FILES_TRIED = 10


def check_inputs(config: Config) -> None:
    """Raises `UserError` for a missing file, an unknown format or a missing column."""
    for source in config.graph:
        list(islice(GraphInput(source, config.domain).readers(), FILES_TRIED))
    for log in config.clicks:
        list(islice(click_readers(log), FILES_TRIED))
    _check_columns(config)


def _check_columns(config: Config) -> None:
    """When the catalog is all tables with fixed columns, the domain can name no others."""
    columns: dict[str, str] = {}
    for source in config.graph:
        files = files_of(source)[:FILES_TRIED]
        if source.edges or not files:
            return
        for file in files:
            if (format := source.format or format_of(file, source)) not in ("csv", "parquet", "xlsx"):
                return
            for name in [*open_table(file, format, source)[0].columns, *source.rename.values()]:
                columns[plain_name(config.domain.expand(name.removeprefix("^")))] = name
    domain = config.domain
    paths = {"domain.names": domain.names[:1]}
    # A renamed table borrows a domain, and need not supply all of it.
    if not any(source.rename for source in config.graph):
        paths |= {f"domain.relations.{name}.path": each.path for name, each in domain.relations.items()}
        paths["domain.codes"] = domain.codes
        paths["domain.popularity"] = [domain.popularity] if domain.popularity else []
        if not any(source.urls for source in config.graph):
            paths["domain.urls"] = [path for path in domain.urls if not path.startswith("s:")]
    for setting, alternatives in paths.items():
        for step, _ in (step for path in alternatives for step in domain.steps(path)):
            is_column = step != RDF_TYPE and not step.startswith(OPTION)
            if is_column and plain_name(step) not in columns:
                raise UserError(
                    f'{config.graph[0].path[0]} has no column "{step}"; '
                    f"it has {', '.join(columns.values())}. Set {setting}."
                )
