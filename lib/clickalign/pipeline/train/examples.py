"""The training set: logged queries, their patterns refilled, phrases, titles and off-domain queries."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from clickalign.config.domain import Domain
from clickalign.config.settings import Config
from clickalign.model.cues import COMMON, Cues
from clickalign.model.example import Example, delexicalised
from clickalign.model.lexicon import Lexicon
from clickalign.pipeline.ingest.public import common_words
from clickalign.pipeline.train.cleaning import Mender
from clickalign.pipeline.train.draws import Urn, copies, keyed, made_up_word
from clickalign.pipeline.train.filling import Filler
from clickalign.pipeline.train.frames import Speaker
from clickalign.pipeline.train.logged_words import logged_words
from clickalign.pipeline.train.off_domain import made_up_query, off_domain_examples, unnamed
from clickalign.pipeline.train.phrasebook import Phrasebook, phrasebook_of
from clickalign.pipeline.train.phrases import PhraseGrammar
from clickalign.pipeline.train.title_words import Title, TitleWords
from clickalign.pipeline.train.titles import TitleQueries, are_descriptive
from clickalign.pipeline.train.wordings import Wordings, cues_of, gather_wordings
from clickalign.text.privacy import STAND_IN, Privacy
from clickalign.text.speech import Speech
from clickalign.text.tokens import words_of

DROPPED_WORD, STRAY_WORD, STRAY_PHRASE, NEW_STRAY = 0.15, 0.25, 0.1, 0.15
MADE_UP_QUERIES = 250
# Up to the settings' caps, there are this many phrases for each label, and one more for so many of the values.
PHRASES_PER_LABEL, VALUES_PER_PHRASE = 200, 4
MOST_REFILLS = 3


@dataclass(frozen=True)
class Composer:
    """Makes the examples that need no human label. Each has a stream of chance of its own."""

    reached: Sequence[Example]
    """Logged queries whose clicks reached an entity. The `unreached` are the others."""
    unreached: Sequence[Example]
    catalog: Sequence[Title]
    lexicon: Lexicon
    domain: Domain
    config: Config
    privacy: Privacy

    def examples(self) -> list[Example]:
        mender = self.mender
        mined = list(filter(None, map(mender.mended, self.reached)))
        off_domain = off_domain_examples(
            self.unreached, self.reached, self.lexicon, mender.speech, self.config.seed
        )
        logged = [*mined, *map(mender.masked, off_domain)]
        return [*logged, *self._made_up(), *self._refilled(mined), *self._phrases(logged), *self._described()]

    @cached_property
    def mender(self) -> Mender:
        speech = self.cues.widen(self._speech) if self.cues else self._speech
        clean, titles = self.config.examples.clean, self._titles.words if self._titles else None
        return Mender(self.lexicon, speech, self.domain, self.privacy, clean, self.cues, titles)

    @cached_property
    def cues(self) -> Cues | None:
        if not self.config.examples.phrases:
            return None
        cues = cues_of(self._wordings, self.domain, self._book, self._speech)
        common = dict.fromkeys(sorted(filter(str.isalpha, common_words(self.config.language.code))), COMMON)
        classes = self._titles.words.tagger_classes() if self._titles else {}
        return replace(cues, classes=common | classes, descriptive=bool(self._titles))

    @cached_property
    def _speech(self) -> Speech:
        return Speech.of(self.config.language, self.domain)

    @cached_property
    def _book(self) -> Phrasebook:
        return phrasebook_of(self.config.language.code)

    @cached_property
    def _wordings(self) -> dict[str, Wordings]:
        public = (example._replace(words=self.privacy.masked(example.words)) for example in self.reached)
        learned = logged_words(public, self.domain, self._book, self._speech)
        return gather_wordings(
            self.domain, self._book, learned, self._titles.words.classes if self._titles else ()
        )

    @cached_property
    def _titles(self) -> TitleQueries | None:
        spellings = self.config.language.quantities.units.items()
        units = {word for name, others in spellings for word in words_of(" ".join([name, *others]))}
        for head in self._book.heads(self.domain):
            words = TitleWords(self.catalog, head, self._speech, units, self._book.links)
            if are_descriptive(words, len(self.catalog)):
                return TitleQueries(words, self._book.links, self.config.seed)
        return None

    @cached_property
    def _filler(self) -> Filler:
        describe = self._titles.draw if self._titles else None
        return Filler(self.lexicon, self.domain, self.mender.speech, self.config.seed, describe)

    def _amount(self, cap: int) -> int:
        values = len(self.lexicon.arrays["relation"])
        return min(cap, PHRASES_PER_LABEL * len(self.domain.parts()) + values // VALUES_PER_PHRASE)

    def _made_up(self) -> Iterator[Example]:
        cues = self.cues or Cues({})
        foreign = [
            word for word in cues.classes if self.lexicon.word_kind(word) < 0 and word not in cues.labels
        ]
        for number in range(min(MADE_UP_QUERIES, self.config.examples.off_domain)):
            yield made_up_query(self._book, self._speech, foreign, keyed(self.config.seed, "made up", number))

    def _refilled(self, mined: Sequence[Example]) -> Iterator[Example]:
        """Mined patterns with other values. Each implicit relation's patterns get a fairer turn than in the log."""
        if self._titles or not (wanted := self._amount(2 * self.config.examples.refilled) // 2):
            return
        patterns = {
            (tuple(delexicalised(example.words, example.slots)), tuple(example.implicit or ())): example
            for example in mined
            if example.slots and all(self._filler.can_fill(slot.label) for slot in example.slots)
        }
        sizes = Counter(asked for _, asked in patterns)
        scale = wanted / max(1, sum(size**0.5 for size in sizes.values()))
        for (pattern, asked), example in patterns.items():
            for copy in copies(min(MOST_REFILLS, scale / sizes[asked] ** 0.5), self.config.seed, pattern):
                chance = keyed(self.config.seed, "refilled", copy, pattern)
                filled = self._filler.fill(pattern, example.implicit, "refilled", chance)
                yield filled._replace(weight=example.weight)

    def _phrases(self, logged: Sequence[Example]) -> Iterator[Example]:
        count = self._amount(self.config.examples.phrases)
        if self._titles:
            count = min(count, 2 * PHRASES_PER_LABEL * len(self.domain.parts()))
        strays, config = self._stray_words(logged if count and not self._titles else []), self.config
        center = self.domain.center.name
        for number in range(count):
            chance = keyed(config.seed, "phrases", number)
            say = Speaker(center, self._wordings, config.language, self._book, self.mender.speech, chance)
            pattern, asked = PhraseGrammar(self.domain, say, self._filler).draw()
            yield self._filler.fill(self._roughened(pattern, strays, chance), [asked], "phrases", chance)

    def _described(self) -> Iterator[Example]:
        """Queries from long titles take the place of refilled patterns, and of most phrases."""
        if titles := self._titles:
            for number in range(self._amount(self.config.examples.phrases + self.config.examples.refilled)):
                example = titles.draw(keyed(self.config.seed, "titles", number))
                yield example._replace(implicit=[self.domain.center.name])

    def _stray_words(self, logged: Sequence[Example]) -> Urn:
        """Words that the log has outside names, the common ones more often."""
        patterns = (
            delexicalised(e.words, e.slots) if e.slots else unnamed(e.words, self.lexicon) for e in logged
        )
        counts = Counter(word for pattern in patterns for word in pattern if word.isalpha())
        cues = self.cues.labels if self.cues else {}
        odds = {word: count**0.5 for word, count in counts.items() if word not in cues and word != STAND_IN}
        return Urn(odds, self.config.seed)

    def _roughened(self, pattern: list[str], strays: Urn, chance: random.Random) -> list[str]:
        """Real queries skip small words and hold others that no phrase foresaw."""
        small = [position for position, word in enumerate(pattern) if word in self._speech.stop_words]
        if small and len(pattern) > 1 and chance.random() < DROPPED_WORD:
            del pattern[chance.choice(small)]
        new, turn = made_up_word(chance), chance.random()
        stray = strays.draw(chance) if chance.random() > NEW_STRAY and strays else new
        if turn < STRAY_WORD:
            pattern.insert(chance.randint(0, len(pattern)), stray)
        elif turn < STRAY_WORD + STRAY_PHRASE and self._book.links:
            pattern += [chance.choice(self._book.links), stray]
        return pattern
