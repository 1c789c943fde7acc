# The home of the belief.sqlite beside this file, which was saved before there were safety traits.
robot: {room: hall}
rooms:
  hall:
    charger_1:
    table_1: {on_top: [book_1]}
    plant_1:
  kitchen:
    resident_1:
    counter_1: {on_top: [milk_1, knife_1, towel_1]}
    stove_1:
    fridge_1:
    drawer_1:
passages:
  - {between: [hall, kitchen], seconds: 10}
states:
  closed: [fridge_1, drawer_1]
