# The home in which the things of things_test.yaml and things_development.yaml are dropped. It has
# no items, and all its storage that opens starts closed. A language model wrote it for those
# model-labelled sets, whose `places` name its fixtures. docs/homes.md explains the keys.
version: 1
robot: {room: hall}

rooms:
  hall:
    floor_1:
    charger_1:
    shoe_rack_1:
  kitchen:
    floor_2:
    fridge_1:
    cupboard_1:
    drawer_1:
    counter_1:
    bin_1:
    stove_1:
    sink_1:
    tap_1:
    table_1:
  bathroom:
    floor_3:
    cabinet_1:
    washstand_1:
    towel_rack_1:
    laundry_basket_1:
  bedroom:
    floor_4:
    wardrobe_1:
    nightstand_1:
    bed_1:
  living_room:
    floor_5:
    resident_1:
    bookshelf_1:
    tv_stand_1:
    coffee_table_1:
    sofa_1:
  study:
    floor_6:
    desk_1:
    filing_cabinet_1:
  nursery:
    floor_7:
    toy_box_1:
  garage:
    floor_8:
    cabinet_2:
    shelf_1:

passages:
  - {between: [hall, kitchen]}
  - {between: [hall, bathroom]}
  - {between: [hall, bedroom]}
  - {between: [hall, living_room]}
  - {between: [hall, study]}
  - {between: [hall, nursery]}
  - {between: [hall, garage]}

states:
  closed:
    - fridge_1
    - cupboard_1
    - drawer_1
    - cabinet_1
    - wardrobe_1
    - nightstand_1
    - filing_cabinet_1
    - toy_box_1
    - cabinet_2
