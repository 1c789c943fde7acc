# Model-written test data: an invented home, and what its household has told the robot.
version: 1

robot: {room: utility_room, battery: 0.8}

rooms:
  lounge:
    dele:
    sofa_1: {on_top: [cushion_1]}
    bookshelf_1: {on_top: [book_1, magazine_1]}
    tv_1:
    stereo_1:
    lamp_1:
    curtain_1:
    plant_1:
  kitchen:
    tap_1:
    stove_1:
    counter_1: {on_top: [mug_1, watering_can_1]}
    table_1:
    fridge_1: {inside: [egg_1, chicken_1, pizza_1, lemonade_1, ice_cream_1]}
    cupboard_1: {inside: [cup_1, cup_2, bowl_1, chocolate_1]}
    light_1:
  utility_room:
    charger_1:
    bench_1:
    washing_machine_1:
  bedroom:
    bed_1:
    wardrobe_1: {inside: [shirt_1, trousers_1, sock_1, blanket_1]}
    curtain_2:

passages:
  - {between: [lounge, kitchen], seconds: 7}
  - {between: [kitchen, utility_room], seconds: 8}
  - {between: [lounge, bedroom], seconds: 10, door: door_1}

states:
  closed: [fridge_1, cupboard_1, wardrobe_1, washing_machine_1, curtain_1, curtain_2]
  chilled: [egg_1, chicken_1, pizza_1, lemonade_1, ice_cream_1]

needs:
  dele: {hunger: 0.3, thirst: 0.35, boredom: 0.25}

residents:
  dele:
    sleeps_in: bedroom
    persona: steward
    meals: ["15:45", "19:30"]
    schedule:
      - {is: asleep, between: ["08:15", "15:00"], days: [tue, wed, thu, fri]}
      - {is: asleep, between: ["01:30", "09:45"], days: [sat, sun, mon]}
      - {is: away, between: ["20:45", "07:00"], days: [mon, tue, wed, thu]}
