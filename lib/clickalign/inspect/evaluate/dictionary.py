"""The plain baseline: the longest of the catalog's own names that a query holds."""

from clickalign.model.lexicon import Form
from clickalign.model.parser import MAX_QUERY_LENGTH, Parse, Parser
from clickalign.text.tokens import offsets_of, words_of

_CATALOGS_OWN = (Form.FULL, Form.NO_ARTICLE)


def dictionary_parse(query: str, parser: Parser) -> Parse:
    """Each name stands for its most popular value. Nothing that was learned from clicks is used."""
    lexicon, read = parser.lexicon, query[:MAX_QUERY_LENGTH]
    words, offsets = words_of(read), offsets_of(read)
    slots, taken = list[Parse](), set[int]()
    for first, last, key in sorted(
        lexicon.mentions(words), key=lambda found: (found.first - found.last, found.first)
    ):
        meaning = next((each for each in lexicon.meanings(key) if each.form in _CATALOGS_OWN), None)
        telling = not parser.speech.plain_words.issuperset(words[first:last])
        if meaning and telling and taken.isdisjoint(range(first, last)):
            taken.update(range(first, last))
            place = {"slot": meaning.relation, "start": offsets[first][0], "end": offsets[last - 1][1]}
            slots.append(
                place | {"value": lexicon.name(meaning.value), "entity": lexicon.entity(meaning.value)}
            )
    slots.sort(key=lambda slot: slot["start"])
    return {"query": query, "slots": slots, "explicit": {slot["slot"]: 1.0 for slot in slots}, "implicit": {}}
