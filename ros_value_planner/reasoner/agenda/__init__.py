"""The default method: a generator, a critic and an adjuster make an agenda."""
