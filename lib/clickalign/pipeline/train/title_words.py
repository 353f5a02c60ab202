"""What the words of long titles do, and the slots that follow for a keyword query."""

from collections import Counter, defaultdict
from collections.abc import Collection, Container, Sequence
from typing import NamedTuple

from clickalign.model.cues import LINK, NOUN
from clickalign.model.example import Example, Slot
from clickalign.text.speech import Speech, plural
from clickalign.text.tokens import words_of

PART, QUALIFIER, UNIT, OTHER = "part", "qualifier", "unit", "other"
# A word is a noun when it ends the kind in this share of its titles, and a part when it is within it that often.
NOUN_SHARE, PART_SHARE = 0.03, 0.33
# A qualifier is in this many titles, and stands at or just before the kind's end in under this share of them.
QUALIFIER_TITLES, QUALIFIER_SHARE = 40, 0.07
# Words are a value wherever they stand when the rows that have it are this share of the titles that say them.
VALUE_SHARE = 0.2
LONGEST_KIND, LONGEST_VALUE, SHORTEST_NOUN = 3, 4, 3


class Title(NamedTuple):
    text: str
    values: Sequence[tuple[str, str]]
    """The relation and name of each of the row's own values."""


class TitleWords:
    """`head` is the relation whose values are the kinds of product, such as "electric kettle"."""

    def __init__(
        self,
        titles: Sequence[Title],
        head: str,
        speech: Speech,
        units: Collection[str] = (),
        links: Collection[str] = (),
    ) -> None:
        self.head, self.speech, self.units = head, speech, units
        marked = [self._marked(title) for title in titles]
        self.small_words = speech.stop_words.union(links) - self._nouns_among(speech.stop_words, marked)
        self.marked = [title for title in marked if any(slot.label == head for slot in title.slots)]
        """The titles that hold their own kind, with their own values as slots."""
        said = Counter(word for title in marked for word in set(self._stems(title.words)))
        openers = Counter(slot.label for title in marked for slot in title.slots if slot.first == 0)
        self.maker = next((name for name, n in openers.items() if name != head and 3 * n > len(titles)), None)
        """The relation with which titles open, if any."""
        self.values = self._values(titles, said)
        self.classes = self._classes()

    def kind_of(self, title: Example) -> Slot:
        return next(slot for slot in title.slots if slot.label == self.head)

    def slots(self, words: Sequence[str], sure: Sequence[Slot]) -> list[Slot]:
        """The `sure` slots, the other values that the query holds, and one span for its kind."""
        slots, stems = [slot for slot in sure if slot.label != self.head], self._stems(words)
        kinds = {slot.last - 1 for slot in sure if slot.label == self.head}
        for size in range(LONGEST_VALUE, 0, -1):
            for first in range(len(words) - size + 1):
                last = first + size
                ends = last == len(words) or words[last] in self.small_words
                is_kind = ends and (last - 1 in kinds or self.classes.get(words[last - 1]) == NOUN)
                is_whole = words[last - 1] not in self.small_words
                if (label := self.values.get(stems[first:last])) and is_whole and not is_kind:
                    slots = _with(Slot(first, last, label), slots)
        taken = {at for slot in slots for at in range(slot.first, slot.last)}
        free = [
            at
            for at in range(len(words))
            if at not in taken and (at in kinds or self._may_be_kind(words, at))
        ]
        return sorted([*slots, self._kind(words, free, kinds)] if free else slots)

    def _kind(self, words: Sequence[str], free: list[int], kinds: Container[int]) -> Slot:
        """It ends with the last noun before any "for" or "with", and takes in no word that only qualifies it."""
        classes = [self.classes.get(word) for word in words]
        nouns = [at for at in free if at in kinds or classes[at] == NOUN] or free
        links = (at for at in range(nouns[0] + 1, len(words)) if words[at] in self.small_words)
        link = next(links, len(words))
        end = max(at for at in nouns if at < link)
        if end + 1 in free and end + 2 not in free and classes[end + 1] != QUALIFIER:
            end += 1
        first = end
        while first - 1 in free and end - first + 1 < LONGEST_KIND:
            if classes[first - 1] not in ((NOUN, PART, OTHER) if first == end else (PART,)):
                break
            first -= 1
        return Slot(first, end + 1, self.head)

    def _may_be_kind(self, words: Sequence[str], at: int) -> bool:
        is_unit = (
            at > 0
            and words[at - 1][-1].isdigit()
            and (words[at] in self.units or len(words[at]) < SHORTEST_NOUN)
        )
        return self._is_telling(words[at]) and not is_unit

    def _nouns_among(self, words: frozenset[str], marked: Sequence[Example]) -> set[str]:
        """As "can" is, in a catalog of watering cans."""
        said = Counter(word for title in marked for word in title.words if word in words)
        ending = Counter(
            t.words[slot.last - 1] for t in marked for slot in t.slots if slot.label == self.head
        )
        return {
            word
            for word, count in said.items()
            if len(word) >= SHORTEST_NOUN and ending[word] >= PART_SHARE * count
        }

    def _is_telling(self, word: str) -> bool:
        return word.isalpha() and len(word) > 1 and word not in self.small_words

    def _stems(self, words: Sequence[str]) -> tuple[str, ...]:
        """Singular and plural alike."""
        return tuple(plural(word, self.speech.plurals) for word in words)

    def _marked(self, title: Title) -> Example:
        """For each relation, the longest of the row's own values that the title holds."""
        words = words_of(title.text)
        stems, slots = self._stems(words), list[Slot]()
        for relation, name in sorted(title.values, key=lambda value: (-len(value[1]), value)):
            value = self._stems(words_of(name))
            for first in range(len(words) * bool(value)):
                if stems[first : first + len(value)] == value and all(s.label != relation for s in slots):
                    slots = _with(Slot(first, first + len(value), relation), slots)
        return Example(words, sorted(slots), None)

    def _values(self, titles: Sequence[Title], said: Counter[str]) -> dict[tuple[str, ...], str]:
        """A value of two relations goes to the one of which it is the larger part. A maker's name may stop short."""
        rows: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
        for title in titles:
            for relation, name in title.values:
                if relation != self.head and (value := self._stems(words_of(name))):
                    for size in range(1 if relation == self.maker else len(value), len(value) + 1):
                        rows[value[:size]][relation] += 1
        sizes = Counter(relation for title in titles for relation, _ in title.values)
        return {
            value: max(sorted(counts), key=lambda relation: counts[relation] / sizes[relation])
            for value, counts in rows.items()
            if counts.total()
            >= VALUE_SHARE * min(said[word] for word in value) * (1 + (self.maker in counts))
        }

    def tagger_classes(self) -> dict[str, str]:
        """Each word's class, and the relation of which it is a value by itself."""
        words = self.classes | dict.fromkeys(sorted(self.units), UNIT)
        words |= dict.fromkeys(sorted(self.small_words - self.speech.stop_words), LINK)
        return {word: f"{words[word]} {self.values.get(self._stems([word]), '')}".strip() for word in words}

    def _classes(self) -> dict[str, str]:
        anywhere, ending, within, near_end = (Counter[str]() for _ in range(4))
        for title in self.marked:
            (first, last, _), stems = self.kind_of(title), self._stems(title.words)
            anywhere.update(set(stems))
            ending[stems[last - 1]] += 1
            within.update(stems[first:last])
            near_end.update(stems[max(0, last - 2) : last])

        def class_of(stem: str) -> str:
            titles = anywhere[stem]
            if ending[stem] >= NOUN_SHARE * titles:
                return NOUN
            if within[stem] >= PART_SHARE * titles:
                return PART
            qualifies = titles >= QUALIFIER_TITLES and near_end[stem] < QUALIFIER_SHARE * titles
            return QUALIFIER if qualifies else OTHER

        words = sorted({word for title in self.marked for word in title.words if self._is_telling(word)})
        pairs = zip(words, self._stems(words), strict=True)
        return {form: class_of(stem) for word, stem in pairs for form in (word, stem)}


def _with(new: Slot, slots: list[Slot]) -> list[Slot]:
    """Unless it overlaps one of them."""
    return slots if any(slot.first < new.last and new.first < slot.last for slot in slots) else [*slots, new]
