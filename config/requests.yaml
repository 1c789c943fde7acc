# The resources, noise and costs that requests are planned with. The format is in docs/requests.md.
version: 1

resources:
  energy: {unit: kWh, price: 0.30}
  water: {unit: l, price: 0.004}

# The resources that a step uses. The first entry applies whose `action` matches, and whose `of`
# lists a kind or trait of one of the step's objects. The robot's own battery is not counted.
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

# A thing makes a noise while this condition is true.
noise:
  for: ?f - fixture
  when: (or (running ?f) (and (switched_on ?f) (or (plays_music ?f) (screen ?f))))

# The robot loads each of these appliances only with things that have one of the listed traits.
suits:
  dishwasher: [dish]
  laundry_machine: [laundry, comforting]
  bakes: [cookable]

# For this long after a request has ended, the robot's own work does not undo its result.
respect_minutes: 30

# Losses by dimension. The persona's weights turn each into one number.
losses:
  # A tree ranks its subplans by their gain under the value rules, minus these losses.
  money: {stewardship: 10}
  minute: {achievement: 1}
  # The loss for relaxing a constraint: moving a deadline or a window by ten minutes, doubling a
  # budget, or dropping one of the others completely.
  deadline: {benevolence: 1.5, achievement: 1}
  window: {benevolence: 1.5, achievement: 1}
  budget: {stewardship: 6}
  quiet: {benevolence: 3, hedonism: 3}
  avoid: {environmental_security: 3, benevolence: 2}
  order: {benevolence: 1, achievement: 2}
  # The loss for leaving out a subtask. The gain that the value rules would have paid is lost too.
  subtask: {benevolence: 5, achievement: 5}
