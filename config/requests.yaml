# What requests in words can ask for, and what work uses. The format is in docs/requests.md.
version: 1

resources:
  energy: {unit: kWh, price: 0.30}
  water: {unit: l, price: 0.004}

# What a step uses: the first entry whose action it is, and that names a thing of a kind or with a
# trait in `of`. The robot's own battery is not counted.
uses:
  - {action: cook, amounts: {energy: 0.25}}
  - {action: start, of: [microwave], amounts: {energy: 0.2}}
  - {action: start, of: [bakes], amounts: {energy: 0.8}}
  - {action: start, of: [laundry_machine], amounts: {energy: 0.9, water: 50}}
  - {action: start, of: [dishwasher], amounts: {energy: 1.1, water: 10}}
  - {action: boil, amounts: {energy: 0.12}}
  - {action: wash, amounts: {energy: 0.1, water: 6}}
  - {action: fill, amounts: {water: 1}}
  - {action: wipe, amounts: {water: 1}}

# A thing makes a noise while this holds.
noise:
  for: ?f - fixture
  when: (or (running ?f) (and (switched_on ?f) (or (plays_music ?f) (screen ?f))))

# The robot loads these only with things that have one of those traits.
suits:
  dishwasher: [dish]
  laundry_machine: [laundry, comforting]
  bakes: [cookable]

# For this long after a request has ended, the robot does not undo it for values of its own.
respect_minutes: 30

# Losses, which the persona's weights turn into one number.
losses:
  # A tree ranks its subplans by what the value rules pay for them, less these.
  money: {stewardship: 10}
  minute: {achievement: 1}
  # Relaxing a constraint: by ten minutes, by as much again, or for all of its time.
  deadline: {benevolence: 1.5, achievement: 1}
  window: {benevolence: 1.5, achievement: 1}
  budget: {stewardship: 6}
  quiet: {benevolence: 3, hedonism: 3}
  avoid: {environmental_security: 3, benevolence: 2}
  order: {benevolence: 1, achievement: 2}
  # Leaving a subtask undone, besides what the value rules would have paid for it.
  subtask: {benevolence: 5, achievement: 5}
