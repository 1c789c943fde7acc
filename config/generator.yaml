# The rooms and objects of generated homes. The method is in docs/homes.md.
version: 1

objects_per_room: 19
item_share: 0.43
misplaced_share: 0.4
door: door
door_share: 0.6
travel_seconds: [8, 16]

# Rooms are added in this order, and then the order repeats. The smallest homes get only the first
# entries of each list.
rooms:
  living_room: [resident, charger, coffee_table, floor, light, sofa, bookshelf, tv, stereo, plant,
                toy_box, curtain, lamp]
  kitchen: [counter, tap, fridge, cupboard, stove, floor, bin, drawer, light, dishwasher, table,
            window]
  bedroom: [bed, wardrobe, floor, light, desk, curtain, heater, plant, computer]
  bathroom: [cabinet, tap, floor, washing_machine, light, bathtub]
  hall: [shoe_rack, floor, light, plant]
once_per_home: [resident]

items: [cup, cup, plate, bowl, pan, fork, knife, milk, cheese, egg, steak, juice, cake, chocolate,
        apple, book, magazine, puzzle, toy, blanket, cushion, remote, shirt, sock, towel, jacket,
        shoe, bleach, medicine, scissors, wrapper, can, watering_can]

# The probability of each state, by trait. If an object has several traits, the first one counts.
states:
  closed: {window: 0.7, curtain: 0.5, openable: 0.85}
  switched_on: {heat_source: 0.25, water_source: 0.25, switchable: 0.45}
  dirty: {dish: 0.5, laundry: 0.6, wipeable: 0.2}
  spilled: {floor: 0.15}
  dry: {plant: 0.6}
