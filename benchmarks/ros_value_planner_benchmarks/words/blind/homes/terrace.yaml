# This home is model-written.
version: 1
robot: {room: hall}
rooms:
  hall:
    floor_1: {on_top: [shoe_1, school_bag_1]}
    shoe_rack_1: {on_top: [keys_1]}
    charger_1:
    light_1:
  kitchen:
    floor_2:
    gemma:
    counter_1: {on_top: [kettle_1, lunch_box_1, plate_1, sponge_1, banana_1, butter_1]}
    cupboard_1: {inside: [mug_1, glass_1, biscuit_1, pan_1]}
    fridge_1: {inside: [milk_1, bacon_1, juice_1, pizza_1]}
    sink_1:
    tap_1:
    stove_1:
    oven_1:
    dishwasher_1:
    washing_machine_1:
    bin_1:
    radio_1:
    window_1:
    light_2:
  living_room:
    craig:
    sofa_1: {on_top: [remote_1, blanket_1, crisp_packet_1]}
    coffee_table_1: {on_top: [mug_2, newspaper_1]}
    tv_1:
    lamp_1:
    window_2:
    curtain_1:
    plant_1:
  dining_room:
    table_1: {on_top: [bowl_1, laptop_1, letter_1]}
    sideboard_1: {on_top: [watering_can_1]}
  bathroom:
    floor_3: {on_top: [towel_1]}
    bathtub_1:
    laundry_basket_1:
    extractor_fan_1:
  main_bedroom:
    bed_1: {on_top: [football_shirt_1]}
    wardrobe_1:
    lamp_2:
  poppys_room:
    poppy:
    floor_4: {on_top: [teddy_1, school_jumper_1]}
    bed_2: {on_top: [book_1]}
    toy_box_1:
    night_light_1:
passages:
  - {between: [hall, kitchen], seconds: 10}
  - {between: [hall, living_room], seconds: 6, door: door_1}
  - {between: [kitchen, dining_room], seconds: 6}
  - {between: [hall, dining_room], seconds: 8}
  - {between: [hall, bathroom], seconds: 18}
  - {between: [hall, main_bedroom], seconds: 20}
  - {between: [hall, poppys_room], seconds: 20}
states:
  closed: [fridge_1, cupboard_1, oven_1, dishwasher_1, washing_machine_1, wardrobe_1, sideboard_1, window_1]
  switched_on: [light_1, light_2, tv_1, radio_1, lamp_2, extractor_fan_1]
  dirty: [plate_1, mug_2, bowl_1, lunch_box_1, towel_1, football_shirt_1, school_jumper_1, table_1, bathtub_1, counter_1]
  spilled: [floor_2]
  dry: [plant_1]
  chilled: [milk_1, bacon_1, juice_1, pizza_1]
needs:
  gemma: {hunger: 0.2, thirst: 0.2, boredom: 0.2}
  craig: {hunger: 0.2, thirst: 0.2, boredom: 0.2}
  poppy: {hunger: 0.2, thirst: 0.2, boredom: 0.2}
kinds:
  - {names: [gemma], type: resident}
  - {names: [craig], type: resident}
  - {names: [poppy], type: resident}
  - {names: [keys], type: item}
  - {names: [school_bag], type: item}
  - {names: [lunch_box], type: item, is: [dish], belongs: [cupboard]}
  - {names: [crisp_packet], type: item, is: [rubbish], belongs: [bin]}
  - {names: [football_shirt], type: item, is: [laundry], belongs: [wardrobe]}
  - {names: [school_jumper], type: item, is: [laundry], belongs: [wardrobe]}
  - {names: [teddy], type: item, is: [ready_to_serve], belongs: [toy_box]}
  - {names: [sideboard], type: fixture, is: [surface, wipeable, receptacle, openable]}
  - {names: [extractor_fan], type: fixture, is: [switchable]}
  - {names: [night_light], type: fixture, is: [switchable, light]}
