# Model-written test data: an invented home, and what its household has told the robot.
version: 1

robot: {room: kitchen, battery: 0.85}

rooms:
  front_room:
    sofa_1: {on_top: [cushion_1]}
    bookshelf_1: {on_top: [book_1, board_game_1]}
    tv_1:
    lamp_1:
    curtain_1:
  kitchen:
    callum:
    tap_1:
    stove_1:
    counter_1: {on_top: [watering_can_1]}
    table_1:
    fridge_1: {inside: [egg_1, bacon_1, fish_1, chicken_1, pizza_1, juice_1]}
    cupboard_1: {inside: [cup_1, cup_2, plate_1, chocolate_1, biscuit_1]}
    dishwasher_1:
    radio_1:
  landing:
    charger_1:
    shelf_1: {on_top: [magazine_1]}
  study:
    priya:
    desk_1: {on_top: [folder_1]}
    computer_1:
    plant_1:
  bedroom:
    bed_1: {on_top: [blanket_1]}

passages:
  - {between: [front_room, kitchen], seconds: 9}
  - {between: [front_room, landing], seconds: 13}
  - {between: [landing, study], seconds: 7}
  - {between: [landing, bedroom], seconds: 8, door: door_1}

states:
  closed: [fridge_1, cupboard_1, dishwasher_1, curtain_1]
  chilled: [egg_1, bacon_1, fish_1, chicken_1, pizza_1, juice_1]

needs:
  priya: {hunger: 0.25, thirst: 0.35, boredom: 0.2}
  callum: {hunger: 0.4, thirst: 0.3, boredom: 0.3}

residents:
  priya:
    sleeps_in: bedroom
    persona: achiever
    meals: ["08:10", "12:45", "19:00"]
    schedule:
      - {is: asleep, between: ["23:30", "07:30"]}
      - {is: busy, between: ["09:00", "12:30"], days: [mon, tue, wed, thu, fri]}
  callum:
    sleeps_in: bedroom
    persona: hedonist
    meals: ["06:55", "12:45", "19:00"]
    schedule:
      - {is: asleep, between: ["22:45", "06:30"]}
      - {is: away, between: ["07:45", "17:45"], days: [mon, tue, wed, thu, fri]}
