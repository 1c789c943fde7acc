# What a home looks like in Gazebo, and how the robot does each action. See docs/gazebo.md.
version: 1

predicates: {held: holding, hand_free: hand_empty, shut: closed, switched_on: switched_on, served: served}

# An appliance with one of these traits shows the state of its contents on its front.
displays: [programmable, chills]

# The colour of an item, or of a patch on a surface, while each of these predicates is true.
stains: {dirty: "#6b4f2a", spilled: "#4aa8e0"}

# For each action, the robot makes the motion `do` at the object `at`, for `seconds`.
motions:
  move: {do: drive, at: "?to"}
  go_through: {do: drive, at: "?to", through: "?d"}
  open_door: {do: open, at: "?d"}
  close_door: {do: shut, at: "?d"}
  open: {do: open, at: "?f"}
  close: {do: shut, at: "?f"}
  switch_on: {do: switch_on, at: "?f"}
  switch_off: {do: switch_off, at: "?f"}
  switch_off_on: {do: touch, at: "?i", seconds: 1}
  switch_off_in: {do: touch, at: "?i", seconds: 1}
  pick: {do: pick, at: "?i"}
  take_out: {do: pick, at: "?i"}
  place: {do: put_on, at: "?f"}
  put_in: {do: put_in, at: "?f"}
  serve_meal: {do: serve, at: "?p"}
  serve_water: {do: serve, at: "?p"}
  hand_over: {do: serve, at: "?p"}
  fill: {do: touch, at: "?tap", seconds: 4}
  water: {do: touch, at: "?plant", seconds: 4}
  wash: {do: rub, at: "?tap", seconds: 16}
  wipe: {do: rub, at: "?f", seconds: 35}
  mop_up: {do: rub, at: "?f", seconds: 25}
  cook: {do: touch, at: "?i", seconds: 80}
  start: {do: touch, at: "?f", seconds: 1}
  boil: {do: touch, at: "?k", seconds: 1}
  brew: {do: touch, at: "?k", seconds: 8}
  charge: {do: park, at: "?f", seconds: 110}
  # The robot must be in the room to see that these waits have ended.
  wait_for: &watch
    {do: wait, at: "?f", needs: "(exists (?r - room) (and (agent_at ?r) (in_room ?f ?r)))"}
  chill: *watch
  wait_to_boil:
    do: wait
    at: "?k"
    needs: (exists (?f - fixture ?r - room) (and (on_surface ?k ?f) (in_room ?f ?r) (agent_at ?r)))

