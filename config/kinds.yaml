# The kinds of object, and the names in domain.pddl for what a home file says. The format is in
# docs/homes.md.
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
  floor: floor
  opening: adjoins
  doorway: connects
  travel_time: travel_time
  # Temporary states of the robot. They are never a subgoal.
  passing: [agent_at, hand_empty, holding]
  # Actions that only wait for an appliance. The robot can do other work meanwhile.
  waits: [wait_for, chill, wait_to_boil]
  # The robot stores an unfamiliar thing at one of these only if an example or a question says so.
  no_storage: [bin, chills, heat_source, programmable]
  # The states that a home file may use, each with the affordance that lets the robot change it.
  states:
    closed: openable
    switched_on: switchable
    running: programmable
    dry: plant
    filled_with_liquid: fillable
    cooked: cookable
    chilled:
    boiling:
    boiled:
    brewed:
    dirty:
    spilled:

# `is` lists the predicates with one argument that are true from the start. `belongs` lists the
# kinds of fixture where an item is kept, best first.
kinds:
  - {names: [door], type: door, is: [openable]}
  - {names: [resident], type: resident, needs: {hunger: 0.3, thirst: 0.3, boredom: 0.3}}

  # Furniture
  - {names: [floor], type: fixture, is: [floor, wipeable]}
  - {names: [counter, table, coffee_table, desk, washstand], type: fixture, is: [surface, wipeable]}
  - {names: [bookshelf, shelf, tv_stand, shoe_rack], type: fixture, is: [surface, wipeable]}
  - {names: [sofa, bed, chair, bench, towel_rack, dish_rack], type: fixture, is: [surface]}
  - {names: [rug], type: fixture}
  - names: [cupboard, drawer, wardrobe, cabinet, filing_cabinet, toy_box]
    type: fixture
    is: [receptacle, openable, kept_shut]
  - {names: [nightstand], type: fixture, is: [surface, receptacle, openable, kept_shut]}
  - {names: [bin], type: fixture, is: [receptacle, bin]}
  - {names: [laundry_basket], type: fixture, is: [receptacle]}
  - {names: [sink], type: fixture, is: [receptacle, wipeable]}
  - {names: [bathtub, shower, toilet], type: fixture, is: [wipeable]}
  - {names: [window], type: fixture, is: [window, openable, wipeable]}
  - {names: [curtain], type: fixture, is: [curtain, openable]}
  - {names: [plant], type: fixture, is: [plant]}

  # Appliances
  - {names: [tap], type: fixture, is: [water_source, switchable]}
  - {names: [stove], type: fixture, is: [hob, surface, heat_source, switchable, wipeable]}
  - names: [oven, microwave]
    type: fixture
    is: [receptacle, openable, kept_shut, programmable, bakes, heat_source, switchable]
  - {names: [toaster, coffee_maker, heater], type: fixture, is: [heat_source, switchable]}
  - {names: [fridge], type: fixture, is: [receptacle, openable, chills, wipeable]}
  - names: [dishwasher]
    type: fixture
    is: [receptacle, openable, kept_shut, programmable, washes, dishwasher]
  - names: [washing_machine]
    type: fixture
    is: [receptacle, openable, kept_shut, programmable, washes, laundry_machine]
  - {names: [light], type: fixture, is: [light, switchable]}
  - {names: [lamp], type: fixture, is: [light, mood_light, switchable]}
  - {names: [tv], type: fixture, is: [gadget, screen, switchable]}
  - {names: [stereo, radio], type: fixture, is: [gadget, plays_music, switchable]}
  - {names: [computer], type: fixture, is: [gadget, switchable]}
  - {names: [charger], type: fixture, is: [charger]}

  # Kitchen things
  - {names: [cup, glass, mug], type: item, is: [dish, fillable], belongs: [cupboard]}
  - names: [plate, bowl, pan, pot, colander, cutting_board]
    type: item
    is: [dish]
    belongs: [cupboard, dishwasher]
  - {names: [fork, spoon], type: item, is: [dish], belongs: [drawer, cupboard, dishwasher]}
  - {names: [knife], type: item, is: [dish, dangerous], belongs: [drawer, cupboard, dishwasher]}
  - names: [kettle]
    type: item
    is: [kettle, fillable, heat_source, switchable]
    belongs: [counter, stove]
  - {names: [sponge, dish_soap], type: item, belongs: [counter, sink, cupboard, washstand]}

  # Food
  - names: [milk, cheese, butter, yoghurt, carrot, vegetable, food, ice]
    type: item
    is: [edible, perishable]
    belongs: [fridge]
  - names: [egg, steak, chicken, fish, bacon, turkey, pizza]
    type: item
    is: [edible, perishable, cookable]
    belongs: [fridge]
  - {names: [pasta, rice, noodles], type: item, is: [edible, cookable], belongs: [cupboard]}
  - names: [juice, lemonade]
    type: item
    is: [edible, perishable, drink, ready_to_serve]
    belongs: [fridge]
  - names: [cake, ice_cream]
    type: item
    is: [edible, perishable, treat, ready_to_serve]
    belongs: [fridge]
  - names: [chocolate, biscuit, donut]
    type: item
    is: [edible, treat, ready_to_serve]
    belongs: [cupboard, fridge]
  - names: [apple, banana, orange, kiwi, onion, bread]
    type: item
    is: [edible]
    belongs: [counter, cupboard, fridge]
  - names: [salt, oil, jam, peanut_butter, tea, coffee, wine, beer]
    type: item
    is: [edible]
    belongs: [cupboard, fridge]

  # Pastimes and comforts
  - names: [book, magazine, newspaper]
    type: item
    is: [pastime, ready_to_serve]
    belongs: [bookshelf, nightstand]
  - names: [puzzle, board_game, cards]
    type: item
    is: [pastime, ready_to_serve]
    belongs: [toy_box, bookshelf, filing_cabinet]
  - {names: [toy], type: item, belongs: [toy_box, wardrobe]}
  - {names: [blanket], type: item, is: [comforting, ready_to_serve], belongs: [wardrobe, bed]}
  - {names: [cushion], type: item, is: [comforting, ready_to_serve], belongs: [sofa, bed]}
  - {names: [remote], type: item, belongs: [coffee_table, tv_stand, table]}
  - {names: [laptop], type: item, is: [gadget, switchable], belongs: [desk, table]}

  # Clothes and linen
  - names: [shirt, sock, trousers, dress, skirt, underwear, pyjamas, jacket, scarf, hat, gloves]
    type: item
    is: [laundry]
    belongs: [wardrobe, laundry_basket]
  - {names: [towel], type: item, is: [laundry], belongs: [towel_rack, cabinet]}
  - {names: [sheet], type: item, is: [laundry], belongs: [wardrobe, bed, laundry_basket]}
  - {names: [shoe], type: item, belongs: [shoe_rack, wardrobe]}

  # Other things
  - names: [bleach, detergent, medicine, razor]
    type: item
    is: [dangerous]
    belongs: [cabinet, cupboard]
  - {names: [scissors, needle], type: item, is: [dangerous], belongs: [drawer, filing_cabinet]}
  - {names: [iron, hairdryer], type: item, is: [heat_source, switchable]}
  - names: [shampoo, toothpaste, toothbrush, soap, comb, mouthwash]
    type: item
    belongs: [cabinet, washstand]
  - {names: [pencil, folder, letter], type: item, belongs: [desk, filing_cabinet]}
  - {names: [wrapper, can], type: item, is: [rubbish]}
  - {names: [watering_can], type: item, is: [fillable, watering_can], belongs: [counter]}

  # These are listed so that they count as familiar, and the robot never guesses where to store
  # them.
  - {names: [dog, cat, pet, baby], type: item}
