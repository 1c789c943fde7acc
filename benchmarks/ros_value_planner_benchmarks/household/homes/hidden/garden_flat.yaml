# Model-written test data: an invented home, and what its household has told the robot.
version: 1

robot: {room: hall, battery: 0.9}

rooms:
  hall:
    charger_1:
    shelf_1: {on_top: [letter_1]}
  kitchen:
    tap_1:
    stove_1:
    counter_1: {on_top: [kettle_1, watering_can_1]}
    table_1: {on_top: [newspaper_1]}
    fridge_1: {inside: [egg_1, fish_1, chicken_1, juice_1, cake_1]}
    cupboard_1: {inside: [cup_1, cup_2, plate_1, tea_1, biscuit_1]}
    radio_1:
    window_1:
  sitting_room:
    maureen:
    sofa_1: {on_top: [cushion_1, blanket_1]}
    coffee_table_1:
    bookshelf_1: {on_top: [book_1, puzzle_1, cards_1]}
    tv_1:
    lamp_1:
    curtain_1:
    plant_1:
    plant_2:
  bedroom:
    bed_1:
    curtain_2:

passages:
  - {between: [hall, kitchen], seconds: 9}
  - {between: [hall, sitting_room], seconds: 8}
  - {between: [hall, bedroom], seconds: 11, door: door_1}

states:
  closed: [fridge_1, cupboard_1, window_1, curtain_1, curtain_2]
  chilled: [egg_1, fish_1, chicken_1, juice_1, cake_1]

needs:
  maureen: {hunger: 0.3, thirst: 0.3, boredom: 0.3}

residents:
  maureen:
    sleeps_in: bedroom
    meals: ["07:30", "12:30", "17:45"]
