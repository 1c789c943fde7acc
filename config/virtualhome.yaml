# How a VirtualHome graph is read. The method is in docs/homes.md.
version: 1

room_category: rooms
portable_property: grabbable
travel_seconds: 12

left_out: [wall, ceiling, doorjamb, hair, teeth, face, hands_both]
one_per_room: [floor]

# The type of an object that cannot be picked up, and whose class matches no kind.
fixed_type: fixture

# For these properties and states, the graph overrides the kind. For example, a lamp with no switch
# cannot be switched.
properties: {can_open: openable, has_switch: switchable}
states: {closed: closed, dirty: dirty, "on": switched_on}

# A class is first looked up under `kinds`. Then it is looked up without one of these prefixes, and
# finally as the name of a kind.
prefixes: [food_, clothes_, instrument_]
kinds:
  basket_for_clothes: laundry_basket
  bathroom_cabinet: cabinet
  bathroom_counter: washstand
  bills: letter
  blow_dryer: hairdryer
  ceilinglamp: light
  character: resident
  chessboard: board_game
  clothes_pants: trousers
  clothes_socks: sock
  coffe_maker: coffee_maker
  coffee_cup: cup
  conditioner: shampoo
  couch: sofa
  crayon: pencil
  deck_of_cards: cards
  dishrack: dish_rack
  dresser: wardrobe
  drinking_glass: glass
  dry_pasta: pasta
  envelope: letter
  faucet: tap
  floor_lamp: lamp
  freezer: fridge
  ground_coffee: coffee
  hairbrush: comb
  jelly: jam
  kitchen_cabinet: cupboard
  kitchen_counter: counter
  laundry_detergent: detergent
  mail: letter
  mat: rug
  novel: book
  orchid: plant
  pajamas: pyjamas
  piano_bench: bench
  pillow: cushion
  powersocket: charger
  remote_control: remote
  scrabble: board_game
  sheets: sheet
  shoes: shoe
  tablelamp: lamp
  tea_bag: tea
  television: tv
  tooth_paste: toothpaste
  trashcan: bin
  tvstand: tv_stand
  walllamp: light
  wallshelf: shelf
  water_glass: glass
  wooden_spoon: spoon
