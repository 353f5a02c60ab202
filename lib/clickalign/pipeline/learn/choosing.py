"""Of the phrases whose clicks concentrate on a value, those that are its names."""

from collections import Counter, defaultdict
from collections.abc import Collection, Container, Mapping, Sequence
from dataclasses import dataclass

from rapidfuzz.distance import OSA

from clickalign.pipeline.learn.names import Name
from clickalign.pipeline.learn.phrases import ESTABLISHED_QUERIES, is_beyond_chance
from clickalign.pipeline.learn.signals import Signals
from clickalign.text.stems import terms_of

# A word that this share of its clicked entities have in their own text describes them, and is no other name.
DESCRIBING = 0.3
# Another word for a category has been a whole query, or is spelled this much like it, or is in this many queries.
RESEMBLANCE, MANY_QUERIES = 0.7, 8
# Values are about as likely as the likeliest with this part of its share.
AS_LIKELY = 0.9
# A word that stands in one longer name for this share of its clicks is only a part of that name.
BOUND_WORD = 0.7


def describing_stems(signals: Signals) -> set[str]:
    describes = ~signals.is_pair & (signals.found >= DESCRIBING * signals.uses.clip(1e-9))
    return set(map(signals.terms.restore_key, describes.nonzero()[0].tolist()))


@dataclass(frozen=True)
class NameChooser:
    describing: Container[str]
    """The `describing_stems`."""
    plain_words: Collection[str]
    center: str
    language: str

    def choose(self, confirmed: Sequence[Name]) -> list[Name]:
        """One value for each phrase, and only phrases in which every word plays a part.

        The phrases are among those that have `needed_stems`.
        """
        inflections = {
            name.phrase for name in confirmed if self._stems(name.phrase) == self._stems(name.text)
        }
        of_one_entity = {name.phrase for name in confirmed if name.relation == self.center}
        options = defaultdict(list)
        for name in confirmed:
            if name.phrase not in inflections and self._is_credible(name, name.phrase in of_one_entity):
                options[name.phrase].append(name)
        best = {phrase: self._meant(names) for phrase, names in options.items()}
        kept = [name for name in best.values() if self._has_no_idle_word(name, options, best)]
        bound = {
            word
            for name in kept
            for word in self._foreign_words(name)
            if word != name.phrase and word in best and _is_bound(best[word], name)
        }
        return sorted(name for name in kept if name.phrase not in bound)

    def needed_stems(self, phrase: str) -> list[str] | None:
        """What a value's own name must have, if the phrase is to name it. None if it can name nothing."""
        words = phrase.split(" ")
        if words[0] in self.plain_words or words[-1] in self.plain_words or not any(map(str.isalpha, phrase)):
            return None
        return [stem for word in words if self._describes(word) for stem in self._stems(word)]

    def _describes(self, word: str) -> bool:
        return all(stem in self.describing for stem in self._stems(word))

    def _stems(self, text: str) -> list[str]:
        return terms_of(text.split(" "), self.language)[0]

    def _foreign_words(self, name: Name) -> list[str]:
        """Those that the value's own name lacks."""
        own, foreign = Counter(self._stems(name.text)), []
        for word in name.phrase.split(" "):
            if (stems := Counter(self._stems(word))) <= own:
                own -= stems
            else:
                foreign.append(word)
        return foreign

    def _is_credible(self, name: Name, of_one_entity: bool) -> bool:
        foreign = self._foreign_words(name)
        # A query's many clicks on one entity say much of the entity, and count once for its categories.
        trials = name.evidence if name.relation == self.center else name.queries
        if foreign and not is_beyond_chance(trials, name.share, name.chance):
            return False
        if any(map(self._describes, foreign)):
            return False
        if name.relation == self.center:
            return True
        resembles = OSA.normalized_similarity(name.phrase, name.text) >= RESEMBLANCE
        # One entity's clicks say nothing about its category.
        stands_for_it = (name.typed_alone or resembles or name.queries >= MANY_QUERIES) and not of_one_entity
        return name.queries >= ESTABLISHED_QUERIES and (stands_for_it or not foreign)

    def _meant(self, names: list[Name]) -> Name:
        """The likeliest value of whose own name the phrase is a part, or else the narrowest of the likeliest."""
        if parts := [name for name in names if not self._foreign_words(name)]:
            return max(parts, key=lambda name: (name.share, name))
        likeliest = max(name.share for name in names)
        return min((name.chance, name) for name in names if name.share >= AS_LIKELY * likeliest)[1]

    def _has_no_idle_word(
        self, name: Name, options: Mapping[str, list[Name]], best: Mapping[str, Name]
    ) -> bool:
        """As "cheap couch" has. In "weed eater", one word names nothing without the other."""
        words, foreign, value = name.phrase.split(" "), self._foreign_words(name), (name.relation, name.name)
        if all(value in [(each.relation, each.name) for each in options.get(word, [])] for word in foreign):
            return True
        parts = [_is_bound(best[word], name) for word in words if word in best]
        return foreign == words and all(parts) and (name.typed_alone or any(parts))


def _is_bound(word: Name, longer: Name) -> bool:
    return longer.clicks >= BOUND_WORD * word.clicks
