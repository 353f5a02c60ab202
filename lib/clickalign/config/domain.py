"""The domain file: the central type, its relations, and how people word them."""

import re
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from clickalign.config.base import Settings, Strings
from clickalign.text.prefixes import expanded

MAX_PHRASES = 5
MAX_NAME_WORDS = 20
PLACEHOLDER = re.compile(r"\{(\w*)\}")

Label = Annotated[str, Field(pattern=r"^\w+$")]
Phrases = Annotated[Strings, Field(max_length=MAX_PHRASES)]


class Center(Settings):
    """The type that the catalog is about."""

    name: Label
    type: Strings
    nouns: Strings = Field(default=[], description="Words for one of them. Default: the name.")
    phrases: Phrases = []
    seeds: Strings = []


class Relation(Settings):
    path: Strings = Field(description='Alternatives, each of steps joined by " / ". "^" reverses a step.')
    kind: Literal["name", "date", "number"] = "name"
    unit: str | None = Field(default=None, description="Of a number: a currency's code, or such as kg.")
    group: Label | None = None
    phrases: Phrases = []
    seeds: Strings = []


class Group(Settings):
    """What the values of several relations are when the query gives no role, such as a person."""

    type: Strings = []
    phrases: Phrases = []


class Domain(Settings):
    prefixes: dict[str, str] = {}
    center: Center
    types: Strings = ["rdf:type"]
    names: Strings = Field(default=["s:name", "s:alternateName"], description="The first is for display.")
    codes: Strings = Field(
        default=[], description="Paths to SKUs and the like, which name an entity exactly."
    )
    urls: Strings = ["s:url", "s:sameAs"]
    popularity: str | None = Field(default=None, description="The path from a central entity to a number.")
    relations: dict[Label, Relation] = Field(default={}, description="Left empty, the graph supplies them.")
    groups: dict[Label, Group] = {}
    cues: Strings = Field(default=[], description="Marks of a spoken-style query, beside the language's.")
    aliases: dict[str, Strings] = Field(default={}, description="More names, by catalog name or id.")
    never_match: Strings = []
    search_fields: dict[str, str] = Field(default={}, description="Each relation's OpenSearch field.")

    def expand(self, term: str) -> str:
        return expanded(term, self.prefixes)

    def steps(self, path: str) -> list[tuple[str, bool]]:
        """Each step's predicate, and whether it is followed backwards."""
        steps = [step.strip() for step in path.split(" / ")]
        return [(self.expand(step.removeprefix("^")), step.startswith("^")) for step in steps]

    def predicates(self) -> set[str]:
        """Every predicate that the domain uses."""
        paths = [*self.types, *self.names, *self.codes, *self.urls, *filter(None, [self.popularity])]
        paths += [path for relation in self.relations.values() for path in relation.path]
        return {predicate for path in paths for predicate, _ in self.steps(path)}

    def literal_predicates(self) -> set[str]:
        """Those whose objects are text or numbers, even where one equals an entity's id."""
        paths = [*self.names, *self.codes, *filter(None, [self.popularity])]
        paths += [path for each in self.relations.values() if each.kind != "name" for path in each.path]
        return {predicate for predicate, backwards in (self.steps(p)[-1] for p in paths) if not backwards}

    def parts(self) -> dict[str, Center | Relation | Group]:
        """Everything that can label a slot or be asked for, by label."""
        return {self.center.name: self.center, **self.relations, **self.groups}

    @model_validator(mode="after")
    def _names_agree(self) -> Self:
        if len(self.parts()) < 1 + len(self.relations) + len(self.groups):
            raise ValueError("the center, the relations and the groups each need a name of their own")
        for name, relation in self.relations.items():
            if relation.group and relation.group not in self.groups:
                raise ValueError(f'relation "{name}" is in group "{relation.group}", which groups lacks')
        for name, part in self.parts().items():
            for phrase in part.phrases:
                if unknown := set(PLACEHOLDER.findall(phrase)) - {"", *self.parts()}:
                    raise ValueError(f'phrase "{phrase}" of "{name}" names no relation: {min(unknown)}')
            for seed in getattr(part, "seeds", []):
                if PLACEHOLDER.findall(seed) != [""]:
                    raise ValueError(f'seed "{seed}" of "{name}" needs one {{}} where the name goes')
        return self
