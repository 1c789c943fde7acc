# Model-written test data: an invented home, and what its household has told the robot.
version: 1

robot: {room: entrance, battery: 0.9}

rooms:
  entrance:
    charger_1:
    bench_1:
    washing_machine_1:
  kitchen:
    ines:
    tap_1:
    stove_1:
    counter_1: {on_top: [watering_can_1]}
    table_1:
    fridge_1: {inside: [egg_1, fish_1, steak_1, juice_1, ice_cream_1]}
    cupboard_1: {inside: [cup_1, cup_2, bowl_1, chocolate_1]}
  studio:
    sofa_1: {on_top: [blanket_1, cushion_1]}
    desk_1: {on_top: [pencil_1, magazine_1]}
    bookshelf_1: {on_top: [book_1, puzzle_1]}
    stereo_1:
    tv_1:
    lamp_1:
    curtain_1:
    window_1:
    plant_1:
  bedroom:
    bed_1:
    wardrobe_1: {inside: [dress_1, shirt_1, sock_1]}

passages:
  - {between: [entrance, studio], seconds: 8}
  - {between: [studio, kitchen], seconds: 11}
  - {between: [studio, bedroom], seconds: 13, door: door_1}

states:
  closed: [fridge_1, cupboard_1, wardrobe_1, washing_machine_1, curtain_1, window_1]
  chilled: [egg_1, fish_1, steak_1, juice_1, ice_cream_1]

needs:
  ines: {hunger: 0.3, thirst: 0.3, boredom: 0.3}

residents:
  ines:
    sleeps_in: bedroom
    persona: balanced
    meals: ["08:15", "13:30", "20:15"]
    schedule:
      - {is: asleep, between: ["23:45", "07:15"]}
      - {is: away, between: ["09:15", "18:15"], days: [tue, wed, thu, fri, sat]}
