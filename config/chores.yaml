# The words that a request can use for things and tasks. The format is in docs/request-words.md.
version: 1

# Synonyms. A word means the things of that kind or name, if the home has any. Otherwise it means
# the things that its synonyms name.
alike:
  - [living room, sitting room, lounge, front room, family room, livingroom, parlour, den, tv room]
  - [hall, hallway, corridor, entrance, entrance hall, entryway, foyer, passage, landing]
  - [bathroom, bath room, washroom, restroom, shower room, loo]
  - [study, office, home office, workroom]
  - [utility room, utility, laundry room, scullery]
  - [bedroom, bed room, my room, our room, nursery]
  - [dining room, dining area]
  - [counter, worktop, work top, countertop, counter top, work surface, worksurface, kitchen counter,
     kitchen side, benchtop, bench]
  - [table, dining table, dinner table, tabletop, table top]
  - [coffee table, side table, low table]
  - [bookshelf, bookcase, book shelf, book case, shelf]
  - [shoe rack, rack, shoe stand]
  - [sofa, couch, settee]
  - [cupboard, pantry, larder, kitchen cabinet, cabinet]
  - [cabinet, medicine cabinet, medicine cupboard, bathroom cupboard]
  - [drawer, cutlery drawer]
  - [wardrobe, closet, armoire]
  - [toy box, toybox, toy chest, box]
  - [bin, trash, trash can, trashcan, garbage can, dustbin, rubbish bin, waste bin, wastebasket,
     waste basket, recycling, rubbish, garbage]
  - [laundry basket, hamper, laundry hamper, washing basket, wash basket, linen basket, basket]
  - [bathtub, bath, tub, bath tub]
  - [curtain, blind, drape, shade]
  - [plant, houseplant, house plant, pot plant, potted plant, flower, fern]
  - [tap, faucet, sink]
  - [stove, hob, cooker, burner, cooktop, stovetop, stove top, range, hotplate, gas ring, gas]
  - [microwave, microwave oven]
  - [heater, radiator, heating, space heater, fan heater]
  - [fridge, refrigerator, icebox]
  - [dishwasher, dish washer]
  - [washing machine, washer, clothes washer]
  - [light, ceiling light, main light, big light, overhead light]
  - [lamp, reading lamp, floor lamp, table lamp, reading light]
  - [tv, television, telly, tv set]
  - [stereo, radio, wireless, hifi, hi fi, music, speaker, sound system, tunes]
  - [computer, pc, desktop, laptop]
  - [charger, charging station, charging dock]
  - [floor, ground]
  - [cup, mug, teacup, glass, tumbler]
  - [pan, frying pan, saucepan, skillet, frypan, pot]
  - [yoghurt, yogurt]
  - [pasta, spaghetti, noodles, macaroni]
  - [steak, meat, beef]
  - [fish, salmon, cod]
  - [juice, orange juice, oj, apple juice]
  - [lemonade, soda, soft drink, fizzy drink]
  - [biscuit, cookie]
  - [chocolate, chocolate bar, choc, candy]
  - [book, novel, paperback]
  - [magazine, mag]
  - [newspaper, paper]
  - [puzzle, jigsaw, jigsaw puzzle]
  - [board game, boardgame, game]
  - [toy, teddy]
  - [blanket, quilt, duvet]
  - [cushion, pillow]
  - [remote, remote control, tv remote, clicker, zapper]
  - [shirt, t shirt, blouse]
  - [trousers, pants, jeans, slacks]
  - [pyjamas, pajamas, pjs, pj, jammies, nightclothes]
  - [jacket, coat]
  - [shoe, trainer, sneaker, boot]
  - [medicine, pills, pill, tablets, meds, medication]
  - [letter, post, mail, envelope]
  - [wrapper, packet, sweet wrapper, candy wrapper]
  - [can, tin, tin can, empty can, drinks can, soda can]

