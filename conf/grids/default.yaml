# The default recipe's headline figures.
config: ../benchmark.yaml
figures: [test.relations.f1, test.slots.f1, test.main_slots.f1, mit.main_slots.f1, unreached.percent_with_implicit]
rows:
  - name: observed.tsv alone
    set:
      clicks.path: &observed ${BENCHMARK_DATA:-../../shared/data/movies}/clicks/observed.tsv
  - name: observed.tsv alone, no phrases
    set:
      clicks.path: *observed
      domain.groups.person.phrases: []
      domain.relations.director.phrases: []
      domain.relations.actor.phrases: []
      domain.relations.character.phrases: []
      domain.relations.producer.phrases: []
      domain.relations.writer.phrases: []
      domain.relations.composer.phrases: []
      domain.relations.genre.phrases: []
      domain.relations.language.phrases: []
      domain.relations.country.phrases: []
      domain.relations.rating.phrases: []
      domain.relations.star_rating.phrases: []
      domain.relations.release_date.phrases: []
      domain.relations.subject.phrases: []
      domain.relations.budget.phrases: []
      domain.relations.revenue.phrases: []
      domain.relations.runtime.phrases: []
      domain.relations.award.phrases: []
  - name: All three click files
