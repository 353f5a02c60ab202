"""A question's terms as constraints: what each "not" and "or" covers, and which terms share a mediator."""

from dataclasses import replace

from clickalign.ask.graph_query import Constraint, Range, Refusal, Value, Years, mediator_of
from clickalign.ask.marks import Mark
from clickalign.ask.question import Question, Term
from clickalign.ask.vocabulary import Vocabulary
from clickalign.config.domain import Domain
from clickalign.model.lexicon import Form

# A store's time to plan a query grows steeply with its conditions.
MAX_CONDITIONS = 10


def constraints_of(question: Question, asked: str, vocabulary: Vocabulary) -> tuple[Constraint, ...]:
    """Where a mark can be read in two ways, the question is refused."""
    domain, terms = vocabulary.domain, question.terms
    for mark in question.marks:
        if mark.kind != "counting" and mark.first >= terms[-1].last:
            raise Refusal(f'"{question.text(mark)}" is followed by no value that it could apply to.')
    groups: list[tuple[list[Term], bool]] = []
    for previous, term in zip([None, *terms], terms, strict=False):
        marks = [m for m in question.marks if (previous.last if previous else 0) <= m.first < term.first]
        kinds = [mark.kind for mark in marks]
        if joins := [mark for mark in marks if mark.kind in ("either", "both") and not previous]:
            raise Refusal(f'"{question.text(joins[0])}" joins no two values. Ask for one thing at a time.')
        if previous and "either" in kinds:
            if previous.label != term.label or len(kinds) > 1:
                raise Refusal(
                    f"{_pair(question, previous, term)} are not two plain values of one relation, "
                    "so they cannot be alternatives. Ask for each in turn."
                )
            _refuse_other_words(question, marks[0], term, vocabulary)
            groups[-1][0].append(term)
            continue
        negations = [mark for mark in marks if mark.kind == "negations"]
        if negations:
            _refuse_other_words(question, negations[0], term, vocabulary)
        elif previous and groups[-1][1] and _runs_on(previous, term):
            raise Refusal(
                f"The negation may cover one or both of {_pair(question, previous, term)}. "
                "Repeat it for each value, or put it last."
            )
        groups.append(([term], bool(negations)))
    if len(groups) > MAX_CONDITIONS:
        raise Refusal(f"The question has {len(groups)} conditions, and the limit is {MAX_CONDITIONS}.")
    constraints = [_constraint(members, negated, domain, len(groups) > 1) for members, negated in groups]
    _refuse_unclear(constraints, asked, domain)
    return _with_mediators(question, [members[0] for members, _ in groups], constraints, asked, vocabulary)


def _runs_on(previous: Term, term: Term) -> bool:
    """Whether the two read as one list or one phrase, as in "not French comedies"."""
    return previous.last == term.first or (previous.label == term.label and not term.period)


def _pair(question: Question, one: Term, other: Term) -> str:
    return f'"{question.text(one)}" and "{question.text(other)}"'


def _refuse_other_words(question: Question, mark: Mark, term: Term, vocabulary: Vocabulary) -> None:
    """Only a wording of the term's own relation may stand between a mark and its term."""
    between = range(mark.last, term.first)
    words = [question.words[at] for at in between if question.words[at] not in vocabulary.speech.articles]
    phrases = [phrase for phrases in vocabulary.phrases.values() for phrase in phrases]
    one_wording = len(words) < 2 or any(all(vocabulary.stems(w) & p.stems for w in words) for p in phrases)
    own = all(vocabulary.holding(question.words[at], term.label) for at in between if at in question.loose)
    if not (one_wording and own) or any(other.first in between for other in question.marks):
        raise Refusal(
            f'It is unclear whether "{question.text(mark)}" applies to "{question.text(term)}". '
            "Put it right before the value that it is about."
        )


