"""The slot tagger and the relation classifiers."""