# Words for groups of things. `of` lists the kinds or traits of a group's members.
groups:
  - {says: [laundry, washing, clothes, clothing, linen, load of washing, load of laundry], of: [laundry]}
  - says: [dishes, washing up, wash up, washed up, crockery, pots and pans, tableware, dishware]
    of: [dish]
  - {says: [cutlery, silverware, utensils], of: [fork, spoon, knife]}
  - {says: [rubbish, litter, garbage, trash], of: [rubbish]}
  - {says: [perishables, groceries, dairy], of: [perishable]}
  - {says: [lighting], of: [light]}
  - {says: [surfaces], of: [counter, table, coffee_table, desk]}
  - {says: [appliances, electronics, gadgets, devices], of: [gadget]}
  - says: [spill, spills, spillage, leak, flood, puddle, puddles, spilt, spilled, wet patch, wet floor]
    of: [wipeable]
    about: spill
  - says: [dinner, lunch, supper, breakfast, meal, brunch, hot meal, something hot, something to eat,
           food, evening meal]
    of: [cookable]
    take: any
    about: meal
  - says: [tea, cuppa, brew, cup of tea, mug of tea, hot drink, cup of hot tea, something hot to drink]
    of: [cup, mug]
    take: any
    about: tea
  - says: [water, glass of water, cup of water, mug of water, drink of water, glass of tap water,
           tap water, drinking water]
    of: [cup, mug, glass]
    take: any
    about: water
  - says: [drink, something to drink, cold drink, something cold, something cold to drink, beverage]
    of: [drink]
    take: any
  - says: [treat, snack, something sweet, dessert, pudding, sweet, something to nibble,
           something to snack on, sweet treat]
    of: [treat]
    take: any
  - {says: [something to read, reading material], of: [book, magazine, newspaper], take: any}
  - {says: [something to do, something to play, something to play with], of: [pastime], take: any}
  - {says: [something warm, something cosy, something cozy], of: [blanket], take: any}
  - {says: [house, home, flat, apartment, cottage, everywhere, whole place], of: [room]}

# Things of these kinds or types can speak, and "here" means the speaker's room.
speaker: [resident]

# For these kinds or traits, a plain plural such as "the lights" means those in the speaker's room.
nearby: [light, curtain]

# An adjective restricts its noun to the things for which this predicate is true.
adjectives:
  {dirty: dirty, used: dirty, filthy: dirty, soiled: dirty, grubby: dirty, greasy: dirty,
   unwashed: dirty, dry: dry, thirsty: dry, wilting: dry, closed: closed, cooked: cooked}

# Each phrase tells the robot not to use things of these kinds.
shuns:
  by hand: [dishwasher]
  hand wash: [dishwasher]
  handwash: [dishwasher]
  in the sink: [dishwasher]

# For each act of the trained reader, the verbs whose chores it may mean, the likeliest first.
verbs:
  put: [put]
  put_away: [put away]
  throw_away: [throw away]
  bring: [bring]
  clean: [wash, clean, mop]
  water: [water]
  tidy: [tidy]
  empty: [empty]
  load: [load]
  fill: [fill]
  turn_on: [turn on]
  turn_off: [turn off]
  open: [open]
  close: [close]
  cook: [cook, make]
  boil: [boil]
  chill: [chill]
  recharge: [recharge]
  go: [go to, go, come]
  do: [do, see to]

# The states that people can ask about. A thing is in one if any of these predicates is true.
states:
  is_on: {holds: [switched_on, running], opposite: is_off}
  is_closed: {holds: [closed], opposite: is_open}
  is_dirty: {holds: [dirty, spilled], opposite: is_clean}
  is_dry: {holds: [dry], opposite: is_watered}
  is_full: {holds: [filled_with_liquid], opposite: is_empty}
  is_cooked: {holds: [cooked]}

# The remedies for each need. The first is used that the home has, and that would change something.
needs:
  thirsty: ["<bring> [any water]", "<bring> [any drink]"]
  hungry: ["<bring> [any snack]", "<bring> [any meal]"]
  cold: ["<turn_on> [any heater] [at here]", "<close> [things window] [at here]", "<bring> [any blanket]"]
  hot: ["<turn_off> [things heater] [at here]", "<open> [any window] [at here]", "<turn_on> [any fan] [at here]"]
  dark: ["<turn_on> [any light] [at here]", "<open> [things curtain] [at here]"]
  bright: ["<close> [things curtain] [at here]", "<turn_off> [things light] [at here]"]
  bored: ["<bring> [any something to do]"]

