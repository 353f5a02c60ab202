"""A config as commented YAML, for a person to edit."""

import os
from pathlib import Path
from typing import Any

import yaml

from clickalign.config.domain import Domain
from clickalign.config.sources import ClickSource, GraphSource, Source

_DOMAIN_NOTES = {
    "prefixes": "Short names for IRIs.",
    "center": "What the catalog is about. Seeds are queries that surely mean one of them; {} is its name.",
    "types": "Where an entity's type is.",
    "names": "Where its names are. The first is for display.",
    "codes": "A query that is one of these finds its entity.",
    "urls": "Where its pages are. A click on an entity's id reaches it too.",
    "popularity": "Of two entities with one name, the more popular is the likelier.",
    "groups": "What a name is when the query gives it no role.",
    "relations": (
        "Each relation is a slot, and something that a query can ask for. Delete those nobody searches by.\n"
        'A phrase states a value ("made by {}"), asks for it ("who makes {CENTER}") or is a noun for it\n'
        '("maker"). These are guessed from the names: your own wordings, up to five each, are the best way\n'
        "to improve the model."
    ),
}
_CORRECTIONS = """\
  # More names for a value, and words that are never a name.
  # aliases: {Hewlett-Packard: [hp]}
  # never_match: [sale]

# A query with fewer clicks than this reaches no dataset, report or model.
min_clicks: 1
"""


def config_text(graph: GraphSource, clicks: ClickSource, domain: Domain, language: str, out: Path) -> str:
    content = domain.model_dump(exclude_defaults=True)
    lines = [
        "# A first config, drawn from the files. `clickalign check` tries it, and `clickalign run` runs it.",
        "",
        "# The catalog. For a table, `id` identifies a row and `split` names the cells that hold lists.",
        _dumped({"graph": _source(graph, out)}),
        "# The click logs.",
        _dumped({"clicks": _source(clicks, out)}),
        _dumped({"language": language}),
        "domain:",
    ]
    for key, note in _DOMAIN_NOTES.items():
        if key in content:
            lines += [f"  # {line}" for line in note.replace("CENTER", domain.center.name).splitlines()]
            lines += [*(f"  {line}" for line in _dumped({key: content[key]}).splitlines()), ""]
    return "\n".join([*lines, _CORRECTIONS])


def _source(source: Source, out: Path) -> dict[str, Any]:
    """Paths near the config are relative to it, so that the folder can move."""
    folder = out.resolve().parent
    paths = [
        path if "://" in path else min(os.path.relpath(path, folder), path, key=len) for path in source.path
    ]
    return source.model_dump(exclude_defaults=True) | {"path": paths}


class _Dumper(yaml.SafeDumper):
    """Short lists go on one line, and a list of one needs no brackets."""

    def represent_list(self, data: Any) -> Any:
        if len(data) == 1 and isinstance(data[0], str):
            return self.represent_data(data[0])
        return self.represent_sequence("tag:yaml.org,2002:seq", data, len(str(data)) < 90)


_Dumper.add_representer(list, _Dumper.represent_list)


def _dumped(content: dict[str, Any]) -> str:
    return yaml.dump(content, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=100)