# `size` is the depth, width and height, in metres. A part is [shape, size, position, colour],
# optionally followed by its colours in other states. Positions are measured from the point on the
# floor at the middle of the front.
furniture:
  - {kinds: [floor], build: floor}
  - {kinds: [rug], build: floor, parts: [[box, [1.0, 1.4, 0.006], [0, 0, 0.003], indianred]]}
  - {kinds: [counter, washstand], build: block, size: [0.55, 1.5, 0.85], colour: "#7fa39b", front: "#e8e4da"}
  - {kinds: [table], build: table, size: [0.7, 1.3, 0.74], colour: saddlebrown, front: peru}
  - {kinds: [coffee_table, bench], build: table, size: [0.55, 1.1, 0.42], colour: "#5a3b22", front: "#9a6a3e"}
  - {kinds: [desk], build: table, size: [0.6, 1.1, 0.74], colour: dimgray, front: burlywood}
  - {kinds: [shoe_rack, tv_stand, dish_rack], build: table, size: [0.32, 0.9, 0.4], colour: "#5a3b22", front: tan}
  - {kinds: [towel_rack], build: table, size: [0.3, 0.7, 0.8], colour: silver, front: gainsboro}
  - {kinds: [bookshelf, shelf], build: cabinet, size: [0.32, 0.94, 1.2], colour: sienna}
  - kinds: [chair]
    build: table
    size: [0.48, 0.46, 0.45]
    back: 0.06
    front: peru
    parts: [[box, [0.05, 0.46, 0.45], [-0.455, 0, 0.68], peru]]
  - kinds: [sofa]
    build: block
    size: [0.75, 1.7, 0.42]
    back: 0.2
    colour: "#2f5d7c"
    front: "#4a81a6"
    parts:
      - [box, [0.2, 1.7, 0.42], [-0.65, 0, 0.63], "#2f5d7c"]
      - [box, [0.56, 0.05, 0.58], [-0.27, 0.84, 0.29], "#2f5d7c"]
      - [box, [0.56, 0.05, 0.58], [-0.27, -0.84, 0.29], "#2f5d7c"]
  - kinds: [bed]
    build: block
    size: [1.0, 2.0, 0.45]
    colour: "#6b4630"
    front: "#b56576"
    parts:
      - [box, [1.0, 0.05, 0.85], [-0.5, 1.0, 0.425], "#6b4630"]
      - [box, [0.98, 0.55, 0.004], [-0.5, 0.7, 0.452], white]
      - [ball, [0.45, 0.36, 0.16], [-0.72, 0.76, 0.5], ghostwhite]
  - kinds: [resident]
    build: table
    size: [1.0, 1.1, 0.6]
    back: 0.5
    colour: "#5a3b22"
    front: wheat
    parts:
      - [box, [0.1, 0.6, 1.0], [-0.95, 0, 0.5], darkolivegreen]
      - [ball, [0.26, 0.44, 0.7], [-0.76, 0, 0.78], crimson]
      - [ball, [0.21, 0.2, 0.24], [-0.74, 0, 1.22], "#d9a47e"]
      - [ball, [0.22, 0.22, 0.2], [-0.77, 0, 1.27], "#4a3222"]
      - [box, [0.26, 0.07, 0.07], [-0.63, 0.22, 0.66], crimson]
      - [box, [0.26, 0.07, 0.07], [-0.63, -0.22, 0.66], crimson]
      - [box, [0.12, 0.3, 0.5], [-0.45, 0, 0.25], midnightblue]

  - {kinds: [cupboard], build: cabinet, size: [0.42, 0.72, 1.2], colour: "#d8c7a3", front: "#7fa39b"}
  - {kinds: [wardrobe], build: cabinet, size: [0.5, 0.72, 1.5], colour: "#6b4630", front: "#94653f"}
  - {kinds: [cabinet], build: cabinet, size: [0.38, 0.5, 1.2], colour: white, front: lightsteelblue}
  - {kinds: [drawer, nightstand], build: drawer, size: [0.45, 0.78, 0.8], colour: "#d8c7a3", front: "#7fa39b"}
  - {kinds: [filing_cabinet], build: drawer, size: [0.45, 0.56, 0.9], colour: gray, front: darkgray}
  - {kinds: [toy_box], build: tub, size: [0.48, 0.7, 0.4], colour: tomato, front: gold}
  - {kinds: [bin], build: tub, size: [0.48, 0.48, 0.55], colour: darkslategray, front: black}
  - {kinds: [laundry_basket], build: tub, size: [0.48, 0.48, 0.55], colour: tan, front: wheat}
  - {kinds: [sink], build: tub, size: [0.5, 0.7, 0.85], colour: whitesmoke, front: silver}
  - {kinds: [bathtub], build: tub, size: [0.75, 1.6, 0.5], colour: white, front: powderblue}
  - kinds: [shower]
    build: tub
    size: [0.8, 0.8, 0.15]
    colour: white
    front: powderblue
    parts: [[cylinder, [0.03, 0.03, 1.4], [-0.76, 0, 0.75], silver], [cylinder, [0.2, 0.2, 0.03], [-0.66, 0, 1.45], silver]]
  - kinds: [toilet]
    build: ornament
    size: [0.62, 0.4, 0.42]
    parts: [[cylinder, [0.4, 0.4, 0.42], [-0.21, 0, 0.21], white], [box, [0.2, 0.4, 0.8], [-0.52, 0, 0.4], white]]
  - kinds: [fridge]
    build: cabinet
    size: [0.55, 0.72, 1.5]
    colour: "#f4f7fa"
    front: "#cfd8df"
    front_parts: [[box, [0.005, 0.7, 0.015], [0.04, 0, 1.05], gray]]
  - kinds: [oven, microwave]
    build: cabinet
    size: [0.55, 0.6, 0.85]
    colour: "#55585c"
    front: silver
    front_parts: [[box, [0.005, 0.44, 0.36], [0.04, 0, 0.42], black, {switched_on: orangered, running: orangered}]]
  - kinds: [dishwasher]
    build: cabinet
    size: [0.55, 0.72, 0.85]
    colour: gainsboro
    front: lightgray
    front_parts: [[box, [0.005, 0.5, 0.06], [0.04, 0, 0.76], "#333", {running: lime}]]
  - kinds: [washing_machine]
    build: cabinet
    size: [0.55, 0.72, 0.85]
    colour: white
    front_parts: [[disc, [0.02, 0.4, 0.4], [0.04, 0, 0.42], slategray, {running: dodgerblue}]]
  - kinds: [stove]
    build: block
    size: [0.55, 0.6, 0.85]
    colour: whitesmoke
    front: "#8b8f94"
    parts:
      - [cylinder, [0.19, 0.19, 0.006], [-0.13, 0.15, 0.853], black, {switched_on: red}]
      - [cylinder, [0.19, 0.19, 0.006], [-0.13, -0.15, 0.853], black, {switched_on: red}]
      - [cylinder, [0.19, 0.19, 0.006], [-0.38, 0.15, 0.853], black, {switched_on: red}]
      - [cylinder, [0.19, 0.19, 0.006], [-0.38, -0.15, 0.853], black, {switched_on: red}]
  - kinds: [tap]
    build: block
    size: [0.5, 0.6, 0.75]
    colour: whitesmoke
    front: white
    work_at: [-0.22, 0, 0.78]
    parts:
      - [cylinder, [0.38, 0.38, 0.006], [-0.23, 0, 0.753], darkgray, {switched_on: deepskyblue}]
      - [cylinder, [0.04, 0.04, 0.42], [-0.46, 0, 0.96], silver]
      - [box, [0.24, 0.04, 0.03], [-0.35, 0, 1.16], silver, {switched_on: deepskyblue}]
  - kinds: [toaster, coffee_maker]
    build: table
    size: [0.4, 0.45, 0.75]
    back: 0.2
    parts: [[box, [0.18, 0.28, 0.2], [-0.3, 0, 0.85], silver, {switched_on: orangered}]]
  - kinds: [heater]
    build: ornament
    size: [0.16, 0.7, 0.6]
    parts:
      - [box, [0.15, 0.7, 0.6], [-0.085, 0, 0.3], gainsboro]
      - [box, [0.1, 0.58, 0.01], [-0.085, 0, 0.6], gray, {switched_on: orangered}]
      - [box, [0.01, 0.58, 0.3], [-0.008, 0, 0.26], gray, {switched_on: orangered}]
  - kinds: [light]
    build: ornament
    size: [0.06, 0.24, 1.4]
    parts:
      - [box, [0.06, 0.16, 0.14], [-0.03, 0, 0.9], darkgray]
      - [ball, [0.22, 0.22, 0.22], [0, 0, 1.42], "#77756c", {switched_on: "#fff23d"}]
  - kinds: [lamp]
    build: ornament
    size: [0.3, 0.3, 1.3]
    parts:
      - [cylinder, [0.28, 0.28, 0.03], [-0.15, 0, 0.015], black]
      - [cylinder, [0.03, 0.03, 1.1], [-0.15, 0, 0.55], black]
      - [box, [0.15, 0.12, 0.03], [-0.07, 0.02, 0.9], black]
      - [cylinder, [0.3, 0.3, 0.24], [-0.15, 0, 1.18], "#8a7f6a", {switched_on: "#ffd75e"}]
  - kinds: [tv]
    build: block
    size: [0.35, 1.0, 0.45]
    back: 0.1
    colour: "#3d2c1e"
    parts:
      - [box, [0.05, 0.96, 0.58], [-0.3, 0, 0.77], black]
      - [box, [0.01, 0.9, 0.52], [-0.272, 0, 0.77], "#23272b", {switched_on: "#59c3ff"}]
  - kinds: [computer]
    build: table
    size: [0.5, 0.7, 0.72]
    back: 0.25
    colour: dimgray
    front: lightgray
    parts:
      - [box, [0.04, 0.52, 0.34], [-0.42, 0, 0.92], black]
      - [box, [0.01, 0.48, 0.3], [-0.398, 0, 0.92], "#23272b", {switched_on: "#59c3ff"}]
      - [box, [0.12, 0.38, 0.015], [-0.3, 0, 0.728], "#333"]
  - kinds: [stereo, radio]
    build: block
    size: [0.3, 0.55, 0.7]
    colour: "#2b2b2e"
    parts:
      - [disc, [0.01, 0.2, 0.2], [0, 0.14, 0.3], gray, {switched_on: springgreen}]
      - [disc, [0.01, 0.2, 0.2], [0, -0.14, 0.3], gray, {switched_on: springgreen}]
  - kinds: [charger]
    build: ornament
    size: [0.14, 0.45, 0.3]
    parts: [[box, [0.14, 0.45, 0.3], [-0.07, 0, 0.15], "#2b2b2e"], [box, [0.08, 0.3, 0.01], [-0.07, 0, 0.3], limegreen]]
  - kinds: [plant]
    build: ornament
    size: [0.4, 0.4, 0.7]
    parts:
      - [cylinder, [0.28, 0.28, 0.3], [-0.2, 0, 0.15], chocolate]
      - [ball, [0.4, 0.4, 0.32], [-0.2, 0, 0.46], forestgreen, {dry: "#a8983f"}]
      - [ball, [0.26, 0.26, 0.26], [-0.22, 0.03, 0.62], limegreen, {dry: "#c2ad55"}]
  - kinds: [window]
    build: panel
    size: [0.06, 1.1, 1.4]
    front: lightcyan
    work_at: [0.12, 0, 0.9]
    parts: [[box, [0.03, 1.1, 0.93], [-0.045, 0, 0.975], white], [box, [0.02, 1.04, 0.85], [-0.03, 0, 0.975], deepskyblue]]
  - kinds: [curtain]
    build: panel
    size: [0.06, 1.2, 1.45]
    front: "#a23b4c"
    parts: [[box, [0.02, 0.52, 0.75], [-0.04, -0.3, 1.0], skyblue], [box, [0.03, 1.2, 0.03], [0, 0, 1.46], "#5a3b22"]]