# What a standing order can wait for. `says` follows the subject, without "is", "has" or the like.
events:
  - means: ?x gets home
    says: [get home, got home, come home, came home, arrive home, return home, home, back, back home,
           get back, get back home, come back, come back home, arrive, return, get in, come in, walk in,
           walk in the door, walk through the door, get home from work, come home from work,
           get back from work, home from work, back from work, get in from work, get home from school,
           come home from school, get back from school, home from school, back from school]
    for: ?x - resident
    becomes: (not (away ?x))
  - means: ?x goes out
    says: [leave, leave home, leave the house, leave the flat, go out, goes out, gone out, head out, out,
           gone, away, leave for work, leave for school, go to work, goes to work, gone to work,
           go to school, goes to school]
    for: ?x - resident
    becomes: (away ?x)
  - means: ?x wakes up
    says: [wake, wake up, woken up, get up, got up, up, awake, get out of bed]
    for: ?x - resident
    becomes: (not (asleep ?x))
  - means: ?x falls asleep
    says: [fall asleep, fallen asleep, asleep, sleep, go to bed, goes to bed, gone to bed, in bed,
           go to sleep, goes to sleep, gone to sleep, turn in, nod off]
    for: ?x - resident
    becomes: (asleep ?x)
  - means: ?x finishes
    says: [finish, done, stop, end, over, finish running, stop running, finish its cycle, complete]
    for: ?x - fixture
    when: (programmable ?x)
    becomes: (not (running ?x))
  - means: ?x starts
    says: [start, start running, run, "on"]
    for: ?x - fixture
    when: (programmable ?x)
    becomes: (running ?x)
  - means: ?x has boiled
    says: [boil, finish, done]
    for: ?x - item
    when: (kettle ?x)
    becomes: (boiled ?x)
  - means: ?x is turned on
    says: ["on", come on, go on, goes on, turn on, switch on, left on]
    for: ?x - thing
    when: (switchable ?x)
    becomes: (switched_on ?x)
  - means: ?x is turned off
    says: ["off", go off, goes off, turn off, switch off]
    for: ?x - thing
    when: (switchable ?x)
    becomes: (not (switched_on ?x))
  - {means: "?x is opened", says: [open, left open], for: "?x", when: "(openable ?x)", becomes: "(not (closed ?x))"}
  - {means: "?x is closed", says: [close, shut], for: "?x", when: "(openable ?x)", becomes: "(closed ?x)"}
  - {means: "?x gets dirty", says: [dirty, get dirty], for: "?x - thing", becomes: "(dirty ?x)"}
  - means: ?x gets dry
    says: [dry, get dry, dry out, need water, need watering]
    for: ?x - fixture
    when: (plant ?x)
    becomes: (dry ?x)

