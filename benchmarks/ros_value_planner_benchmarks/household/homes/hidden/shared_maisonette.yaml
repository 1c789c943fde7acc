# Model-written test data: an invented home, and what its household has told the robot.
version: 1

robot: {room: hall, battery: 0.75}

rooms:
  hall:
    charger_1:
    shelf_1: {on_top: [watering_can_1]}
  kitchen:
    halina:
    tap_1:
    stove_1:
    counter_1:
    table_1: {on_top: [cards_1]}
    fridge_1: {inside: [egg_1, fish_1, turkey_1, steak_1, pizza_1, lemonade_1, cake_1]}
    cupboard_1: {inside: [cup_1, cup_2, donut_1]}
    washing_machine_1:
    window_1:
  living_room:
    kuba:
    sofa_1: {on_top: [cushion_1]}
    bookshelf_1: {on_top: [book_1]}
    tv_1:
    stereo_1:
    lamp_1:
    curtain_1:
    plant_1:
  front_bedroom:
    bed_1: {on_top: [blanket_1]}
  back_bedroom:
    bed_2:
    wardrobe_1: {inside: [shirt_1, trousers_1, sock_1]}

passages:
  - {between: [hall, kitchen], seconds: 8}
  - {between: [hall, living_room], seconds: 9}
  - {between: [kitchen, living_room], seconds: 6}
  - {between: [hall, front_bedroom], seconds: 14}
  - {between: [hall, back_bedroom], seconds: 16, door: door_1}

states:
  closed: [fridge_1, cupboard_1, washing_machine_1, wardrobe_1, curtain_1]
  chilled: [egg_1, fish_1, turkey_1, steak_1, pizza_1, lemonade_1, cake_1]

needs:
  halina: {hunger: 0.3, thirst: 0.3, boredom: 0.2}
  kuba: {hunger: 0.35, thirst: 0.25, boredom: 0.4}

belongs:
  blanket_1: bed_1

residents:
  halina:
    sleeps_in: front_bedroom
    persona: guardian
    meals: ["07:00", "13:45", "18:30"]
    schedule:
      - {is: asleep, between: ["22:15", "06:15"]}
      - {is: away, between: ["08:00", "13:15"], days: [mon, tue, wed, thu]}
  kuba:
    sleeps_in: back_bedroom
    persona: explorer
