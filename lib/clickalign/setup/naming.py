"""A relation's name and first phrases, from the name of its column or predicate."""

import re
from fnmatch import fnmatchcase
from pathlib import Path

from clickalign.config.loading import read_yaml

_WORDINGS = Path(__file__).with_name("wordings.yaml")
_FILLERS = {"name", "names", "has", "is", "value", "variant"}
# What wraps a nested record's fields, as in "priceInfo.price" and "attributes.material.text".
_WRAPPER = re.compile(
    r"^(?:\w*(?:[Ii]nfo|[Aa]ttributes|[Dd]etails?)|options?|specs|properties|fields)\.(?=\w)"
    r"|(?<=\w)\.(?:text|numbers)$|^Google Shopping/"
)
# "director" gives "directed by", and "publisher" gives "published by".
_AGENT = re.compile(r"(\w{2,}(?:ct|it|at))or|(\w{3,}[^tg\W])er")
_PERSONS = re.compile(
    r"(?:\w+_)?(?:\w*(?:writer|author|grapher)|director|producer|actor|actress|artist|composer|singer|editor"
    r"|illustrator|narrator|translator|painter|designer|architect|chef|instructor|teacher|host|performer"
    r"|conductor|creator|contributor|presenter|inventor|founder|coach|poet|lyricist|cast|starring)"
    r"|(?:written|directed|produced|composed|edited|illustrated|narrated|translated|performed|music)_by"
)
_COMPANIES = re.compile(r"(?:\w+_)?(?:publisher|developer|distributor|importer|operator)")


def words_in(term: str) -> list[str]:
    """The words of a column's name or of an IRI's last part.

    >>> words_in("http://schema.org/contentRating"), words_in("Actor 1 Name")
    (['content', 'rating'], ['actor', '1', 'name'])
    """
    term = term if "://" in term else _WRAPPER.sub("", term)
    if "://" in term or term.startswith("/"):
        term = re.split(r"[/#.]", term.rstrip("/"))[-1]
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", term).lower())


def singular(word: str) -> str:
    if word.endswith("ies") and not word.endswith(("movies", "series", "species")):
        return word[:-3] + "y"
    return word if re.search(r"(ss|us|is|ries|cies|news)$", word) or len(word) < 4 else word.removesuffix("s")


def relation_name(term: str, english: bool, number: bool = False) -> str:
    """The column's own name, less a unit in brackets. Numbered columns become one relation.

    >>> [relation_name(column, True) for column in ("actor_2_name", "Product Types", "Weight (kg)")]
    ['actor', 'product_type', 'weight']
    """
    words = words_in(re.sub(r"(?<=\w)\s*[(\[].*[)\]]$", "", term))
    fillers = set() if words[:1] in (["first"], ["last"], ["given"], ["family"]) else _FILLERS
    words = [word for word in words if word not in fillers and not word.isdigit()] or words or ["value"]
    if len(words[-1]) > 3:
        words[-1] = words[-1].rstrip("0123456789") if re.fullmatch(r"\D{3,}\d", words[-1]) else words[-1]
    if re.fullmatch(r"colou?r famil(y|ies)", " ".join(words)):
        return words[0]
    if done := english and re.fullmatch(r"(\w{3,})ed by", " ".join(words)):
        return done[1] + ("or" if done[1].endswith(("ct", "it", "at")) else "er")
    return "_".join([*words[:-1], singular(words[-1]) if english and not number else words[-1]])


def names_a_role(name: str) -> bool:
    return bool(_PERSONS.fullmatch(name))


def first_phrases(name: str, kind: str, center: str, person: bool, language: str) -> list[str]:
    """The relation's own name is a noun for it already, so a number needs no phrase."""
    spoken = name.replace("_", " ")
    for names, phrases in read_yaml(_WORDINGS).get(language, {}).items():
        if any(fnmatchcase(spoken.rpartition(" ")[2], each) for each in names.split()):
            usable = [each for each in phrases if each != spoken and (kind != "number" or "{}" not in each)]
            return [phrase.replace("{center}", f"{{{center}}}") for phrase in usable]
    if kind == "number":
        return []
    if language != "en":
        return ["{}"]
    if kind == "date":
        return ["from {}", "{}"]
    agent = _AGENT.fullmatch(name) if person or _COMPANIES.fullmatch(name) else None
    if agent or spoken.endswith("ed by"):
        done = f"{agent[1] or agent[2]}ed" if agent else spoken.removesuffix(" by")
        return [f"{done} by {{}}", "by {}", "{}", f"who {done} {{{center}}}"]
    if spoken.endswith(("ing", " by", " in", " of", " for")) and (person or " " in spoken[-4:]):
        return [f"{spoken} {{}}", *(["by {}"] if spoken.endswith(" by") else []), "{}"]
    return ["with {}", "by {}", "{}"] if person else ["{}"]
