import polars as pl
import pytest

from clickalign.config.domain import Domain
from clickalign.config.language import Language
from clickalign.config.loading import built_in
from clickalign.pipeline.catalog.quantities import compile_quantities
from clickalign.text.speech import Speech


@pytest.fixture(scope="session")
def finder_of():
    """A finder for a catalog: `units` has its number relations, and `values` any relation's values."""

    def compiled(units, values, code="en", dates=()):
        relations = {name: {"path": name} for name in values if name != "item"}
        relations |= {name: {"path": name, "kind": "number", "unit": unit} for name, unit in units.items()}
        relations |= {name: {"path": name, "kind": "date"} for name in dates}
        domain = Domain(center={"name": "item", "type": "item"}, relations=relations)
        language = Language.model_validate(built_in("languages", code))
        listed = {name: ["20"] for name in units} | values
        rows = [(relation, name) for relation, names in listed.items() for name in names]
        table = pl.DataFrame(rows, ["relation", "name"], orient="row")
        return compile_quantities(
            table, domain, language.quantities.model_dump(), Speech.of(language, domain)
        )

    return compiled
