version: 1
room_category: rooms
portable_property: grabbable
travel_seconds: 12
left_out: [wall]
one_per_room: [floor]
fixed_type: fixture
properties: {can_open: openable}
states: {on: switched_on}
prefixes: [food_]
kinds: {novel: book}
