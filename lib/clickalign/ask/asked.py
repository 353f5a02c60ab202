"""What a question asks for: the model's likeliest relation that leaves none of its words unexplained."""

from clickalign.ask.graph_query import Range, Refusal, mediator_of, members
from clickalign.ask.question import Question
from clickalign.ask.vocabulary import Vocabulary
from clickalign.text.tokens import words_of


class AskedFinder:
    def __init__(self, question: Question, vocabulary: Vocabulary) -> None:
        self.question, self.vocabulary, self.domain = question, vocabulary, vocabulary.domain
        self.center, words = self.domain.center.name, question.words
        self.stated = {term.label for term in question.terms if term.links}
        # "Earn" belongs to the bound in "that earn over $5", and "cost" asks in "what do tents under $5 cost".
        filled = vocabulary.filled(words)
        self.bounding = {
            words[at]
            for term in question.terms
            for at in question.loose
            if isinstance(term.period, Range) and vocabulary.holding(words[at], term.label)
            if at < term.first and filled.issuperset(range(at + 1, term.first))
        }
        self.nouns = [at for at in question.loose if words[at] in vocabulary.speech.nouns]
        pointers = [at for at in question.loose if words[at] in vocabulary.pointers]
        # In "the film where...", the word asks for nothing.
        last_term = max((term.first for term in question.terms), default=0)
        self.pointers = [at for at in pointers if not (at - 1 in self.nouns and at < last_term)]
        self.content = [at for at in question.loose if at not in pointers and at not in self.nouns]
        # In "what is X about", the last word alone says what is asked.
        only_named = self.stated == {self.center} and not self.content and not pointers
        leading = [
            phrase.words for phrases in vocabulary.phrases.values() for phrase in phrases if phrase.leads
        ]
        self.stranded = only_named and question.terms[-1].last < len(words) and words[-1:] in leading
        if self.stranded:
            self.content = [len(words) - 1]
        counting = [at for m in question.marks if m.kind == "counting" for at in range(m.first, m.last)]
        self.opening = {words[at] for at in self.pointers + counting}

    def find(self) -> str:
        ranking = [label for label in self.question.ranking if label in self.vocabulary.phrases]
        labels = list(dict.fromkeys([*ranking, *self.vocabulary.phrases]))
        fitting = [label for label in labels if self._may_be_asked(label, first=label == labels[0])]
        left = {label: self._unexplained(label) for label in fitting or [self.center]}
        asked = min(left, key=lambda label: len(left[label]))
        if left[asked] and not self.content and len(self.question.terms) == 1:
            name = self.question.text(self.question.terms[0])
            raise Refusal(f'The question asks nothing about "{name}" that a relation of the domain holds.')
        if left[asked]:
            quoted = ", ".join(f'"{self.question.words[at]}"' for at in left[asked][:6])
            raise Refusal(
                f"Nothing in the domain explains {quoted} here, and leaving words out could change the question. "
                "Reword it, or add the wording to a relation's phrases."
            )
        if not self.question.terms:
            raise Refusal(f"The question names nothing in the catalog, so no {self.center} can be chosen.")
        return (self._measured() or asked) if asked == self.center else asked

    def _measured(self) -> str | None:
        """The relation of "the lowest price of shoes", which asks for a price where "lowest price shoes" does not."""
        words, term = self.question.words, self.question.terms[0]
        if not isinstance(term.period, str) or any(at < term.first for at in self.nouns):
            return None
        ends_in_noun = any(
            phrase.is_noun for phrase in self.vocabulary.holding(words[term.last - 1], term.label)
        )
        stands_alone = term.last == len(words) or term.last in self.vocabulary.filled(words)
        return term.label if ends_in_noun and stands_alone else None

    def _may_be_asked(self, label: str, first: bool) -> bool:
        if label == self.center:
            return True
        words, vocabulary = self.question.words, self.vocabulary
        content = [at for at in self.content if vocabulary.asks_for(words[at], label, self.opening)]
        family = set(members(self.domain, label))
        if self.stated and all(family & set(members(self.domain, stated)) for stated in self.stated):
            # "Who is X" does not ask who works with X.
            # Nor does "who plays X" ask for the other characters.
            relation = self.domain.relations.get(label)
            has_peers = relation is not None and (relation.group or not mediator_of(self.domain, label))
            return bool(content and self.pointers and has_peers)
        signs = self.pointers + [at for at in content if not self._states(words[at])]
        said = [phrase for phrase in vocabulary.phrases[label] if vocabulary.says(words, phrase)]
        if not signs:
            # "What is X made of" has fillers alone.
            plain = any(not phrase.pointers and not phrase.leads for phrase in said)
            return first and plain and self.stated == {self.center}
        # "Who plays X" asks for the other side of X's mediator.
        across = label not in self.stated and mediator_of(self.domain, label) is not None
        content += [at for at in self.content if across and self._on_mediator(words[at], label)]
        if not (first or (content and (said or self.pointers or self.stranded)) or self._points_at(label)):
            return False
        # "Films by the director of X" and "prize-winning films" ask for films. "The film rating of X" does not.
        for noun in self._bare_nouns():
            if noun + 1 in signs and self.center in self.stated:
                continue
            between = words[min(signs) : noun]
            if not between or (not self.pointers and vocabulary.speech.stop_words.isdisjoint(between)):
                return False
        return True

    def _points_at(self, label: str) -> bool:
        """Whether the question word is this relation's alone, as "when" may be, and opens no request."""
        words = self.question.words
        return any(
            self._owners(words[at]) == [label] and self.vocabulary.speech.cues.isdisjoint(words[at:])
            for at in self.pointers
        )

    def _owners(self, pointer: str) -> list[str]:
        phrases = self.vocabulary.phrases
        return [label for label in phrases if any(pointer in phrase.pointers for phrase in phrases[label])]

    def _bare_nouns(self) -> list[int]:
        """The central type's nouns, but for those that go with a name, as in "the film called X"."""
        naming = {word for text in self.vocabulary.questions.naming for word in words_of(text)}
        terms, words = self.question.terms, self.question.words

        def joins(start: int, stop: int) -> bool:
            in_term = {at for term in terms for at in range(term.first, term.last)}
            return all(at in in_term or words[at] in naming for at in range(start, stop))

        names = [term for term in terms if term.label == self.center]
        return [n for n in self.nouns if not any(joins(min(n + 1, t.last), max(n, t.first)) for t in names)]

    def _unexplained(self, label: str) -> list[int]:
        words = self.question.words

        def fits(pointer: str) -> bool:
            owners = self._owners(pointer)
            return label in owners if owners else label != self.center

        def explained(word: str) -> bool:
            asks = self.vocabulary.asks_for(word, label, self.opening)
            group = label in self.domain.relations and word == self.domain.relations[label].group
            return asks or group or self._states(word) or self._on_mediator(word, label)

        unfit = [at for at in self.pointers if not fits(words[at])]
        return sorted(unfit + [at for at in self.content if not explained(words[at])])

    def _states(self, word: str) -> bool:
        """Whether the word goes with one of the stated relations, or names its group."""
        groups = {self.domain.relations[s].group for s in self.stated if s in self.domain.relations}
        held = any(self.vocabulary.holding(word, label) for label in self.stated - {self.center})
        return held or word in groups or word in self.bounding

    def _on_mediator(self, word: str, asked: str) -> bool:
        """A verb such as "play" serves every relation that passes through its mediator."""
        used = {mediator_of(self.domain, label) for label in (asked, *self.stated)} - {None}
        near = [label for label in self.domain.relations if mediator_of(self.domain, label) in used]
        phrases = [phrase for label in near for phrase in self.vocabulary.holding(word, label)]
        return bool(phrases) and not any(phrase.is_noun for phrase in phrases)
