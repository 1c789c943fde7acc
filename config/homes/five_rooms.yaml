# A flat on a busy morning. It has 94 objects, including rooms and doors. The format is in
# docs/homes.md.
version: 1

robot: {room: hall, battery: 0.9}

rooms:
  hall:
    floor_1: {on_top: [jacket_1, toy_1]}
    shoe_rack_1: {on_top: [shoe_1]}
    charger_1:
    light_1:
    plant_1:
  kitchen:
    floor_2: {on_top: [wrapper_1]}
    counter_1: {on_top: [milk_1, knife_1, pan_1, apple_1, watering_can_1]}
    table_1: {on_top: [plate_1, bowl_1, cheese_1, bleach_1]}
    fridge_1: {inside: [egg_1, steak_1, juice_1, lemonade_1, cake_1]}
    cupboard_1: {inside: [cup_1, cup_2, chocolate_1, biscuit_1]}
    drawer_1: {inside: [fork_1]}
    stove_1:
    oven_1:
    dishwasher_1:
    tap_1:
    bin_1:
    light_2:
    window_1:
  living_room:
    resident_1:
    floor_3: {on_top: [sock_1]}
    sofa_1: {on_top: [cushion_1, scissors_1]}
    coffee_table_1: {on_top: [cup_3, plate_2, can_1, remote_1]}
    bookshelf_1: {on_top: [book_1, magazine_1]}
    toy_box_1: {inside: [puzzle_1, board_game_1]}
    tv_1:
    stereo_1:
    lamp_1:
    light_3:
    curtain_1:
    plant_2:
    plant_3:
  bedroom:
    floor_4: {on_top: [sock_2]}
    bed_1: {on_top: [shirt_1, book_2]}
    desk_1: {on_top: [medicine_1]}
    wardrobe_1: {inside: [blanket_1]}
    computer_1:
    heater_1:
    light_4:
    curtain_2:
    plant_4:
  bathroom:
    floor_5: {on_top: [towel_1]}
    cabinet_1:
    washing_machine_1:
    bathtub_1:
    tap_2:
    light_5:

passages:
  - {between: [hall, kitchen], seconds: 12, door: door_1}
  - {between: [hall, living_room], seconds: 10}
  - {between: [kitchen, living_room], seconds: 14}
  - {between: [hall, bedroom], seconds: 14, door: door_2}
  - {between: [hall, bathroom], seconds: 10, door: door_3}

states:
  closed: [door_2, door_3, fridge_1, cupboard_1, drawer_1, oven_1, dishwasher_1, toy_box_1,
           wardrobe_1, cabinet_1, washing_machine_1, curtain_1, curtain_2]
  switched_on: [stove_1, tap_2, heater_1, computer_1, light_1, light_3, light_4, light_5]
  dirty: [plate_1, plate_2, bowl_1, pan_1, cup_3, sock_1, sock_2, shirt_1, towel_1,
          table_1, counter_1, bathtub_1, desk_1]
  spilled: [floor_2]
  dry: [plant_1, plant_2, plant_3, plant_4]
  chilled: [egg_1, steak_1, juice_1, lemonade_1, cake_1]

needs:
  resident_1: {hunger: 0.55, thirst: 0.6, boredom: 0.6}
