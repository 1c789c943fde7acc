# This home is model-written.
version: 1
robot: {room: hallway}
rooms:
  hallway:
    floor_1: {on_top: [shoe_1]}
    charger_1:
    light_1:
    shoe_rack_1:
    console_table_1: {on_top: [car_keys_1, letter_1]}
  kitchen:
    floor_2:
    dana:
    light_2:
    counter_1: {on_top: [kettle_1, sponge_1, plate_1, soda_can_1, banana_1, milk_1]}
    table_1: {on_top: [bowl_1, lunch_box_1]}
    sink_1:
    tap_1:
    stove_1: {on_top: [pan_1]}
    fridge_1: {inside: [bacon_1, egg_1, lemonade_1]}
    dishwasher_1:
    pantry_1: {inside: [granola_bar_1]}
    cabinet_1: {inside: [mug_1, glass_1]}
    bin_1:
    window_1:
    coffee_maker_1:
  family_room:
    floor_3: {on_top: [dog_toy_1]}
    greg:
    sofa_1: {on_top: [blanket_1]}
    coffee_table_1: {on_top: [remote_1, mug_2, wrapper_1]}
    tv_1:
    lamp_1:
    ceiling_fan_1:
    window_2:
    curtain_1:
    plant_1:
  master_bedroom:
    floor_4:
    bed_1:
    nightstand_1: {on_top: [book_1, reading_glasses_1]}
    lamp_2:
    window_3:
  boys_room:
    floor_5: {on_top: [soccer_jersey_1, sock_1]}
    tyler:
    bed_2:
    desk_1: {on_top: [laptop_1]}
    game_console_1:
  bathroom:
    floor_6: {on_top: [towel_1]}
    bathtub_1:
    light_3:
  laundry_room:
    floor_7:
    washing_machine_1:
    laundry_basket_1:
    shelf_1: {on_top: [watering_can_1]}
passages:
  - {between: [hallway, kitchen], seconds: 8}
  - {between: [hallway, family_room], seconds: 8}
  - {between: [kitchen, family_room], seconds: 7}
  - {between: [hallway, master_bedroom], seconds: 14, door: door_1}
  - {between: [hallway, boys_room], seconds: 12, door: door_2}
  - {between: [hallway, bathroom], seconds: 10}
  - {between: [kitchen, laundry_room], seconds: 6}
states:
  closed: [fridge_1, dishwasher_1, cabinet_1, washing_machine_1, window_1, door_2]
  switched_on: [light_2, light_3, tv_1, lamp_2, coffee_maker_1, game_console_1]
  dirty: [plate_1, bowl_1, mug_2, soccer_jersey_1, sock_1, towel_1, counter_1, table_1, bathtub_1]
  spilled: [floor_2]
  dry: [plant_1]
  chilled: [lemonade_1]
needs:
  dana: {hunger: 0.2, thirst: 0.2, boredom: 0.2}
  greg: {hunger: 0.2, thirst: 0.2, boredom: 0.2}
  tyler: {hunger: 0.2, thirst: 0.2, boredom: 0.2}
kinds:
  - {names: [dana, greg, tyler], type: resident}
  - {names: [console_table], type: fixture, is: [surface, wipeable]}
  - {names: [pantry], type: fixture, is: [receptacle, openable]}
  - {names: [ceiling_fan], type: fixture, is: [switchable]}
  - {names: [game_console], type: fixture, is: [switchable]}
  - {names: [car_keys], type: item, belongs: [console_table]}
  - {names: [soda_can], type: item, is: [rubbish], belongs: [bin]}
  - {names: [lunch_box], type: item, belongs: [cabinet]}
  - {names: [granola_bar], type: item, is: [edible, ready_to_serve], belongs: [pantry]}
  - {names: [dog_toy], type: item}
  - {names: [reading_glasses], type: item, belongs: [nightstand]}
  - {names: [soccer_jersey], type: item, is: [laundry]}
