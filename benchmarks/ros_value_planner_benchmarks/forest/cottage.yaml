# A cottage, the second home of the request benchmark. The format is in docs/homes.md.
version: 1

robot: {room: hallway, battery: 0.85}

rooms:
  hallway:
    floor_1: {on_top: [scarf_1, letter_1]}
    charger_1:
  kitchen:
    counter_1: {on_top: [kettle_1, mug_1, butter_1]}
    table_1: {on_top: [plate_1, bowl_1, spoon_1]}
    fridge_1: {inside: [fish_1, pizza_1, juice_1]}
    cupboard_1: {inside: [mug_2, glass_1, pasta_1, biscuit_1]}
    stove_1:
    microwave_1:
    dishwasher_1:
    tap_1:
    bin_1:
  sitting_room:
    resident_1:
    sofa_1: {on_top: [newspaper_1, wrapper_1]}
    bookshelf_1: {on_top: [book_1]}
    radio_1:
    lamp_1:
    curtain_1:
    plant_1:
  study:
    desk_1: {on_top: [mug_3, laptop_1, lemonade_1]}
    window_1:
    light_1:
    plant_2:
  utility_room:
    floor_2:
    shelf_1: {on_top: [watering_can_1, iron_1]}
    laundry_basket_1: {inside: [trousers_1, towel_1]}
    washing_machine_1:
    tap_2:
  bedroom:
    bed_1: {on_top: [pyjamas_1]}
    wardrobe_1: {inside: [blanket_1]}

passages:
  - {between: [hallway, kitchen], seconds: 10}
  - {between: [hallway, sitting_room], seconds: 8}
  - {between: [hallway, bedroom], seconds: 16, door: door_1}
  - {between: [kitchen, utility_room], seconds: 8, door: door_2}
  - {between: [sitting_room, study], seconds: 10}

states:
  closed: [door_1, fridge_1, cupboard_1, microwave_1, dishwasher_1, washing_machine_1, wardrobe_1]
  switched_on: [light_1, laptop_1, iron_1]
  dirty: [plate_1, bowl_1, spoon_1, mug_3, trousers_1, towel_1, pyjamas_1, floor_1, table_1,
          stove_1, window_1]
  spilled: [floor_2]
  dry: [plant_1, plant_2]
  chilled: [fish_1, pizza_1, juice_1]

needs:
  resident_1: {hunger: 0.5, thirst: 0.5, boredom: 0.4}

belongs:
  watering_can_1: shelf_1
  iron_1: shelf_1
