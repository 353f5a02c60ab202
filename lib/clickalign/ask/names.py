"""Whether two names in a catalog may be of the same thing."""

import re
from collections.abc import Set as AbstractSet

from clickalign.text.tokens import words_of

_ALSO_KNOWN_AS = re.compile(r"\s/\s")


def same_name(one: str, other: str, articles: AbstractSet[str]) -> str | None:
    """`other`, or its half if it is a double name, where that differs from `one` in articles at most.

    >>> same_name("the joker", "Joker", {"the"}), same_name("batman", "Bruce Wayne / Batman", {"the"})
    ('Joker', 'Batman')
    """
    wanted = _telling(one, articles)
    return next(
        (part for part in (other, *_ALSO_KNOWN_AS.split(other)) if _telling(part, articles) == wanted), None
    )


def compatible(one: str, other: str, articles: AbstractSet[str]) -> bool:
    """Whether one name is a fuller form of the other. Another number makes another name.

    >>> compatible("Rose", "Rose DeWitt Bukater", set()), compatible("PG", "PG-13", set())
    (True, False)
    """
    short, full = sorted((set(_telling(name, articles)) for name in (one, other)), key=len)
    return bool(short) and short <= full and not any(word.isdigit() for word in full - short)


def _telling(name: str, articles: AbstractSet[str]) -> list[str]:
    words = words_of(name)
    return [word for word in words if word not in articles] or words
