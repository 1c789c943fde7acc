# This home is model-written.
version: 1
robot: {room: entryway}
rooms:
  entryway:
    floor_1:
    charger_1:
    light_1:
    bench_1: {on_top: [keys_1, parcel_1, push_gloves_1]}
  kitchen:
    floor_2:
    light_2:
    counter_1: {on_top: [kettle_1, mug_1, banana_1, pan_1, sponge_1]}
    table_1: {on_top: [plate_1, bowl_1, wrapper_1]}
    sink_1:
    tap_1:
    stove_1:
    fridge_1: {inside: [juice_1, egg_1, yoghurt_1]}
    dishwasher_1:
    cupboard_1: {inside: [glass_1, chocolate_1]}
    bin_1:
  living_room:
    floor_3:
    marcus:
    sofa_1: {on_top: [blanket_1, cushion_1]}
    coffee_table_1: {on_top: [remote_1, can_1, lemonade_1]}
    bookshelf_1: {on_top: [book_1, watering_can_1]}
    tv_1:
    lamp_1:
    window_1:
    plant_1:
  office:
    floor_4:
    priya:
    desk_1: {on_top: [laptop_1, mug_2]}
    lamp_2:
    ring_light_1:
    printer_1:
    window_2:
    plant_2:
  bedroom:
    floor_5:
    bed_1: {on_top: [hoodie_1]}
    nightstand_1: {on_top: [headset_1, reading_glasses_1]}
    wardrobe_1:
    curtain_1:
    heater_1:
  bathroom:
    floor_6: {on_top: [towel_1]}
    shower_1:
    washing_machine_1:
    laundry_basket_1: {inside: [shirt_1]}
    extractor_fan_1:
passages:
  - {between: [entryway, living_room], seconds: 8}
  - {between: [entryway, kitchen], seconds: 9}
  - {between: [kitchen, living_room], seconds: 7}
  - {between: [living_room, office], seconds: 10, door: door_1}
  - {between: [entryway, bedroom], seconds: 11, door: door_2}
  - {between: [entryway, bathroom], seconds: 9}
states:
  closed: [fridge_1, dishwasher_1, cupboard_1, wardrobe_1, window_2, washing_machine_1, curtain_1]
  switched_on: [light_1, tv_1, ring_light_1, heater_1, extractor_fan_1]
  dirty: [plate_1, bowl_1, mug_2, towel_1, shirt_1, table_1, shower_1]
  spilled: [floor_6]
  dry: [plant_1, plant_2]
  chilled: [juice_1, egg_1, yoghurt_1]
needs:
  priya: {hunger: 0.2, thirst: 0.2, boredom: 0.2}
  marcus: {hunger: 0.2, thirst: 0.2, boredom: 0.2}
kinds:
  - {names: [priya, marcus], type: resident}
  - {names: [keys, parcel, push_gloves, headset, reading_glasses], type: item}
  - {names: [hoodie], type: item, is: [laundry], belongs: [wardrobe]}
  - {names: [ring_light], type: fixture, is: [switchable, light]}
  - {names: [printer, extractor_fan], type: fixture, is: [switchable]}
