version: 1
categories: {trash_can: bin}
other_locations: table
shut_locations: cupboard
chargers: charger
hallways: door
kinds:
  - {names: [soda], type: item, is: [edible]}
predicates: {held: holding, hand_free: hand_empty, shut: closed, openable: openable, charged: charged}
skills:
  place: {at: "?f", then: place, what: "?i", needs: (charged)}
