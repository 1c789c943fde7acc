version: 1
vocabulary:
  room_type: room
  door_type: door
  item_type: item
  robot_in: agent_at
  robot_starts: [hand_empty]
  battery: battery
  in_room: in_room
  on_top: on_surface
  inside: in_receptacle
  belongs_on: belongs_on
  belongs_in: belongs_in
  has_top: surface
  has_inside: receptacle
  opening: adjoins
  doorway: connects
  travel_time: travel_time
  states: {closed: openable, dirty: }
kinds:
  - {names: [fridge], type: fixture, is: [receptacle]}
  - {names: [milk, egg], type: item, is: [perishable], belongs: [fridge]}
  - {names: [resident], type: resident, needs: {thirst: 0.3}}
