"""An explanation as lines of text."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

SHOWN_ROWS = 8


def evidence_lines(evidence: Mapping[str, Any]) -> Iterator[str]:
    if "absent" in evidence:
        yield f"Not among the run's queries: {evidence['absent']}."
        return
    yield f'Clicks on "{evidence["logged_as"]}"'
    for click in evidence["clicks"][:SHOWN_ROWS]:
        yield f"  {click['clicks']:>6,}  {click['url']}"
    yield from _rest(evidence["clicks"])
    yield from ("", "Entities that they reach" if evidence["entities"] else "They reach no entity.")
    for entity in evidence["entities"][:SHOWN_ROWS]:
        yield f"  {entity['name']} ({entity['entity']}): weight {entity['weight']:.2f}, by {entity['source']}"
        for match in entity["matches"]:
            yield f'    "{match["text"]}" matches {match["relation"]} "{match["name"]}" ({match["score"]:.0f})'
        if not entity["matches"]:
            yield "    no related name is in the query"
    yield from _rest(evidence["entities"])
    slots = ", ".join(f'{slot["slot"]} = "{slot["text"]}"' for slot in evidence["slots"])
    asked = evidence["asked"] and f"{evidence['asked']['relation']}, from {evidence['asked']['entity']}"
    yield from ("", "Labels from the clicks", f"  slots     {slots or '-'}", f"  asks for  {asked or '-'}")
    for dataset, reason in evidence["dropped"].items():
        yield f"  dropped from the {dataset} set: {reason}" if reason else f"  fit for the {dataset} set"
    if evidence["held_out"]:
        yield "  held out of training"
    else:
        origins = ", ".join(evidence["example_origins"])
        yield f"  a training example ({origins})" if origins else "  not among the training examples"


def learned_lines(learned: Sequence[Mapping[str, Any]]) -> Iterator[str]:
    if learned:
        yield from ("", "Learned from clicks")
    for row in learned:
        yield (
            f'  "{row["text"]}" is a {row["kind"]} for {row["relation"] or "the words"} "{row["value"]}": '
            f"{row['share']:.0%} of the clicks of {row['queries']:,} queries, where chance gives {row['chance']:.1%}"
        )


def feature_lines(features: Mapping[str, Any]) -> Iterator[str]:
    if features["words"]:
        yield from ("", "Each word's tag, and the features for (+) or against (-) it beside the next best")
    for word in features["words"]:
        yield f"  {word['word']}: {word['tag']} ({word['probability']:.2f}), not {word['rival']}"
        yield f"      {_listed(word['features'])}"
    if features["relations"]:
        yield from ("", "The likeliest relations, and their features")
    for relation in features["relations"]:
        yield f"  {relation['label']}: {relation['score']:.2f} (threshold {relation['threshold']:.2f})"
        yield f"      {_listed(relation['features'])}"


def _listed(features: Mapping[str, float]) -> str:
    return "  ".join(f'{gain:+.1f} "{feature}"' for feature, gain in features.items()) or "no known feature"


def _rest(rows: Sequence[object]) -> list[str]:
    return [f"  and {len(rows) - SHOWN_ROWS:,} more"] if len(rows) > SHOWN_ROWS else []
