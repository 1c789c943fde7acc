# This home is model-written.
version: 1
robot: {room: hall}
rooms:
  hall:
    telephone_table_1: {on_top: [letter_1, scarf_1]}
    charger_1:
    light_1:
  kitchen:
    floor_1:
    counter_1: {on_top: [kettle_1, milk_1, pan_1, sponge_1]}
    table_1: {on_top: [plate_1, marmalade_1, tea_towel_1]}
    cupboard_1: {inside: [cup_1, cup_2, glass_1, cake_1]}
    fridge_1: {inside: [egg_1, fish_1, lemonade_1]}
    sink_1:
    tap_1:
    stove_1:
    washing_machine_1:
    bin_1:
    window_1:
    light_2:
  sitting_room:
    dorothy:
    armchair_1: {on_top: [cushion_1]}
    sofa_1: {on_top: [remote_1]}
    coffee_table_1: {on_top: [cup_3, wrapper_1, newspaper_1]}
    bookshelf_1: {on_top: [book_1, cards_1]}
    tv_1:
    lamp_1:
    curtain_1:
    electric_fire_1:
    plant_1:
  conservatory:
    harold:
    bench_1: {on_top: [watering_can_1, magazine_1]}
    tomato_plant_1:
    radio_1:
    window_2:
  bedroom:
    bed_1: {on_top: [blanket_1, cardigan_1]}
    nightstand_1: {on_top: [reading_glasses_1, hearing_aid_1, medicine_1]}
    wardrobe_1:
    lamp_2:
    curtain_2:
    window_3:
    electric_blanket_1:
  bathroom:
    floor_2: {on_top: [towel_1]}
    bathtub_1:
    towel_rack_1:
    laundry_basket_1: {inside: [shirt_1]}
    light_3:
passages:
  - {between: [hall, kitchen], seconds: 8}
  - {between: [hall, sitting_room], seconds: 7}
  - {between: [kitchen, conservatory], seconds: 8}
  - {between: [sitting_room, conservatory], seconds: 8}
  - {between: [hall, bedroom], seconds: 10, door: door_1}
  - {between: [hall, bathroom], seconds: 9}
states:
  closed: [fridge_1, cupboard_1, washing_machine_1, window_1, window_2]
  switched_on: [tv_1, radio_1, light_3, lamp_2]
  dirty: [plate_1, cup_3, tea_towel_1, shirt_1, table_1, bathtub_1]
  spilled: [floor_2]
  dry: [plant_1, tomato_plant_1]
  chilled: [egg_1, fish_1, lemonade_1]
needs:
  dorothy: {hunger: 0.2, thirst: 0.2, boredom: 0.2}
  harold: {hunger: 0.2, thirst: 0.2, boredom: 0.2}
kinds:
  - {names: [dorothy], type: resident}
  - {names: [harold], type: resident}
  - {names: [telephone_table], type: fixture, is: [surface, wipeable]}
  - {names: [armchair], type: fixture, is: [surface]}
  - {names: [electric_fire], type: fixture, is: [switchable]}
  - {names: [electric_blanket], type: fixture, is: [switchable]}
  - {names: [tomato_plant], type: fixture, is: [plant]}
  - {names: [marmalade], type: item, is: [edible], belongs: [cupboard]}
  - {names: [tea_towel], type: item, is: [laundry]}
  - {names: [cardigan], type: item, is: [laundry], belongs: [wardrobe]}
  - {names: [reading_glasses], type: item, belongs: [nightstand]}
  - {names: [hearing_aid], type: item, belongs: [nightstand]}
