# Model-written test data: an invented home, and what its household has told the robot.
version: 1

robot: {room: dining_room, battery: 0.85}

rooms:
  kitchen:
    yuki:
    tap_1:
    stove_1:
    counter_1: {on_top: [kettle_1]}
    table_1:
    fridge_1: {inside: [egg_1, bacon_1, fish_1, chicken_1, steak_1, juice_1, cake_1]}
    cupboard_1: {inside: [cup_1, cup_2, plate_1, tea_1, biscuit_1]}
    dishwasher_1:
  dining_room:
    charger_1:
    table_2:
  lounge:
    walter:
    sofa_1: {on_top: [cushion_1]}
    bookshelf_1: {on_top: [book_1, newspaper_1, board_game_1]}
    tv_1:
    lamp_1:
    curtain_1:
  conservatory:
    bench_1: {on_top: [blanket_1, watering_can_1]}
    radio_1:
    window_1:
    plant_1:
  bedroom:
    bed_1:

passages:
  - {between: [kitchen, dining_room], seconds: 7}
  - {between: [dining_room, lounge], seconds: 9}
  - {between: [lounge, conservatory], seconds: 10}
  - {between: [kitchen, conservatory], seconds: 15}
  - {between: [dining_room, bedroom], seconds: 12, door: door_1}

states:
  closed: [fridge_1, cupboard_1, dishwasher_1, curtain_1]
  chilled: [egg_1, bacon_1, fish_1, chicken_1, steak_1, juice_1, cake_1]

needs:
  walter: {hunger: 0.3, thirst: 0.3, boredom: 0.35}
  yuki: {hunger: 0.25, thirst: 0.3, boredom: 0.2}

residents:
  walter:
    sleeps_in: bedroom
    persona: carer
    meals: ["08:00", "12:30", "18:15"]
    schedule:
      - {is: asleep, between: ["22:00", "06:30"]}
  yuki:
    sleeps_in: bedroom
    persona: steward
    meals: ["08:00", "12:30", "18:15"]
    schedule:
      - {is: asleep, between: ["23:15", "07:30"]}
      - {is: away, between: ["13:30", "17:00"], days: [mon, thu]}
