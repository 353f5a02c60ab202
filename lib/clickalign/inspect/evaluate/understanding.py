"""How much of a query a parse accounts for, and what traffic holds that none does."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from clickalign.inspect.evaluate.scores import measured, share
from clickalign.model.parser import Parse, Parser
from clickalign.text.privacy import Privacy
from clickalign.text.tokens import offsets_of, words_of

SHOWN_GAPS = 10


class Understanding:
    """A word is understood when it lies in a linked slot or a quantity, and a query when one of its words is.

    Stop words and the domain's own wordings ("directed by") name no value, and count neither way.
    """

    def __init__(self, parser: Parser) -> None:
        relations = parser.domain.get("relations", {})
        wordings = [text for name, each in relations.items() for text in (name, *each.get("phrases", ()))]
        self.plain = parser.speech.plain_words | {word for text in wordings for word in words_of(text)}
        self.unlinkable = {name for name, relation in relations.items() if relation["kind"] == "number"}

    def words(self, parse: Parse) -> list[tuple[str, bool]]:
        """The telling words, each with whether it is understood."""
        spans = [slot for slot in parse["slots"] if slot["value"]] + parse.get("quantities", [])
        placed = zip(words_of(parse["query"]), offsets_of(parse["query"]), strict=True)
        judged = (
            (word, any(s["start"] < end and start < s["end"] for s in spans)) for word, (start, end) in placed
        )
        return [(word, understood) for word, understood in judged if understood or word not in self.plain]

    def measures(self, parses: Sequence[Parse], weights: Sequence[float]) -> dict[str, Any]:
        flags = [[understood for _, understood in self.words(parse)] for parse in parses]
        weighed = list(zip(flags, weights, strict=True))
        return {
            "queries_understood": measured([share(weight * any(own), weight) for own, weight in weighed]),
            "words_understood": measured(
                [share(weight * sum(own), weight * len(own)) for own, weight in weighed]
            ),
        }

    def gaps(self, parses: Sequence[Parse], weights: Sequence[float], privacy: Privacy) -> dict[str, Any]:
        """The commonest public words not understood and slots with no link, by their share of the searches."""
        words, slots = defaultdict[str, float](float), defaultdict[tuple[str, str], float](float)
        examples: dict[str, str] = {}
        total = sum(weights)
        for parse, weight in sorted(zip(parses, weights, strict=True), key=lambda pair: -pair[1]):
            missed = [word for word, understood in self.words(parse) if not understood]
            for word in filter(privacy.is_public, dict.fromkeys(missed)):
                words[word] += weight
                examples.setdefault(word, parse["query"])
            for slot in parse["slots"]:
                said = words_of(slot["text"])
                if (
                    not slot["value"]
                    and slot["slot"] not in self.unlinkable
                    and all(map(privacy.is_public, said))
                ):
                    slots[slot["slot"], " ".join(said)] += weight
        return {
            "words": [
                {"word": word, "percent": 100 * weight / total, "query": privacy.masked_text(examples[word])}
                for word, weight in _commonest(words)
            ],
            "slots": [
                {"slot": slot, "text": text, "percent": 100 * weight / total}
                for (slot, text), weight in _commonest(slots)
            ],
        }


def _commonest(weights: Mapping[Any, float]) -> list[tuple[Any, float]]:
    return sorted(weights.items(), key=lambda item: (-item[1], item[0]))[:SHOWN_GAPS]
