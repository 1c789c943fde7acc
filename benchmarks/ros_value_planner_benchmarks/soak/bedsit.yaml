# Small, so that a month in it takes minutes, but with a use for each of the home's recurring events.
version: 1

robot: {room: lounge, battery: 0.9}

rooms:
  lounge:
    resident_1:
    charger_1:
    table_1: {on_top: [book_1]}
    bookshelf_1:
    plant_1:
  kitchen:
    floor_1:
    counter_1: {on_top: [milk_1, watering_can_1]}
    cupboard_1: {inside: [cup_1]}
    fridge_1: {inside: [apple_1]}
    tap_1:

passages:
  - {between: [lounge, kitchen], seconds: 10}

states:
  closed: [cupboard_1, fridge_1]
  dirty: [table_1]
  dry: [plant_1]

needs:
  resident_1: {hunger: 0.6, thirst: 0.6, boredom: 0.6}
