"""Training the reader, on the labelled sentences and nouns in `examples/` and on ALFRED's."""
