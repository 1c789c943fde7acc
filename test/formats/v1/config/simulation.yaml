version: 1
duration_spread: 0.15
battery: {per_hour_working: 0.5, per_hour_idle: 0.05, works_when_flat: [charge], low: 0.04}
needs: {thirst: 0.4}
self_completing: [chill]
processes:
  - for: ?k - item
    when: (boiled ?k)
    after: 240
    then: (not (boiled ?k))
events:
  - per_hour: 2
    for: ?f - fixture
    when: (floor ?f)
    then: (spilled ?f)
    says: something is spilled on ?f
mishaps:
  - {error: grasp_failed, actions: [pick], then: (hand_empty)}
