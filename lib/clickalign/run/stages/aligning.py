"""The stage that finds the related names in each mined query."""

from clickalign.pipeline.align import routing
from clickalign.pipeline.align.lists import list_readers, name_lists, with_plurals
from clickalign.run.work import Work


def align(work: Work) -> None:
    settings, speech, properties = work.config.align, work.speech, work.table("properties")
    readers = work.save(
        "readers", list_readers(work.table("about"), properties, settings.centers_per_neighbour)
    )
    names = with_plurals(work.table("gazetteer"), work.domain.center.name, speech)
    work.save("lists", name_lists(properties, names, readers))
    tables = work.find("mined"), work.find("lists")
    work.save_partitioned(routing.align(work.spark, *tables, speech.plain_words, settings.min_score))
