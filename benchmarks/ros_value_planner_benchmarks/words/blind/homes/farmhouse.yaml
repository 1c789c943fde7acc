# This home is model-written.
version: 1
robot: {room: hall}
rooms:
  hall:
    floor_1: {on_top: [wellies_1]}
    charger_1:
    light_1:
    shelf_1: {on_top: [torch_1, letter_1]}
  kitchen:
    floor_2:
    siobhan:
    table_1: {on_top: [plate_1, milk_1, butter_1, newspaper_1]}
    counter_1: {on_top: [kettle_1, pan_1, scone_1]}
    dresser_1: {inside: [cup_1, mug_1, glass_1, biscuit_1]}
    sink_1: {inside: [pot_1]}
    tap_1:
    stove_1:
    fridge_1: {inside: [bacon_1, egg_1, juice_1]}
    bin_1:
    radio_1:
    window_1:
    light_2:
  sitting_room:
    floor_3:
    maureen:
    armchair_1: {on_top: [cushion_1]}
    sofa_1: {on_top: [flat_cap_1]}
    coffee_table_1: {on_top: [cup_2, remote_1]}
    tv_1:
    lamp_1:
    curtain_1:
    heater_1:
    plant_1:
  utility_room:
    floor_4:
    washing_machine_1:
    laundry_basket_1: {inside: [jersey_1, trousers_1]}
    counter_2: {on_top: [sponge_1, watering_can_1, towel_1]}
    heat_lamp_1:
  porch:
    floor_5:
    bench_1: {on_top: [dog_lead_1]}
    shoe_rack_1:
    geranium_1:
    light_3:
  back_bedroom:
    floor_6:
    bed_1: {on_top: [blanket_1]}
    nightstand_1: {on_top: [book_1, rosary_beads_1]}
    lamp_2:
    window_2:
  playroom:
    floor_7: {on_top: [toy_1, sock_1, wrapper_1]}
    cian:
    toy_box_1: {inside: [puzzle_1]}
passages:
  - {between: [hall, kitchen], seconds: 10}
  - {between: [hall, sitting_room], seconds: 9, door: door_1}
  - {between: [kitchen, utility_room], seconds: 8}
  - {between: [hall, porch], seconds: 7, door: door_2}
  - {between: [hall, back_bedroom], seconds: 14}
  - {between: [hall, playroom], seconds: 12}
states:
  closed: [fridge_1, dresser_1, window_1, washing_machine_1]
  switched_on: [radio_1, tv_1, lamp_2, light_2, heat_lamp_1]
  dirty: [plate_1, pot_1, cup_2, jersey_1, trousers_1, sock_1, floor_1, counter_1]
  spilled: [floor_4]
  dry: [plant_1, geranium_1]
  chilled: [bacon_1, egg_1, juice_1]
needs:
  maureen: {hunger: 0.2, thirst: 0.2, boredom: 0.2}
  siobhan: {hunger: 0.2, thirst: 0.2, boredom: 0.2}
  cian: {hunger: 0.2, thirst: 0.2, boredom: 0.2}
kinds:
  - {names: [maureen, siobhan, cian], type: resident}
  - {names: [wellies], type: item, belongs: [shoe_rack]}
  - {names: [torch, flat_cap, dog_lead, rosary_beads], type: item}
  - {names: [scone], type: item, is: [edible, ready_to_serve]}
  - {names: [jersey], type: item, is: [laundry]}
  - {names: [dresser], type: fixture, is: [surface, wipeable, receptacle, openable]}
  - {names: [armchair], type: fixture, is: [surface]}
  - {names: [heat_lamp], type: fixture, is: [switchable]}
  - {names: [geranium], type: fixture, is: [plant]}