def _constraint(terms: list[Term], negated: bool, domain: Domain, narrowed: bool) -> Constraint:
    label, limits = terms[0].label, [term.period for term in terms]
    if extremes := [limit for limit in limits if isinstance(limit, str)]:
        if negated or len(terms) > 1:
            raise Refusal('A superlative goes with no "not" and no "or". Ask for one end of the scale.')
        return Constraint(label, extreme=extremes[0])
    ranges = tuple(limit for limit in limits if isinstance(limit, Range))
    if ranges and negated:
        # An entity with no number is outside no range, as it is inside none.
        if len(ranges) > 1:
            raise Refusal(f"Say which {label} is wanted, in place of several that are not.")
        return Constraint(label, ranges=ranges[0].outside())
    periods = tuple(limit for limit in limits if isinstance(limit, Years))
    values = tuple(value for term in terms if not term.period for value in _values(term, domain, narrowed))
    return Constraint(label, values, periods, negated, ranges=ranges)


def _values(term: Term, domain: Domain, narrowed: bool) -> list[Value]:
    """All the spellings of a literal, a whole series, or the namesakes that other constraints choose among."""
    best = term.links[0][0]
    several = best.entity is None
    if term.label == domain.center.name:
        several = narrowed or best.form == Form.PART
    equal = [link for link, _ in term.links if (link.form, link.similarity) == (best.form, best.similarity)]
    return [
        Value(link.value, link.entity) for link in (equal if several and best.similarity == 1 else [best])
    ]


def _refuse_unclear(constraints: list[Constraint], asked: str, domain: Domain) -> None:
    center, wanted = domain.center.name, [c for c in constraints if not c.negated]
    if len(extremes := [str(c) for c in wanted if c.extreme]) > 1:
        raise Refusal(f"One {center} need not meet both: {'; '.join(extremes)}. Ask for each in turn.")
    for relation in dict.fromkeys(c.relation for c in wanted):
        same = [c for c in wanted if c.relation == relation]
        closed = [c for c in same if any(None not in (p.first, p.last) for p in c.periods)]
        listed = any(len({value.name for value in c.values}) > 1 for c in same) and relation != center
        if len(same) > 1 and (relation == center or len(closed) > 1 or listed):
            raise Refusal(
                f"It is unclear whether all of these must hold, or any: {'; '.join(map(str, same))}. "
                'For any of them, put "or" between each two.'
            )
    for ruled_out in (c for c in constraints if c.negated):
        mediator, others = mediator_of(domain, ruled_out.relation), {asked, *(c.relation for c in wanted)}
        on_node = mediator and any(mediator_of(domain, o) == mediator for o in others - {ruled_out.relation})
        if on_node or (asked != center and ruled_out.relation in (center, asked)):
            raise Refusal(f'A negation can only rule out a whole {center}, which "{ruled_out}" may not mean.')


def _with_mediators(
    question: Question, terms: list[Term], constraints: list[Constraint], asked: str, vocabulary: Vocabulary
) -> tuple[Constraint, ...]:
    """An actor and a character are one performance, unless "and" parts them or they describe another film."""
    domain, shared = vocabulary.domain, set()
    named = any(term.label == domain.center.name for term in terms)
    nouns = [at for at in question.loose if question.words[at] in vocabulary.speech.nouns and not named]
    steps = {
        n: mediator_of(domain, c.relation)
        for n, c in enumerate(constraints)
        if not (c.negated or c.is_numeric)
    }
    for step in set(filter(None, steps.values())):
        on_it = [n for n in steps if steps[n] == step]
        if mediator_of(domain, asked) == step:
            first_noun = min(nouns, default=len(question.words))
            together = [n for n in on_it if terms[n].label != asked and terms[n].first < first_noun]
        else:
            start, stop = terms[on_it[0]].last, terms[on_it[-1]].first
            parted = any(mark.kind == "both" and start <= mark.first < stop for mark in question.marks)
            together = on_it if len({terms[n].label for n in on_it}) > 1 and not parted else []
        if len({terms[n].label for n in together}) < len(together):
            listed = "; ".join(str(constraints[n]) for n in together)
            raise Refusal(f"It is unclear which of these go together: {listed}. Ask for one at a time.")
        shared.update(together)
    return tuple(replace(c, shares_mediator=n in shared) for n, c in enumerate(constraints))
