version: 1
objects_per_room: 10
item_share: 0.4
misplaced_share: 0.5
door: door
door_share: 0.6
travel_seconds: [8, 16]
rooms:
  kitchen: [resident, counter, fridge]
once_per_home: [resident]
items: [cup, milk]
states:
  closed: {openable: 0.85}
