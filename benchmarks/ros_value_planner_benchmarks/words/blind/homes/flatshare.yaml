# This home is model-written.
version: 1
robot: {room: corridor}
rooms:
  corridor:
    floor_1:
    charger_1:
    light_1:
    bench_1: {on_top: [bike_helmet_1, parcel_1]}
  kitchen:
    floor_2:
    mateo:
    light_2:
    counter_1: {on_top: [kettle_1, sponge_1, pot_1, oat_milk_1, pizza_box_1]}
    table_1: {on_top: [plate_1, student_card_1, butter_1]}
    sink_1:
    tap_1:
    stove_1: {on_top: [pan_1]}
    fridge_1: {inside: [egg_1, juice_1]}
    cupboard_1: {inside: [cup_1, glass_1, pasta_1, biscuit_1]}
    bin_1:
    window_1:
    rice_cooker_1:
    radio_1:
  living_room:
    floor_3:
    amelie:
    sofa_1: {on_top: [blanket_1, hoodie_1]}
    coffee_table_1: {on_top: [can_1, energy_drink_1, textbook_1, bowl_1]}
    bookshelf_1: {on_top: [board_game_1, watering_can_1]}
    tv_1:
    lamp_1:
    fairy_lights_1:
    window_2:
    curtain_1:
    plant_1:
  bathroom:
    floor_4: {on_top: [towel_1]}
    shower_1:
    washing_machine_1:
    laundry_basket_1: {inside: [shirt_1]}
    light_3:
  front_bedroom:
    floor_5:
    jonas:
    bed_1:
    desk_1: {on_top: [mug_1]}
    lamp_2:
    heater_1:
  back_bedroom:
    floor_6:
    bed_2: {on_top: [headphones_1]}
    desk_2: {on_top: [laptop_1]}
    window_3:
    plant_2:
  box_room:
    floor_7: {on_top: [sock_1]}
    bed_3:
passages:
  - {between: [corridor, kitchen], seconds: 7, door: door_1}
  - {between: [corridor, living_room], seconds: 6}
  - {between: [corridor, bathroom], seconds: 8}
  - {between: [corridor, front_bedroom], seconds: 9, door: door_2}
  - {between: [corridor, back_bedroom], seconds: 11}
  - {between: [corridor, box_room], seconds: 10}
states:
  closed: [fridge_1, cupboard_1, washing_machine_1, window_1, window_2]
  switched_on: [light_1, light_3, radio_1, rice_cooker_1, tv_1, lamp_2]
  dirty: [pot_1, plate_1, bowl_1, mug_1, hoodie_1, towel_1, shirt_1, sock_1, table_1, coffee_table_1, shower_1]
  spilled: [floor_4]
  dry: [plant_1, plant_2]
  chilled: [juice_1]
needs:
  mateo: {hunger: 0.2, thirst: 0.2, boredom: 0.2}
  amelie: {hunger: 0.2, thirst: 0.2, boredom: 0.2}
  jonas: {hunger: 0.2, thirst: 0.2, boredom: 0.2}
kinds:
  - {names: [mateo, amelie, jonas], type: resident}
  - {names: [rice_cooker], type: fixture, is: [switchable]}
  - {names: [fairy_lights], type: fixture, is: [switchable, light]}
  - {names: [bike_helmet], type: item, belongs: [bench]}
  - {names: [parcel], type: item}
  - {names: [oat_milk], type: item, is: [drink, perishable], belongs: [fridge]}
  - {names: [pizza_box], type: item, is: [rubbish], belongs: [bin]}
  - {names: [student_card], type: item}
  - {names: [hoodie], type: item, is: [laundry]}
  - {names: [energy_drink], type: item, is: [drink, ready_to_serve]}
  - {names: [textbook], type: item, belongs: [bookshelf]}
  - {names: [headphones], type: item}
