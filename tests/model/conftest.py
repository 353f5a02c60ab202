import pyarrow as pa
import pytest

from clickalign.config.domain import Domain
from clickalign.config.language import Language
from clickalign.config.loading import built_in
from clickalign.model.compounds import Compounds
from clickalign.model.fixes import Fixes
from clickalign.model.link_index import LinkIndex
from clickalign.model.linker import Linker
from clickalign.model.rules import Rules
from clickalign.pipeline.catalog.lexicon import compile_lexicon
from clickalign.text.speech import Speech
from clickalign.text.tokens import normalise


def _row(relation, name, weight, text=None):
    return {
        "text": normalise(text or name),
        "spelling": text or name,
        "relation": relation,
        "value": name,
        "entity": None,
        "name": name,
        "count": 1 if relation == "product" else 5,
        "weight": weight,
        "grouped": False,
        "learned": text is not None,
    }


@pytest.fixture(scope="session")
def linker_of():
    """A linker for a catalog given as each relation's names, the best known first."""

    def build(names, language="en", learned=(), fixes=None, cues=None, **corrections):
        relations = {name: {"path": name} for name in names if name != "product"}
        domain = Domain(center={"name": "product", "type": "row"}, relations=relations, **corrections)
        speech = Speech.of(Language(**built_in("languages", language)), domain)
        rows = [
            _row(relation, name, 100 // n) for relation in names for n, name in enumerate(names[relation], 1)
        ]
        rows += [_row(relation, name, 1, text) for text, relation, name in learned]
        table = pa.Table.from_pylist(rows)
        table = table.set_column(4, "entity", table["entity"].cast(pa.string()))
        lexicon, settings = compile_lexicon(table, domain, speech), domain.model_dump()
        rules = Rules(lexicon, settings, fixes or Fixes(), Compounds(lexicon, speech).words_of)
        return Linker(lexicon, LinkIndex.empty(), settings, speech, rules, cues)

    return build
