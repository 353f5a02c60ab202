# The demo: fifty real films and a generated click log. `clickalign demo` writes both beside this file.
graph: graph.nt
clicks: clicks.tsv
domain: domain.yaml
# Fifty films need a smaller sample of the log than the default.
examples: {max_mined: 1500}
spark: {memory: 2g}
