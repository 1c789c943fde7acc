# How a pyrobosim world is mapped to domain.pddl. See docs/pyrobosim.md.
version: 1

# The kind for each pyrobosim category. If a location's name is a kind, such as fridge, the location
# has that kind.
categories:
  trash_can: bin
  trashcan_small: bin
  trashcan_large: bin
  storage: cupboard
  snacks: biscuit
  coke: soda
other_locations: table
shut_locations: cupboard
chargers: charger
hallways: door

kinds:
  - {names: [soda, water], type: item, is: [edible], belongs: [fridge, counter]}
  - {names: [waste], type: item, is: [rubbish]}

predicates: {held: holding, hand_free: hand_empty, shut: closed, openable: openable, charged: charged}

# For each action, the robot drives to `at`, and then executes the pyrobosim action type `then`.
skills:
  move: {at: "?to"}
  go_through: {at: "?to"}
  charge: {at: "?f"}
  pick: {at: "?i", then: pick}
  take_out: {at: "?i", then: pick}
  place: {at: "?f", then: place, what: "?i"}
  put_in: {at: "?f", then: place, what: "?i"}
  open: {at: "?f", then: open, needs: (hand_empty)}
  close: {at: "?f", then: close, needs: (hand_empty)}
  open_door: {at: "?d", then: open, needs: (hand_empty)}
  close_door: {at: "?d", then: close, needs: (hand_empty)}
