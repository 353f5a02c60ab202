"""Titles that can be read in another way: as a series, as a year, or as a value such as a character."""

from dataclasses import replace
from itertools import islice

from clickalign.ask.graph_query import Refusal, Years, mediator_of
from clickalign.ask.question import Question, Term
from clickalign.ask.vocabulary import Vocabulary
from clickalign.model.example import Slot
from clickalign.model.lexicon import Form
from clickalign.model.linker import Scored
from clickalign.model.parser import Parser
from clickalign.text.keys import key_text
from clickalign.text.tokens import normalise, words_of

KEYS_SCANNED, TITLES_SHOWN = 2_000, 8


class TitleReader:
    def __init__(self, parser: Parser, vocabulary: Vocabulary) -> None:
        self.parser, self.vocabulary, self.domain = parser, vocabulary, vocabulary.domain
        self.center = self.domain.center.name
        singular = set(map(normalise, self.domain.center.nouns or [self.center]))
        self.plurals = vocabulary.speech.nouns - singular

    def relabelled(self, question: Question, term: Term, label: str, links: Scored) -> Question:
        terms = [Term(term.first, term.last, label, links, None) if t is term else t for t in question.terms]
        slots = [Slot(*each[:3]) for each in terms if each.links]
        return replace(question, terms=terms, ranking=self.parser.relations.ranking(question.words, slots))

    def _titled(self, question: Question, term: Term) -> Question | None:
        linked = self.parser.linker.link(question.words, [Slot(term.first, term.last, self.center)])[0]
        links = [pair for pair in linked if pair[0].similarity == 1 and pair[0].form <= Form.NO_ARTICLE]
        return self.relabelled(question, term, self.center, links) if links else None

    def with_year_read(self, question: Question) -> tuple[Question, Question | None]:
        """The question with a year as a title where it stands as one, and a rival reading where it may."""
        words, speech = question.words, self.vocabulary.speech
        years = [term for term in question.terms if _is_one_year(question, term)]
        named = [term for term in question.terms if term.label == self.center]
        if not years:
            return question, None
        year = years[0]
        before = words[year.first - 1] if year.first else None
        if named and before in speech.verbs and self._titled(question, year):
            raise Refusal(
                f'"{question.text(year)}" and "{question.text(named[0])}" may each be the {self.center} meant.'
            )
        nouns = {words[at] for at in question.loose} & speech.nouns
        announced = any(p.leads and p.words[-1] == before for p in self.vocabulary.phrases[year.label])
        if named or nouns & self.plurals or (nouns and announced):
            return question, None
        titled, alone = self._titled(question, year), len(question.terms) == 1
        asks = any(words[at] not in nouns for at in question.loose)
        if before in speech.verbs or (alone and asks and not announced):
            if not titled:
                raise Refusal(
                    f'The catalog has no {self.center} called "{question.text(year)}". '
                    f"If the year is meant, ask about {min(self.plurals, default=self.center)} from that year."
                )
            return titled, None
        return question, titled

    def as_value(self, question: Question, asked: str) -> tuple[Term, str] | None:
        """A title right after the verb of a mediator's relation, and that relation: "who played Forrest Gump"."""
        vocabulary, words = self.vocabulary, question.words
        for term in (term for term in question.terms if term.label == self.center):
            at = term.first - 1
            at -= at > 0 and words[at] in vocabulary.speech.articles
            if at not in question.loose or words[at] in vocabulary.speech.plain_words:
                continue
            owners = [label for label in vocabulary.phrases if vocabulary.holding(words[at], label)]
            if len(owners) == 1 and owners[0] != asked and mediator_of(self.domain, owners[0]):
                return term, owners[0]
        return None

    def refuse_series(self, question: Question, term: Term, whole: bool) -> None:
        """A catalog does not say what belongs to a series, and its titles are only a hint.

        `whole` says that the answer needs every member, as a count does. Otherwise a part of several titles
        stands for those titles, which the reading lists.
        """
        several = whole or any(question.words[at] in self.plurals for at in question.loose)
        if not several or (not whole and term.links[0][0].form == Form.PART):
            return
        titles = [link.value for link, _ in term.links] + self._beginning_with(
            question.words[term.first : term.last]
        )
        if len(titles := list(dict.fromkeys(titles))) > 1 or len(term.links) > 1:
            shown = "; ".join(titles[:TITLES_SHOWN] + ["and more"] * (len(titles) > TITLES_SHOWN))
            raise Refusal(
                f'"{question.text(term)}" may be one {self.center} or a series, and the catalog does not say what '
                f"belongs to a series. These have the name in their title: {shown}. Ask about one of them."
            )

    def _beginning_with(self, words: list[str]) -> list[str]:
        """The most popular first."""
        lexicon, weights = self.parser.lexicon, {}
        for _, key in islice(lexicon.keys.iteritems(key_text(words, lexicon.numbers)), KEYS_SCANNED):
            for meaning in lexicon.meanings(key):
                title = lexicon.name(meaning.value)
                if meaning.relation == self.center and set(words) <= set(words_of(title)):
                    weights[title] = lexicon.arrays["weight"].item(meaning.value)
        return sorted(weights, key=lambda title: (-weights[title], title))


def _is_one_year(question: Question, term: Term) -> bool:
    plain = isinstance(term.period, Years) and term.period.first == term.period.last
    return plain and not any(mark.last == term.first for mark in question.marks)
