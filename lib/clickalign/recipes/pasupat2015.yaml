# Relation detection as in Pasupat and Hakkani-Tür, Interspeech 2015.
mine: {sources: graph_urls}
learn: {enabled: false}
label: {keyword_weight: 0, held_out: 0.2, split: date}
examples: {clean: false, refilled: 0, phrases: 0, off_domain: 0}
tagger: {enabled: false}
classifier: {method: combined}