chores:
  # Cleaning
  - do: wash ?x
    says: &wash [wash, clean, launder, rinse, scrub, handwash, hand wash, wash up]
    hints: [do, see to]
    unspoken: true
    ways:
      - {for: "?x - item", when: "(and (or (dish ?x) (laundry ?x)) (dirty ?x))", goal: "(not (dirty ?x))"}
  - do: wash ?x in ?y
    says: [wash, clean, launder, do, run, put through]
    to: [in, with, using, through]
    ways:
      - for: ?x - item ?y - fixture
        when: (and (washes ?y) (dirty ?x))
        first: ["(in_receptacle ?x ?y)", "(running ?y)"]
        goal: (not (dirty ?x))
  - do: clean ?x
    says: &wipe [wipe, wipe down, clean, scrub, dust, wash, mop, rinse]
    hints: [do, see to]
    ways:
      - for: ?x - fixture
        when: (and (wipeable ?x) (spilled ?x))
        goal: (and (not (dirty ?x)) (not (spilled ?x)))
      - {for: "?x - fixture", when: "(wipeable ?x)", goal: "(not (dirty ?x))"}
  - do: wash ?x
    says: *wash
    ways:
      - {for: "?x - item", when: "(or (dish ?x) (laundry ?x))", goal: "(not (dirty ?x))"}
  - do: mop up the spill on ?x
    about: spill
    says: [mop, mop up, clean, clean up, wipe, wipe up, dry]
    hints: &see_to [do, see to]
    unspoken: true
    ways:
      - {for: "?x - fixture", goal: "(not (spilled ?x))"}
  - do: mop up ?x
    says: [mop, dry]
    ways:
      - {for: "?x - room ?f - fixture", when: "(and (floor ?f) (in_room ?f ?x))",
         goal: "(and (not (dirty ?f)) (not (spilled ?f)))"}
  - do: mop up the spills
    says: [mop]
    every: true
    ways:
      - {for: "?f - fixture", when: "(spilled ?f)", goal: "(not (spilled ?f))"}
  - do: water ?x
    says: [water]
    hints: *see_to
    unspoken: true
    ways:
      - {for: "?x - fixture", when: "(plant ?x)", goal: "(not (dry ?x))"}

  # Putting things in their place
  - do: put ?x in ?y
    says: &put [put, place, move, throw, return, take, bring, load, hang, store, set, leave, carry]
    hints: &have [have, get, put back, fetch]
    unspoken: true
    to: [in, to]
    ways:
      - {for: "?x - item ?y - fixture", when: "(receptacle ?y)", goal: "(in_receptacle ?x ?y)"}
      - for: ?x - item ?y - room ?f - fixture
        when: (and (in_room ?f ?y) (belongs_in ?x ?f))
        goal: (in_receptacle ?x ?f)
      - for: ?x - item ?y - room ?f - fixture
        when: (and (in_room ?f ?y) (surface ?f) (not (heat_source ?f)))
        goal: (on_surface ?x ?f)
  - do: put ?x on ?y
    says: *put
    hints: *have
    unspoken: true
    to: ["on", to, over, across, in]
    ways:
      - {for: "?x - item ?y - fixture", when: "(surface ?y)", goal: "(on_surface ?x ?y)"}
  - do: put ?x away
    says: [put away, put back, tidy, tidy away, clear away, return, hang up, store]
    hints: [away, back]
    ways: &away
      - {for: "?x - item ?f - fixture", when: "(belongs_in ?x ?f)", goal: "(in_receptacle ?x ?f)"}
      - {for: "?x - item ?f - fixture", when: "(belongs_on ?x ?f)", goal: "(on_surface ?x ?f)"}
      - {for: "?x - item ?f - fixture", when: "(and (rubbish ?x) (bin ?f))", goal: "(in_receptacle ?x ?f)"}
  - {do: "put ?x away", says: [pick up], yields: true, ways: *away}
  - do: throw ?x away
    says: [throw away, throw out, bin, discard]
    ways:
      - {for: "?x - item ?f - fixture", when: "(bin ?f)", goal: "(in_receptacle ?x ?f)"}
  - do: throw ?x away
    says: [take out, pick up]
    hints: *see_to
    unspoken: true
    ways:
      - {for: "?x - item ?f - fixture", when: "(and (rubbish ?x) (bin ?f))", goal: "(in_receptacle ?x ?f)"}
  - do: tidy ?x
    says: [tidy, tidy up, clear, clean up, clean]
    every: true
    ways:
      - for: ?x - room ?i - item ?s ?f - fixture
        when: >-
          (and (in_room ?s ?x) (on_surface ?i ?s) (not (dirty ?i))
               (or (belongs_in ?i ?f) (and (rubbish ?i) (bin ?f))))
        goal: (in_receptacle ?i ?f)
      - for: ?x - room ?i - item ?s ?f - fixture
        when: (and (in_room ?s ?x) (on_surface ?i ?s) (not (dirty ?i)) (belongs_on ?i ?f))
        goal: (on_surface ?i ?f)
  - do: clear ?x
    says: [clear, tidy, declutter]
    every: true
    ways:
      - for: ?x ?f - fixture ?i - item
        when: >-
          (and (on_surface ?i ?x) (not (dirty ?i))
               (or (belongs_in ?i ?f) (and (rubbish ?i) (bin ?f))))
        goal: (in_receptacle ?i ?f)
      - for: ?x - fixture ?i - item
        when: (and (on_surface ?i ?x) (not (belongs_on ?i ?x)))
        goal: (not (on_surface ?i ?x))
  - do: empty ?x
    says: [empty, unload]
    every: true
    ways:
      - for: ?x ?f - fixture ?i - item
        when: (and (washes ?x) (in_receptacle ?i ?x) (belongs_in ?i ?f))
        goal: (in_receptacle ?i ?f)
  - do: load ?x
    says: [load, fill, stack]
    every: true
    ways:
      - for: ?x - fixture ?i - item
        when: >-
          (and (dirty ?i) (or (and (dishwasher ?x) (dish ?i)) (and (laundry_machine ?x) (laundry ?i))))
        goal: (in_receptacle ?i ?x)
  - do: take ?x from where it is
    says: [take out, get out, take off, get off, remove]
    yields: true
    ways:
      - {for: "?x - item ?f - fixture", when: "(in_receptacle ?x ?f)", goal: "(not (in_receptacle ?x ?f))"}
      - {for: "?x - item ?f - fixture", when: "(on_surface ?x ?f)", goal: "(not (on_surface ?x ?f))"}

  # Switches and doors
  - do: run ?x
    says: [run, start, turn on, switch on, put on]
    hints: ["on"]
    ways:
      - {for: "?x - fixture", when: "(programmable ?x)", goal: "(running ?x)"}
  - do: boil ?x
    says: [boil, heat, put on, turn on, switch on]
    hints: ["on"]
    ways:
      - {for: "?x - item", when: "(kettle ?x)", goal: "(boiled ?x)"}
  - do: turn off ?x
    says: [turn off, switch off, shut off, shut down, stop]
    hints: ["off", close, shut]
    ways:
      - {for: "?x - thing", when: "(switchable ?x)", goal: "(not (switched_on ?x))"}
  - do: turn on ?x
    says: [turn on, switch on, put on, start]
    hints: ["on", run]
    ways:
      - {for: "?x - fixture", when: "(switchable ?x)", goal: "(switched_on ?x)"}
      - {for: "?x - item", when: "(switched_on ?x)", goal: "(switched_on ?x)"}
  - do: light up ?x
    says: [light up, illuminate]
    every: true
    ways:
      - {for: "?x - room ?f - fixture", when: "(and (light ?f) (in_room ?f ?x))", goal: "(switched_on ?f)"}
  - do: open ?x
    says: [open]
    ways:
      - {for: "?x", when: "(openable ?x)", goal: "(not (closed ?x))"}
  - do: close ?x
    says: [close, shut]
    ways:
      - {for: "?x", when: "(openable ?x)", goal: "(closed ?x)"}

  # Food and drink
  - do: cook ?x
    says: &cook [cook, make, prepare, fry, bake, roast, grill, heat, heat up, boil]
    hints: [do]
    fresh: true
    ways: &cooked
      - {for: "?x - item", when: "(cookable ?x)", goal: "(cooked ?x)"}
  - {do: "cook ?x", about: meal, says: *cook, hints: [do], fresh: true, ways: *cooked}
  - do: microwave ?x
    says: [microwave]
    fresh: true
    ways:
      - for: ?x - item ?f - fixture
        when: (and (cookable ?x) (bakes ?f))
        first: ["(in_receptacle ?x ?f)", "(running ?f)"]
        goal: (cooked ?x)
  - do: cook ?x with ?y
    says: *cook
    to: &means [in, "on", with, using]
    fresh: true
    ways: &cooked_with
      - for: ?x - item ?y - fixture
        when: (and (cookable ?x) (bakes ?y))
        first: ["(in_receptacle ?x ?y)", "(running ?y)"]
        goal: (cooked ?x)
      - for: ?x - item ?y - fixture
        when: (and (cookable ?x) (hob ?y))
        goal: (and (cooked ?x) (on_surface ?x ?y))
  - {do: "cook ?x with ?y", about: meal, says: *cook, to: *means, fresh: true, ways: *cooked_with}
  - do: have ?x on ?y
    about: meal
    says: [put, serve, cook, make, leave, set, lay, place, bring, dish up]
    hints: [have, get]
    unspoken: true
    to: &on_table ["on", at, to]
    fresh: true
    ways: &cooked_on
      - for: ?x - item ?y - fixture
        when: (and (cookable ?x) (surface ?y) (not (hob ?y)))
        goal: (and (cooked ?x) (on_surface ?x ?y))
  - {do: "have ?x cooked, on ?y", says: [serve, cook, dish up], to: *on_table, fresh: true, ways: *cooked_on}
  - do: serve ?x
    says: &serve [bring, serve, fetch, give, hand, pass, get me, cook me, make me]
    hints: &wish [have, get, make]
    unspoken: true
    fresh: true
    last: true
    ways: &served
      - {for: "?x - item ?p - resident", when: "(cookable ?x)", goal: "(served ?x ?p)"}
  - {do: "serve ?x", about: meal, says: *serve, hints: *wish, unspoken: true, fresh: true, last: true,
     ways: *served}
  - do: bring ?x
    says: *serve
    hints: *wish
    unspoken: true
    last: true
    ways:
      - for: ?x - item ?p - resident
        when: (or (ready_to_serve ?x) (and (dish ?x) (filled_with_liquid ?x)))
        goal: (served ?x ?p)
  - do: bring ?x, and put it within reach
    says: *serve
    hints: [get]
    ways:
      - for: ?x - item ?p - resident ?r - room ?f - fixture
        when: >-
          (and (not (cookable ?x)) (not (ready_to_serve ?x)) (not (dirty ?x))
               (in_room ?p ?r) (in_room ?f ?r) (surface ?f) (not (hob ?f)))
        goal: (on_surface ?x ?f)
  - do: make and bring ?x
    about: tea
    says: [make, bring, serve, fetch, brew, get, give]
    hints: *wish
    unspoken: true
    fresh: true
    ways:
      - for: ?x ?k - item ?p - resident
        when: (and (dish ?x) (fillable ?x) (kettle ?k))
        goal: (and (brewed ?x) (served ?x ?p))
  - do: bring ?x
    about: water
    says: *serve
    hints: *wish
    unspoken: true
    ways:
      - {for: "?x - item ?p - resident", when: "(and (dish ?x) (fillable ?x))", goal: "(served ?x ?p)"}
  - do: put ?x on ?y
    about: water
    says: *put
    to: *on_table
    ways:
      - for: ?x - item ?y - fixture
        when: (and (dish ?x) (fillable ?x) (surface ?y))
        goal: (and (filled_with_liquid ?x) (not (dirty ?x)) (on_surface ?x ?y))
  - do: chill ?x
    says: [chill, cool]
    ways:
      - {for: "?x - item", when: "(edible ?x)", goal: "(chilled ?x)"}
  - do: chill ?x in ?y
    says: [chill, cool]
    to: [in]
    ways:
      - {for: "?x - item ?y - fixture", when: "(chills ?y)", goal: "(and (chilled ?x) (in_receptacle ?x ?y))"}
  - do: fill ?x
    says: [fill, refill, top up]
    ways:
      - {for: "?x - item", when: "(fillable ?x)", goal: "(filled_with_liquid ?x)"}
  - do: boil the kettle
    about: water
    says: [boil, heat]
    ways:
      - {for: "?x ?k - item", when: "(kettle ?k)", goal: "(boiled ?k)"}

  # The robot itself
  - do: recharge
    says: [recharge, charge, recharge yourself, charge yourself]
    ways:
      - {goal: "(charged)"}
  - do: go to ?x
    says: [go to, go, come]
    ways:
      - {for: "?x - room", goal: "(agent_at ?x)"}
