"""How people word each relation: from the domain's phrases, the log and the phrasebook."""

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from clickalign.config.domain import PLACEHOLDER, Domain
from clickalign.model.cues import Cues
from clickalign.pipeline.train.phrasebook import Entry, Frames, Phrasebook
from clickalign.text.speech import ROLE_STEM, Speech, plural
from clickalign.text.tokens import normalise

# The kinds of relation whose values do something to the central entity.
DOERS = ("agent", "company", "member")
# The domain's own phrases are drawn this many times as often as one of the phrasebook's frames.
OWN_PHRASE_ODDS = 3
_VERB_FORMS = {"do", "does", "doing", "did", "done"}


@dataclass
class Wordings:
    """One label's words and frames. In a frame, {} is its value, {c} a named thing and "[label]" another value."""

    kind: str
    head: bool
    known: bool
    """Whether the phrasebook has an entry for it."""
    nouns: list[str]
    verbs: list[str]
    questions: list[str] = field(default_factory=list)
    """Ask for the relation: "who made {c}"."""
    statements: list[str] = field(default_factory=list)
    """Give its value: "made by {}", or as a whole query "what does {} sell"."""


def gather_wordings(
    domain: Domain, book: Phrasebook, learned: Mapping[str, Entry], sold: Container[str] = ()
) -> dict[str, Wordings]:
    """The phrasebook's nouns give way to what is `sold`: in "coffee maker" nobody asks for the brand."""
    entries = {name: book.of_relation(name, relation) for name, relation in domain.relations.items()}
    entries[domain.center.name] = book.of_center(domain.center)
    gathered = {}
    for name, part in domain.parts().items():
        entry, logged = entries.get(name, Entry()), learned.get(name, Entry())
        given = domain.center.nouns if name == domain.center.name else []
        nouns = [*(given or [name.replace("_", " ")]), *(p for p in part.phrases if "{" not in p)]
        kind = logged.kind if entry.kind == "plain" else entry.kind
        wordings = Wordings(
            kind,
            entry.head,
            bool(entry.nouns),
            _distinct([*nouns, *(noun for noun in entry.nouns if noun not in sold), *logged.nouns]),
            _distinct([*entry.verbs, *logged.verbs]),
        )
        frames = book.kinds.get(kind, Frames()) if name in domain.relations else Frames()
        phrases = [*part.phrases * OWN_PHRASE_ODDS, *entry.phrases * 2]
        own = [_as_frame(phrase, domain) for phrase in phrases if "{" in phrase]
        for frame in [*filter(None, own), *frames.asks, *frames.states]:
            if wordings.verbs or _VERB_FORMS.isdisjoint(PLACEHOLDER.findall(frame)):
                (wordings.statements if "{}" in frame else wordings.questions).append(frame)
        gathered[name] = wordings
    owner = _first_claims({name: wordings.nouns for name, wordings in gathered.items()})
    for name, wordings in gathered.items():
        wordings.nouns[1:] = [noun for noun in wordings.nouns[1:] if owner[noun] == name]
    return gathered


def cues_of(wordings: Mapping[str, Wordings], domain: Domain, book: Phrasebook, speech: Speech) -> Cues:
    """A noun outranks a verb that is spelled the same."""
    nouns = {
        name: [
            form for noun in own.nouns if noun.count(" ") < 2 for form in (noun, plural(noun, speech.plurals))
        ]
        for name, own in wordings.items()
    }
    verbs = {
        name: [form for verb in _telling_verbs(own, book) for form in book.conjugated(verb).values()]
        for name, own in wordings.items()
        if name in domain.relations
    }
    labels = _first_claims(verbs) | _first_claims(nouns)
    users = defaultdict(set)
    for word, label in labels.items():
        if " " not in word:
            users[word[:ROLE_STEM]].add(label)
    grouped = {name for name, relation in domain.relations.items() if relation.group}
    roles = {stem: min(names) for stem, names in users.items() if len(names) == 1 and names <= grouped}
    return Cues(labels, sorted(word for word in labels if labels[word] == domain.center.name), roles)


def _as_frame(phrase: str, domain: Domain) -> str | None:
    """None if the phrase needs a relation that the domain does not have."""
    others = set(PLACEHOLDER.findall(phrase)) - {"", "center", domain.center.name}
    if not others <= domain.parts().keys():
        return None
    return PLACEHOLDER.sub(lambda m: f"[{m[1]}]" if m[1] in others else "{c}" if m[1] else "{}", phrase)


def _telling_verbs(own: Wordings, book: Phrasebook) -> list[str]:
    """A doer's own verbs. Any other relation shares its verbs with many, but for those like "come out"."""
    return [
        verb for verb in own.verbs if verb not in book.verbs and verb.count(" ") == (own.kind not in DOERS)
    ]


def _first_claims(claims: Mapping[str, Sequence[str]]) -> dict[str, str]:
    """Each word with the label that lists it earliest."""
    places = sorted((place, word, name) for name, words in claims.items() for place, word in enumerate(words))
    return {word: name for _, word, name in reversed(places)}


def _distinct(texts: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, map(normalise, texts))))
