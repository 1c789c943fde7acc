version: 1
description: Keeps the café tidy.
weights:
  stewardship: 3
  benevolence: 1
min_rate: 0.5
