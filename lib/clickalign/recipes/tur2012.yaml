# Slot filling as in Tur, Jeong, Wang, Hakkani-Tür and Heck, Interspeech 2012.
mine: {sources: graph_urls}
learn: {enabled: false}
label: {keyword_weight: 1, held_out: 0.2, split: date}
examples: {mined: natural, max_mined: 50000, clean: false, refilled: 0, phrases: 0, off_domain: 0}
tagger: {gazetteer: false, dropout: 0, l1: 0.1, l2: 0.1, iterations: 120}
