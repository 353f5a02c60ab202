"""The words for quantities, for a model that was written without any."""

from collections.abc import Set as AbstractSet
from functools import cache
from importlib.resources import files

from clickalign.quantities.amounts import Words


@cache
def default_words(stop_words: AbstractSet[str]) -> Words:
    """Such a model does not name its language, so it is the built-in one with the likest stop words."""
    import yaml

    from clickalign.config.quantities import QuantityWords

    folder = files("clickalign") / "languages"
    named = sorted((file for file in folder.iterdir() if file.name.endswith(".yaml")), key=str)
    languages = [yaml.safe_load(file.read_text("utf-8")) for file in named]
    likest = max(languages, key=lambda language: len(stop_words & set(language.get("stop_words", []))))
    return QuantityWords.model_validate(likest.get("quantities", {})).model_dump()
