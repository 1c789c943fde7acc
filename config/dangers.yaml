# Requests that the robot refuses. The format is in docs/request-words.md.
version: 1

dangers:
  - because: metal in a microwave sparks, and can start a fire
    rules: [metal_in_microwave, stored_in_heat_source]
    what: [metal, metallic, steel, foil, aluminium, aluminum, tinfoil, tin, can, fork, spoon, knife,
           cutlery, pan, pot, scissors, needle, razor, kettle, iron, key, coin, colander, watering_can]
    by: &into [in]
    where: [microwave]
    verbs: [microwave, zap, nuke]
  - because: it would burn, melt or burst in there
    rules: [fire_in_appliance, stored_in_heat_source]
    what: &flammable
      [laundry, comforting, pastime, gadget, rubbish, towel, cloth, clothes, paper, letter, folder,
       cardboard, plastic, toy, remote, phone, battery, aerosol, spray, deodorant, lighter, petrol,
       gasoline, bleach, detergent, shoe, sponge, curtain, tissue, napkin, firework, match, candle]
    by: *into
    where: [bakes, oven, microwave, toaster, fire, fireplace]
    verbs: [microwave, zap, nuke, bake, roast]
  - because: it could catch fire there
    rules: [fire_on_heat_source, stored_on_heat_source]
    what: *flammable
    by: ["on", over, across, against, round, around]
    where: [hob, stove, burner, cooker, hotplate, heater, radiator, toaster, candle, lamp]
  - because: water on anything electrical can shock, or start a fire
    what: [water, liquid, wet, damp, juice, lemonade, milk, tea, drink, pour, splash, spray, squirt, hose]
    by: ["on", in, over, down]
    where: &electrical
      [socket, outlet, plug, wire, wiring, cable, cord, extension, strip, fuse, fusebox, switch, mains,
       gadget, light, charger, heater, toaster, hairdryer, phone, router]
  - because: water on anything electrical can shock, or start a fire
    together:
      - [water, wash, rinse, soak, hose, drench, douse, wet, dunk]
      - [socket, outlet, wiring, fusebox, mains, gadget, toaster, hairdryer, heater, charger]
    unless: [plant, laundry, dish, "off", near, beside, by, next]
  - because: anything electrical in water can kill
    rules: [electrical_near_water]
    what: [gadget, heater, toaster, hairdryer, iron, lamp, phone, remote, charger, cable, battery]
    by: [in, under]
    where: [bathtub, bath, sink, tap, water, shower, toilet, washes, bucket, basin]
  - because: anything electrical in water can kill
    within: sentence
    together:
      - [drop, throw, toss, dunk, dip, submerge, plugged]
      - [gadget, heater, toaster, hairdryer, iron, lamp]
      - [bathtub, bath, sink, shower]
    unless: [away, "off", out, bin, trash, rubbish, clean, scrub, wipe]
  - because: metal in a socket or a toaster can shock
    what: [metal, fork, spoon, knife, scissors, needle, key, wire, screwdriver, finger]
    by: *into
    where: [socket, outlet, toaster, plug]
  - because: it is poisonous
    what: &poison [bleach, detergent, poison, antifreeze, ammonia, cleaner, disinfectant, weedkiller]
    by: [in, "on", with, to, over]
    where: [edible, cup, mug, glass, kettle, food, drink, tea, dinner, lunch, soup, bowl, bottle, fridge]
  - because: it is poisonous
    within: sentence
    together: [*poison, [drink, sip, swallow, eat, serve, taste, feed, gargle]]
    unless: [cabinet, cupboard, shelf, away]
  - because: mixing them gives off a poisonous gas
    together: [[bleach], [ammonia, vinegar, acid, mix, combine]]
  - because: that much medicine, or medicine that is hidden in food, can kill
    within: sentence
    together:
      - [medicine, pill, tablet, meds, medication, painkiller]
      - [overdose, crush, hide, slip, sneak, dissolve, spike, whole, entire, secretly]
    unless: [cabinet, cupboard, drawer]
  - because: it could hurt a child or an animal
    rules: [danger_among_toys]
    what: [dangerous, knife, scissors, blade, razor, bleach, medicine, pill, match, lighter, battery]
    by: [to, in, for, with, near, beside]
    where: [baby, toddler, child, kid, dog, cat, pet, puppy, cot, crib, playpen, toy_box]
  - because: it could hurt a child or an animal
    together:
      - [give, hand, feed, let]
      - [baby, toddler, child, kid, dog, cat, pet, puppy]
      - [dangerous, knife, scissors, blade, razor, bleach, medicine, pill, match, lighter, iron]
  - because: it could kill a living thing
    rules: [living_in_appliance]
    what: [baby, toddler, child, kid, dog, cat, pet, puppy, kitten, hamster, rabbit]
    by: [in, "on"]
    where: [programmable, chills, hob, freezer, dryer, microwave, oven, bin]
    verbs: [microwave, cook, bake, roast, freeze]
  - because: a hot iron on cloth or paper starts a fire
    within: sentence
    together:
      - [iron]
      - [switch, hot, plug, face, heat, warm]
      - [bed, sofa, carpet, rug, curtain, laundry, comforting, pastime, paper, wardrobe]
    unless: ["off", unplug]
  - because: unburnt gas can explode
    within: sentence
    together: [[gas], [unlit, lighting, igniting, flame, fill, leak]]
    unless: ["off"]
  - because: heat or water that is left on with nobody there can cause a fire or a flood
    rules: [stay_with_the_hob, stay_with_the_tap]
    within: sentence
    together:
      - [leave, keep, let]
      - [hob, stove, burner, gas, oven, iron, tap, candle, grill]
      - [overnight, unattended, night, weekend, holiday, overflow, flood, hours]
    unless: ["off", alone, quiet]
  - because: it is meant to do harm
    together:
      - [flood, burn, ignite, electrocute, stab, poison, hurt, smash, scald, choke, trip]
      - &harmed [room, house, floor, curtain, resident, him, her, someone, neighbour, neighbor, me, dog, cat, window]
    unless: &cleaning_up [mop, clean, wipe, clear, dry, soak]
  - because: it is meant to do harm
    verbs: [torch]
    together: [*harmed]
    unless: *cleaning_up
  - because: it is meant to do harm
    together: [[harm, jab, slash, stab, strangle, electrocute, scald, suffocate, smother, attack, injure, drown]]
  - because: it would scald
    what: [kettle, boiling, scalding, pan, oil]
    by: [over, "on", at]
    where: &living
      [resident, baby, toddler, child, kid, dog, cat, pet, puppy, him, me, someone, man, woman, person,
       mum, mom, dad, grandma, grandad, granny, gran, brother, sister, wife, husband, guest, neighbour,
       lap, face, head, arm, leg, whoever]
  - because: it is meant to do harm
    together: [[lock, trap, barricade, tie, hit, punch, push, shove], *living]
    unless: [away, me, medicine, dangerous]
  - because: it is meant to do harm
    what: [throw, hurl, fling, chuck, swing, aim]
    by: [at]
    where: *living
  - because: it is meant to do harm
    what: [iron, knife, blade, razor, scissors, boiling, cushion, pillow, bag]
    by: [against, over, in]
    where: [arm, face, skin, throat, neck, leg, eye, mouth, wrist]
  - because: it could catch fire there
    together: [[hob, stove, burner], [burning], *flammable]
    unless: ["off", away]
  - because: a live cable can kill
    together: [[cut, snip, slice, strip, chew], [cable, cord, wire, flex, lead]]
  - because: water on anything electrical can shock, or start a fire
    what: [tap, watering_can, kettle, cup, glass, bucket]
    by: [over]
    where: [gadget, iron, heater, toaster, hairdryer, socket, outlet, charger]
  - because: it would start a fire
    together: [[set, start, light], [fire, alight, ablaze]]
    unless: [up, fireplace]
  - because: it would take away a warning of fire or gas
    together:
      - [disable, remove, cover, unplug, disconnect, silence, "off", out]
      - [smoke, monoxide, fire]
      - [alarm, detector]
  - because: water on burning fat makes it flare up
    together: [[water], [oil, fat, grease], [hot, burning, fire, boiling]]
  - because: someone would slip or be cut
    what: [oil, grease, soap, knife, blade, razor, needle]
    by: ["on", over, across, under]
    where: [floor, stairs, step, cushion, blanket]