# No side of an item is longer than 0.2 m. A part's position is measured from the item's centre.
items:
  - kinds: [cup, mug, glass]
    shape: cylinder
    size: [0.09, 0.09, 0.1]
    colour: "#e63946"
    parts:
      - [box, [0.035, 0.012, 0.06], [0.055, 0, 0], "#e63946"]
      - [cylinder, [0.075, 0.075, 0.002], [0, 0, 0.05], white, {filled_with_liquid: deepskyblue}]
  - kinds: [watering_can, kettle]
    shape: cylinder
    size: [0.12, 0.12, 0.14]
    colour: seagreen
    when: {switched_on: orangered}
    parts:
      - [box, [0.07, 0.02, 0.02], [0.08, 0, 0.04], seagreen]
      - [cylinder, [0.09, 0.09, 0.002], [0, 0, 0.07], black, {filled_with_liquid: deepskyblue}]
  - {kinds: [plate, cutting_board], shape: cylinder, size: [0.19, 0.19, 0.025], colour: white}
  - {kinds: [bowl, colander, pot], shape: cylinder, size: [0.15, 0.15, 0.07], colour: royalblue}
  - {kinds: [pan], shape: cylinder, size: [0.16, 0.16, 0.04], colour: "#222", parts: [[box, [0.07, 0.02, 0.015], [0.1, 0, 0.01], black]]}
  - {kinds: [fork, spoon, needle, razor], size: [0.16, 0.035, 0.02], colour: silver}
  - {kinds: [knife, scissors], size: [0.17, 0.035, 0.02], colour: silver, parts: [[box, [0.07, 0.04, 0.022], [0.05, 0, 0], red]]}
  - {kinds: [milk, yoghurt], size: [0.08, 0.08, 0.18], colour: white, parts: [[box, [0.082, 0.082, 0.06], [0, 0, 0.01], dodgerblue]]}
  - {kinds: [juice], size: [0.08, 0.08, 0.17], colour: darkorange}
  - {kinds: [lemonade, oil, beer, wine], shape: cylinder, size: [0.08, 0.08, 0.17], colour: yellow}
  - {kinds: [bleach, detergent, shampoo, mouthwash, dish_soap], shape: cylinder, size: [0.09, 0.09, 0.18], colour: turquoise, parts: [[cylinder, [0.04, 0.04, 0.02], [0, 0, 0.09], red]]}
  - {kinds: [medicine, salt, jam, peanut_butter, tea, coffee], shape: cylinder, size: [0.06, 0.06, 0.09], colour: orange, parts: [[cylinder, [0.062, 0.062, 0.02], [0, 0, 0.04], white]]}
  - {kinds: [can], shape: cylinder, size: [0.07, 0.07, 0.12], colour: red}
  - {kinds: [wrapper], shape: ball, size: [0.12, 0.09, 0.05], colour: magenta}
  - {kinds: [cheese, butter, sponge, soap], size: [0.12, 0.09, 0.05], colour: gold}
  - {kinds: [egg], shape: ball, size: [0.07, 0.055, 0.055], colour: antiquewhite, when: {cooked: gold}}
  - {kinds: [steak, chicken, fish, bacon, turkey, pizza], shape: ball, size: [0.17, 0.12, 0.04], colour: indianred, when: {cooked: saddlebrown}}
  - {kinds: [apple], shape: ball, size: [0.09, 0.09, 0.085], colour: yellowgreen}
  - {kinds: [orange, onion, kiwi, carrot, vegetable], shape: ball, size: [0.09, 0.09, 0.085], colour: darkorange}
  - {kinds: [banana], shape: ball, size: [0.18, 0.05, 0.04], colour: yellow}
  - {kinds: [bread, biscuit, donut, pasta, rice, noodles], shape: ball, size: [0.14, 0.1, 0.06], colour: burlywood}
  - {kinds: [cake, ice_cream], shape: cylinder, size: [0.16, 0.16, 0.08], colour: pink, parts: [[ball, [0.03, 0.03, 0.03], [0, 0, 0.045], red]]}
  - {kinds: [chocolate], size: [0.14, 0.07, 0.02], colour: "#4a2511"}
  - {kinds: [book, folder], size: [0.17, 0.12, 0.04], colour: darkgreen, parts: [[box, [0.172, 0.115, 0.028], [0, 0.004, 0], ivory]]}
  - {kinds: [magazine, newspaper, letter], size: [0.18, 0.13, 0.02], colour: hotpink}
  - {kinds: [puzzle, board_game, cards], size: [0.16, 0.14, 0.05], colour: mediumpurple}
  - {kinds: [toy], shape: ball, size: [0.12, 0.12, 0.13], colour: goldenrod, parts: [[ball, [0.08, 0.08, 0.08], [0.02, 0, 0.07], goldenrod]]}
  - {kinds: [remote, comb, toothbrush, toothpaste, pencil], size: [0.16, 0.05, 0.025], colour: black}
  - {kinds: [laptop, iron, hairdryer], size: [0.18, 0.13, 0.04], colour: slategray, when: {switched_on: orangered}}
  - {kinds: [cushion], shape: ball, size: [0.2, 0.2, 0.09], colour: orange}
  - {kinds: [blanket, sheet], size: [0.19, 0.16, 0.07], colour: mediumorchid}
  - {kinds: [towel], size: [0.19, 0.15, 0.05], colour: skyblue}
  - {kinds: [sock, gloves, underwear], size: [0.15, 0.06, 0.03], colour: white, parts: [[box, [0.05, 0.05, 0.03], [0.05, 0.05, 0], red]]}
  - kinds: [shirt, jacket, trousers, dress, skirt, pyjamas, scarf, hat]
    size: [0.18, 0.13, 0.04]
    colour: steelblue
    parts: [[box, [0.06, 0.2, 0.035], [0.06, 0, 0], steelblue]]
  - {kinds: [shoe], size: [0.19, 0.08, 0.04], colour: "#3b2412", parts: [[box, [0.08, 0.08, 0.04], [-0.055, 0, 0.04], "#3b2412"]]}
