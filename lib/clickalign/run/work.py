"""What a stage is given: its settings, the earlier stages' results, and a folder of its own."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_schema

from clickalign.config.domain import Domain
from clickalign.config.settings import Config
from clickalign.model.files import Files
from clickalign.model.lexicon import Lexicon
from clickalign.storage import Location
from clickalign.text.privacy import Privacy
from clickalign.text.speech import Speech
from clickalign.text.tokens import words_of

KEPT = "kept"
_JOB_GROUP = "spark.jobGroup.id"


@dataclass
class Work:
    config: Config
    folder: Location
    earlier: Sequence[Location]
    session: Callable[[], SparkSession]
    records: Mapping[str, Any]
    """What the earlier stages recorded: seconds and counts, by stage."""
    counts: dict[str, dict[str, int]] = field(default_factory=dict)

    @property
    def spark(self) -> SparkSession:
        return self.session()

    @cached_property
    def domain(self) -> Domain:
        """The config's, with the graph's relations where the config lists none."""
        if self.config.domain.relations:
            return self.config.domain
        return Domain.model_validate(self.find("domain.json").read_json())

    @cached_property
    def speech(self) -> Speech:
        return Speech.of(self.config.language, self.domain)

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon.from_files(self.read)

    @cached_property
    def privacy(self) -> Privacy:
        """The config's words are added here, so that a new phrase leaves the log's stages standing."""
        configured = words_of(self.domain.model_dump_json() + self.config.language.model_dump_json())
        return Privacy([*self.find("public_words").read_table()["word"].to_pylist(), *configured])

    def find(self, name: str) -> Location:
        """The file or table of this name from the latest stage that wrote one."""
        places = (folder / name for folder in (self.folder, *reversed(self.earlier)))
        return next(place for place in places if place.exists())

    def read(self, name: str) -> bytes:
        return self.find(name).read_bytes()

    def write(self, files: Files) -> None:
        for name, content in files.items():
            (self.folder / name).write_bytes(content)

    def table(self, name: str) -> DataFrame:
        """The schema is read here, where Spark would start a job for it."""
        place = self.find(name)
        return self.spark.read.schema(from_arrow_schema(place.read_schema())).parquet(place.spark_uri)

    def save(self, name: str, frame: DataFrame) -> DataFrame:
        """Writes a table and gives it back as read from there, so nothing is computed twice."""
        frame.write.parquet((self.folder / name).hadoop_uri)
        return self.table(name)

    def save_all(self, **frames: DataFrame) -> list[DataFrame]:
        return self.together(*[partial(self.save, name, frame) for name, frame in frames.items()])

    def together(self, *jobs: Callable[[], Any]) -> list[Any]:
        """Runs independent Spark jobs side by side, so that one's planning and last task leave no core idle."""
        context = self.spark.sparkContext
        in_this_stage = partial(
            context.setLocalProperty, _JOB_GROUP, context.getLocalProperty(_JOB_GROUP) or ""
        )
        with ThreadPoolExecutor(len(jobs), initializer=in_this_stage) as pool:
            others = [pool.submit(job) for job in jobs[:-1]]
            # This thread can use again the memory that it has freed, which a new one cannot.
            last = jobs[-1]()
            return [*(each.result() for each in others), last]

    def save_sample(self, name: str, table: pa.Table) -> None:
        """Writes a capped table from the driver."""
        folder = self.folder / name
        folder.make_folder()
        pq.write_table(
            table, (folder / "part-00000.parquet").path, filesystem=folder.filesystem, store_schema=False
        )

    def size(self, name: str) -> int:
        return self.find(name).count_rows()

    def count(self, name: str, frame: DataFrame, by: str, rows: str | None = None) -> dict[str, int]:
        """Records how many rows have each value of a column. A null, as in `dropped`, counts as kept."""
        totals = frame.groupBy(by).agg(F.sum(rows) if rows else F.count("*")).collect()
        self.counts[name] = dict(sorted((value or KEPT, total) for value, total in totals))
        return self.counts[name]


def release_memory() -> None:
    """Arrow's pool and the C library keep what was freed, which the JVM and its workers could use."""
    for pool in (pa.default_memory_pool(), pa.system_memory_pool()):
        pool.release_unused()
