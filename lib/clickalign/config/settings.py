"""The settings of a run. The defaults are the default recipe; `recipes/` holds the papers'."""

from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from clickalign.config.base import InputPath, InputPaths, Settings, Strings, listed
from clickalign.config.domain import Domain
from clickalign.config.language import Language
from clickalign.config.machine import SparkSettings
from clickalign.config.sources import ClickSource, GraphSource

Share = Annotated[float, Field(ge=0, le=1)]


class PrivacySettings(Settings):
    """A word that only the log knows is public once it reaches either number."""

    min_queries: PositiveInt = Field(default=5, description="Different queries that hold it.")
    min_searches: PositiveInt = Field(
        default=10, description="Their clicks, on each one's most clicked page."
    )


class RecencySettings(Settings):
    """Ages count back from the log's newest day. Rows with no date have none."""

    window_days: PositiveInt | None = Field(default=None, description="Older clicks are left out.")
    half_life_days: PositiveFloat | None = Field(default=30, description="Null: clicks never fade.")


class WalkSettings(Settings):
    pages_per_entity: PositiveInt = 10
    min_page_probability: Share = Field(default=0.05, description="Of stepping from the seeds to a page.")
    min_page_share: Share = Field(default=0.3, description="The entity's share of a page's seed clicks.")
    min_return_probability: Share = Field(default=0.01, description="Of stepping back to the seeds.")
    min_probability: Share = Field(default=1e-6, description="Of arriving at a query.")
    check_seeds: bool = Field(default=True, description="Drop ambiguous seeds, and other entities' pages.")


class MineSettings(Settings):
    sources: Annotated[
        list[Literal["graph_urls", "seed_walk"]], BeforeValidator(listed), Field(min_length=1)
    ] = ["graph_urls", "seed_walk"]
    walk: WalkSettings = WalkSettings()


class LearnSettings(Settings):
    enabled: bool = Field(
        default=True, description="Names, spellings, synonyms and likely results, from clicks."
    )


class AlignSettings(Settings):
    min_score: float = Field(default=85, ge=50, le=100, description="100 matches exactly only.")
    centers_per_neighbour: PositiveInt = 50


class LabelSettings(Settings):
    keyword_weight: Share = Field(default=0.5, description="0 is the papers' spoken-style filter.")
    explicit_sample: PositiveInt = 200_000
    held_out: float = Field(default=0.1, ge=0, lt=1)
    split: Literal["hash", "date"] = Field(
        default="hash", description='"date" holds out the newest sentences.'
    )


class LabelledSettings(Settings):
    path: InputPaths
    limit: PositiveInt | None = Field(default=None, description="Use a seeded sample of this size.")
    alone: bool = Field(default=False, description="Learn from nothing else.")


class ExampleSettings(Settings):
    """What the models learn from."""

    mined: Literal["all", "natural", "grammatical", "none"] = "all"
    max_mined: PositiveInt | None = Field(default=None, description="Null: it follows the size of the log.")
    clean: bool = Field(default=True, description="Drop unlikely names, and tag the sure ones left out.")
    refilled: NonNegativeInt = 6_000
    phrases: NonNegativeInt = 12_000
    off_domain: NonNegativeInt = 12_000
    labelled: LabelledSettings | None = None


class AdaptationSettings(Settings):
    sentences: InputPaths
    leave_out: InputPaths = Field(default=[], description="Files of queries that must stay unseen.")
    prior_weight: Share = Field(default=0.5, description="A mined example's weight beside a sentence's.")


class TaggerSettings(Settings):
    enabled: bool = True
    gazetteer: bool = True
    dropout: Share = 0.25
    iterations: PositiveInt = 50
    l1: float = Field(default=0.05, ge=0)
    l2: float = Field(default=1.0, ge=0)
    adaptation: AdaptationSettings | None = None


class ClassifierSettings(Settings):
    method: Literal["tagged", "explicit", "implicit", "combined", "majority"] = "tagged"
    algorithm: Literal["logistic", "gbt"] = "logistic"
    gazetteer: bool = True
    max_examples: PositiveInt = 200_000
    l2: PositiveFloat = 1.5
    trees: PositiveInt = 20
    depth: int = Field(default=5, ge=1, le=12)


class EvaluateSettings(Settings):
    sets: dict[Annotated[str, Field(pattern=r"^[\w-]+$")], InputPath] = {}
    main_slots: Strings = Field(default=[], description="Slots that are also scored without the others.")


class Config(Settings):
    graph: Annotated[list[GraphSource], BeforeValidator(listed), Field(min_length=1)]
    clicks: Annotated[list[ClickSource], BeforeValidator(listed), Field(min_length=1)]
    max_malformed_share: Share = 0.05
    min_clicks: PositiveInt = Field(default=1, description="Queries with fewer clicks reach no output.")
    privacy: PrivacySettings = PrivacySettings()
    recency: RecencySettings = RecencySettings()
    domain: Domain
    language: Language
    recipe: str = "default"
    seed: NonNegativeInt = 0
    mine: MineSettings = MineSettings()
    learn: LearnSettings = LearnSettings()
    align: AlignSettings = AlignSettings()
    label: LabelSettings = LabelSettings()
    examples: ExampleSettings = ExampleSettings()
    tagger: TaggerSettings = TaggerSettings()
    classifier: ClassifierSettings = ClassifierSettings()
    evaluate: EvaluateSettings = EvaluateSettings()
    spark: SparkSettings = SparkSettings()

    @model_validator(mode="after")
    def _parts_fit(self) -> Self:
        if self.classifier.method == "tagged" and not self.tagger.enabled:
            raise ValueError('classifier.method "tagged" needs the tagger: set tagger.enabled')
        return self
