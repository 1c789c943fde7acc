version: 1
traits:
  living:
    kinds: [gecko, hérisson]
  fragile:
    kinds: [vase]
    implied_by: [fillable]
