"""From aligned names to each query's labels, and the datasets."""
