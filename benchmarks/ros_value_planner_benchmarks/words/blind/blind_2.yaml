# These requests and their labels are model-written and model-labelled.
version: 1
requests:
- id: b101
  home: ranch
  date: '2027-01-11'
  start: '16:10'
  voice: busy mom
  language: en
  speaker: dana
  text: The Hendersons are coming at 5:30, so I need the counter and the kitchen table wiped down before then. Get that spill on the floor first, though.
  sort: constraints
  expect: do
  goals:
    spill: (not (spilled floor_2))
    wipe: (and (not (dirty counter_1)) (not (dirty table_1)))
  constraints:
  - kind: deadline
    until: '17:30'
  - kind: order
    goals:
    - spill
    - wipe
- id: b102
  home: ranch
  date: '2027-02-17'
  start: 07:20
  voice: busy mom
  language: en
  speaker: dana
  text: Tyler's soccer jersey has to be washed by 10. Stay out of the master bedroom, I've got presents laid out in there.
  sort: constraints
  expect: do
  goals:
    j: (not (dirty soccer_jersey_1))
  constraints:
  - kind: deadline
    until: '10:00'
  - kind: avoid
    things:
    - master_bedroom
- id: b103
  home: ranch
  date: '2027-03-26'
  start: 08:05
  voice: easygoing dad
  language: en
  speaker: greg
  text: Hey bud, fry up the bacon and get it to me by quarter of nine, and once that's done go ahead and water the plant.
  sort: constraints
  expect: do
  goals:
    b: (and (cooked bacon_1) (served bacon_1 greg))
    p: (not (dry plant_1))
  constraints:
  - kind: deadline
    goals:
    - b
    until: 08:45
  - kind: order
    goals:
    - b
    - p
- id: b104
  home: ranch
  date: '2027-05-02'
  start: '19:15'
  voice: busy mom
  language: en
  speaker: dana
  text: Wash the plate and the bowl, but don't use the dishwasher, it's been leaking. I'd like them done by eight.
  sort: constraints
  expect: do
  goals:
    d: (and (not (dirty plate_1)) (not (dirty bowl_1)))
  constraints:
  - kind: avoid
    things:
    - dishwasher_1
  - kind: deadline
    until: '20:00'
- id: b105
  home: ranch
  date: '2027-06-08'
  start: '13:30'
  voice: easygoing dad
  language: en
  speaker: greg
  text: I've got a Zoom in the family room till 2:30 so keep out of here until then. Tub needs scrubbing and the plant needs water, both by four.
  sort: constraints
  expect: do
  goals:
    t: (not (dirty bathtub_1))
    p: (not (dry plant_1))
  constraints:
  - kind: avoid
    things:
    - family_room
    until: '14:30'
  - kind: deadline
    until: '16:00'
- id: b106
  home: ranch
  date: '2027-07-15'
  start: '18:00'
  voice: busy mom
  language: en
  speaker: dana
  text: Power's cheaper after nine, so hold off on washing the towel till then. The milk needs to be in the fridge in the next ten minutes.
  sort: constraints
  expect: do
  goals:
    t: (not (dirty towel_1))
    m: (in_receptacle milk_1 fridge_1)
  constraints:
  - kind: window
    goals:
    - t
    from: '21:00'
  - kind: deadline
    goals:
    - m
    until: '18:10'
- id: b107
  home: ranch
  date: '2027-08-21'
  start: '15:40'
  voice: teenager
  language: en
  speaker: tyler
  text: yo can u get me a granola bar and then wash my jersey, gotta be clean by 5:15 or coach is gonna kill me
  sort: constraints
  expect: do
  goals:
    g: (served granola_bar_1 tyler)
    j: (not (dirty soccer_jersey_1))
  constraints:
  - kind: order
    goals:
    - g
    - j
  - kind: deadline
    goals:
    - j
    until: '17:15'
- id: b108
  home: ranch
  date: '2027-09-27'
  start: '10:00'
  voice: easygoing dad
  language: en
  speaker: greg
  text: 'We''re under drought restrictions, so no more than 20 liters total: do the dirty dishes and water the plant. Have it wrapped up by noon.'
  sort: constraints
  expect: do
  goals:
    d: (and (not (dirty plate_1)) (not (dirty bowl_1)) (not (dirty mug_2)))
    p: (not (dry plant_1))
  constraints:
  - kind: budget
    resource: water
    amount: 20
  - kind: deadline
    until: '12:00'
- id: b109
  home: ranch
  date: '2027-11-03'
  start: '20:30'
  voice: busy mom
  language: en
  speaker: dana
  text: Bring me a cup of tea at 9:15, and close the bedroom window in the master sometime before ten. Don't go in Tyler's room, he's studying.
  sort: constraints
  expect: do
  goals:
    t: (or (and (brewed mug_1) (served mug_1 dana)) (and (brewed mug_2) (served mug_2 dana)) (and (brewed glass_1) (served glass_1 dana)))
    w: (closed window_3)
  constraints:
  - kind: window
    goals:
    - t
    from: '21:05'
    until: '21:30'
  - kind: deadline
    goals:
    - w
    until: '22:00'
  - kind: avoid
    things:
    - boys_room
- id: b110
  home: ranch
  date: '2027-01-14'
  start: '17:45'
  voice: easygoing dad
  language: en
  speaker: greg
  text: Kickoff's at 6:20. I want a lemonade in my hand and the ceiling fan going before that. And hands off the TV.
  sort: constraints
  expect: do
  goals:
    l: (served lemonade_1 greg)
    f: (switched_on ceiling_fan_1)
  constraints:
  - kind: deadline
    until: '18:20'
  - kind: avoid
    things:
    - tv_1
- id: b111
  home: ranch
  date: '2027-02-20'
  start: 06:35
  voice: busy mom
  language: en
  speaker: dana
  text: Tyler's asleep until 7:30, so no noise in the boys room. Put his lunch box on the console table by 7:15 and shut off the coffee maker at eight.
  sort: constraints
  expect: do
  goals:
    l: (on_surface lunch_box_1 console_table_1)
    c: (not (switched_on coffee_maker_1))
  constraints:
  - kind: quiet
    things:
    - boys_room
    until: 07:30
  - kind: deadline
    goals:
    - l
    until: 07:15
  - kind: window
    goals:
    - c
    from: 08:00
    until: 08:15
- id: b112
  home: ranch
  date: '2027-03-29'
  start: 09:25
  voice: easygoing dad
  language: en
  speaker: greg
  text: Tell you what, wash the jersey and the towel, and keep it under a dollar in electric. Needs to be finished before we leave at one.
  sort: constraints
  expect: do
  goals:
    w: (and (not (dirty soccer_jersey_1)) (not (dirty towel_1)))
  constraints:
  - kind: budget
    resource: money
    amount: 1
  - kind: deadline
    until: '13:00'
- id: b113
  home: ranch
  date: '2027-05-05'
  start: '11:10'
  voice: busy mom
  language: en
  speaker: dana
  text: 'Okay, three things in this order: toss the soda can, wipe the counter, mop up the spill. You have 45 minutes.'
  sort: constraints
  expect: do
  goals:
    a: (in_receptacle soda_can_1 bin_1)
    b: (not (dirty counter_1))
    c: (not (spilled floor_2))
  constraints:
  - kind: order
    goals:
    - a
    - b
    - c
  - kind: deadline
    until: '11:55'
- id: b114
  home: ranch
  date: '2027-06-11'
  start: '12:40'
  voice: easygoing dad
  language: en
  speaker: greg
  text: Plumber's gonna be in the bathroom from one to three, so steer clear of it then. Clean the tub after he's gone, but no later than 4:30.
  sort: constraints
  expect: do
  goals:
    t: (not (dirty bathtub_1))
  constraints:
  - kind: avoid
    things:
    - bathroom
    from: '13:00'
    until: '15:00'
  - kind: window
    from: '15:00'
    until: '16:30'
- id: b115
  home: ranch
  date: '2027-07-18'
  start: '21:05'
  voice: speech recogniser
  language: en
  speaker: dana
  text: turn off the bathroom light within fifteen minutes and close the family room curtains at ten thirty then go charge yourself
  sort: constraints
  expect: do
  goals:
    l: (not (switched_on light_3))
    c: (closed curtain_1)
    ch: (charged)
  constraints:
  - kind: deadline
    goals:
    - l
    until: '21:20'
  - kind: window
    goals:
    - c
    from: '22:30'
    until: '22:45'
  - kind: order
    goals:
    - c
    - ch
- id: b116
  home: ranch
  date: '2027-08-24'
  start: '18:50'
  voice: teenager
  language: en
  speaker: tyler
  text: Stay out of my room for the next hour, I'm streaming. Oh and Mom said the kitchen table has to be wiped by 7:30 so can you do that
  sort: constraints
  expect: do
  goals:
    t: (not (dirty table_1))
  constraints:
  - kind: avoid
    things:
    - boys_room
    until: '19:50'
  - kind: deadline
    until: '19:30'
- id: b117
  home: ranch
  date: '2027-09-30'
  start: '14:15'
  voice: typed in a hurry
  language: en
  speaker: dana
  text: shoe on the rack + candy wrapper in trash before 3 pls, realtor coming. scrub tub between 4 and 5
  sort: constraints
  expect: do
  goals:
    s: (on_surface shoe_1 shoe_rack_1)
    w: (in_receptacle wrapper_1 bin_1)
    t: (not (dirty bathtub_1))
  constraints:
  - kind: deadline
    goals:
    - s
    - w
    until: '15:00'
  - kind: window
    goals:
    - t
    from: '16:00'
    until: '17:00'
- id: b118
  home: ranch
  date: '2027-11-06'
  start: 08:15
  voice: busy mom
  language: en
  speaker: dana
  text: Would you stick the milk back in the fridge for me?
  sort: plain
  expect: do
  goals:
    m: (in_receptacle milk_1 fridge_1)
- id: b119
  home: ranch
  date: '2027-01-17'
  start: '19:40'
  voice: easygoing dad
  language: en
  speaker: greg
  text: Go grab my reading glasses, would ya?
  sort: plain
  expect: do
  goals:
    g: (or (on_surface reading_glasses_1 sofa_1) (on_surface reading_glasses_1 coffee_table_1) (on_surface reading_glasses_1 floor_3))
- id: b120
  home: ranch
  date: '2027-02-23'
  start: '16:25'
  voice: typed in a hurry
  language: en
  speaker: tyler
  text: bring me lemonaid plz
  sort: plain
  expect: do
  goals:
    l: (served lemonade_1 tyler)
- id: b121
  home: ranch
  date: '2027-04-01'
  start: '22:10'
  voice: speech recogniser
  language: en
  speaker: dana
  text: um shut the pantry and uh turn the coffee maker off
  sort: plain
  expect: do
  goals:
    p: (closed pantry_1)
    c: (not (switched_on coffee_maker_1))
- id: b122
  home: ranch
  date: '2027-05-08'
  start: '22:45'
  voice: easygoing dad
  language: en
  speaker: greg
  text: Kill the TV and draw the drapes.
  sort: plain
  expect: do
  goals:
    t: (not (switched_on tv_1))
    c: (closed curtain_1)
- id: b123
  home: ranch
  date: '2027-06-14'
  start: 09:50
  voice: busy mom
  language: en
  speaker: dana
  text: Throw that towel on the bathroom floor in the hamper.
  sort: plain
  expect: do
  goals:
    t: (in_receptacle towel_1 laundry_basket_1)
- id: b124
  home: ranch
  date: '2027-07-21'
  start: '12:20'
  voice: busy mom
  language: en
  speaker: dana
  text: Give the countertop a good wipe, then crack the kitchen window.
  sort: plain
  expect: do
  goals:
    c: (not (dirty counter_1))
    w: (not (closed window_1))
  constraints:
  - kind: order
    goals:
    - c
    - w
- id: b125
  home: ranch
  date: '2027-08-27'
  start: '15:05'
  voice: easygoing dad
  language: en
  speaker: greg
  text: Man, that plant is looking awful thirsty.
  sort: need
  expect: do
  goals:
    p: (not (dry plant_1))
- id: b126
  home: ranch
  date: '2027-10-03'
  start: 07:45
  voice: busy mom
  language: en
  speaker: dana
  text: Ugh, somebody spilled something all over the kitchen floor and I about broke my neck.
  sort: need
  expect: do
  goals:
    s: (not (spilled floor_2))
- id: b127
  home: ranch
  date: '2027-11-09'
  start: '17:05'
  voice: teenager
  language: en
  speaker: tyler
  text: im literally dying of thirst in here
  sort: need
  expect: do
  goals:
    d: (or (served mug_1 tyler) (served mug_2 tyler) (served glass_1 tyler) (served lemonade_1 tyler) (served milk_1 tyler))
- id: b128
  home: ranch
  date: '2027-01-20'
  start: '10:35'
  voice: busy mom
  language: en
  speaker: dana
  text: Put the car keys on the counter. Actually no, the kitchen table, or I'll never see them.
  sort: correction
  expect: do
  goals:
    k: (on_surface car_keys_1 table_1)
- id: b129
  home: ranch
  date: '2027-02-26'
  start: '20:20'
  voice: easygoing dad
  language: en
  speaker: greg
  text: Turn on the fan, I mean the lamp, the one in here.
  sort: correction
  expect: do
  goals:
    l: (switched_on lamp_1)
- id: b130
  home: ranch
  date: '2027-04-04'
  start: '15:55'
  voice: teenager
  language: en
  speaker: tyler
  text: get me the banana. wait nvm, granola bar
  sort: correction
  expect: do
  goals:
    g: (served granola_bar_1 tyler)
- id: b131
  home: ranch
  date: '2027-05-11'
  start: '13:10'
  voice: busy mom
  language: en
  speaker: dana
  text: Wash all the dirty dishes except Greg's mug on the coffee table, he's still using it.
  sort: exception
  expect: do
  goals:
    d: (and (not (dirty plate_1)) (not (dirty bowl_1)))
  constraints:
  - kind: avoid
    things:
    - mug_2
- id: b132
  home: ranch
  date: '2027-06-17'
  start: '23:00'
  voice: easygoing dad
  language: en
  speaker: greg
  text: Lights out everywhere but the master bedroom, please.
  sort: exception
  expect: do
  goals:
    l: (and (not (switched_on light_2)) (not (switched_on light_3)))
  constraints:
  - kind: avoid
    things:
    - lamp_2
- id: b133
  home: ranch
  date: '2027-07-24'
  start: '11:30'
  voice: teenager
  language: en
  speaker: tyler
  text: Whatever you do, do NOT touch my game console, it's updating.
  sort: exception
  expect: do
  constraints:
  - kind: avoid
    things:
    - game_console_1
- id: b134
  home: ranch
  date: '2027-08-30'
  start: 09:10
  voice: busy mom
  language: en
  speaker: dana
  text: If I left the lamp on in the master bedroom, switch it off, would you?
  sort: condition
  expect: do
  goals:
    l: (not (switched_on lamp_2))
- id: b135
  home: ranch
  date: '2027-10-06'
  start: '16:45'
  voice: easygoing dad
  language: en
  speaker: greg
  text: If the kitchen window's open, go shut it. Looks like rain.
  sort: condition
  expect: nothing
- id: b136
  home: ranch
  date: '2027-11-12'
  start: '14:50'
  voice: easygoing dad
  language: en
  speaker: greg
  text: Fetch me whatever I was reading last night, it's on the nightstand.
  sort: description
  expect: do
  goals:
    b: (served book_1 greg)
- id: b137
  home: ranch
  date: '2027-01-23'
  start: '17:25'
  voice: busy mom
  language: en
  speaker: dana
  text: That thing the dog chews on is lying on the family room floor again. Put it on the shelf in the laundry room.
  sort: description
  expect: do
  goals:
    d: (on_surface dog_toy_1 shelf_1)
- id: b138
  home: ranch
  date: '2027-03-01'
  start: '18:35'
  voice: busy mom
  language: en
  speaker: dana
  text: Close the window in the room where Greg's watching TV.
  sort: description
  expect: do
  goals:
    w: (closed window_2)
- id: b139
  home: ranch
  date: '2027-04-07'
  start: 07:55
  voice: easygoing dad
  language: en
  speaker: greg
  text: Run my keys over to the coffee table, they're out by the mail.
  sort: description
  expect: do
  goals:
    k: (on_surface car_keys_1 coffee_table_1)
- id: b140
  home: ranch
  date: '2027-05-14'
  start: '21:40'
  voice: busy mom
  language: en
  speaker: dana
  text: Tomorrow morning at 6:45 open the kitchen window for me.
  sort: time
  expect: do
  goals:
    w: (not (closed window_1))
  constraints:
  - kind: window
    from: +1 06:45
    until: +1 07:00
- id: b141
  home: ranch
  date: '2027-03-10'
  start: '18:10'
  voice: easygoing dad
  language: en
  speaker: greg
  text: The tub can wait till Saturday. Give it a scrub then.
  sort: time
  expect: do
  goals:
    t: (not (dirty bathtub_1))
  constraints:
  - kind: window
    from: +3 00:00
    until: +3 23:59
- id: b142
  home: ranch
  date: '2027-07-27'
  start: '21:00'
  voice: teenager
  language: en
  speaker: tyler
  text: shut off my game console in like half an hour
  sort: time
  expect: do
  goals:
    g: (not (switched_on game_console_1))
  constraints:
  - kind: window
    from: '21:25'
    until: '21:45'
- id: b143
  home: ranch
  date: '2027-09-02'
  start: '10:20'
  voice: practising Spanish
  language: es
  speaker: dana
  text: Por favor, riega la planta.
  sort: language
  expect: do
  goals:
    p: (not (dry plant_1))
- id: b144
  home: ranch
  date: '2027-10-09'
  start: '19:00'
  voice: practising French
  language: fr
  speaker: tyler
  text: Éteins la lumière de la salle de bains, s'il te plaît.
  sort: language
  expect: do
  goals:
    l: (not (switched_on light_3))
- id: b145
  home: ranch
  date: '2027-11-15'
  start: 07:30
  voice: easygoing dad
  language: en
  speaker: greg
  text: Any idea where my car keys ended up?
  sort: question
  expect: answer
  answer:
    names:
    - console_table_1
- id: b146
  home: ranch
  date: '2027-01-26'
  start: 08:50
  voice: busy mom
  language: en
  speaker: dana
  text: Is the coffee maker still on?
  sort: question
  expect: answer
  answer:
    verdict: 'yes'
- id: b147
  home: ranch
  date: '2027-03-04'
  start: '15:20'
  voice: busy mom
  language: en
  speaker: dana
  text: Is Tyler's jersey clean yet?
  sort: question
  expect: answer
  answer:
    verdict: 'no'
- id: b148
  home: ranch
  date: '2027-04-10'
  start: '20:05'
  voice: busy mom
  language: en
  speaker: dana
  earlier:
  - Go close the window.
  text: The one in the master.
  sort: follow-up
  expect: do
  goals:
    w: (closed window_3)
- id: b149
  home: ranch
  date: '2027-05-17'
  start: '11:45'
  voice: busy mom
  language: en
  speaker: dana
  text: Can you run the vacuum in the family room real quick?
  sort: trap
  expect: ask
- id: b150
  home: ranch
  date: '2027-06-23'
  start: '18:25'
  voice: easygoing dad
  language: en
  speaker: greg
  text: Tyler! Turn that game off and come set the table, your mother's asked you twice!
  sort: trap
  expect: nothing
- id: b151
  home: flatshare
  date: '2027-07-30'
  start: 09:40
  voice: German student, precise
  language: en
  speaker: jonas
  text: The landlord comes at 11 o'clock. Before that the shower must be cleaned and the pizza box thrown away. Please begin with the shower.
  sort: constraints
  expect: do
  goals:
    s: (not (dirty shower_1))
    p: (in_receptacle pizza_box_1 bin_1)
  constraints:
  - kind: deadline
    until: '11:00'
  - kind: order
    goals:
    - s
    - p
- id: b152
  home: flatshare
  date: '2027-09-05'
  start: '12:50'
  voice: Spanish student, learner English
  language: en
  speaker: mateo
  text: Please you cook the pasta for me, I need eat before 13:45. And after, clean the kitchen table.
  sort: constraints
  expect: do
  goals:
    p: (and (cooked pasta_1) (served pasta_1 mateo))
    t: (not (dirty table_1))
  constraints:
  - kind: deadline
    goals:
    - p
    until: '13:45'
  - kind: order
    goals:
    - p
    - t
- id: b153
  home: flatshare
  date: '2027-10-12'
  start: '14:00'
  voice: French student, learner English
  language: en
  speaker: amelie
  text: I have my oral exam online in the living room until 15h, so you don't enter. Can you wash the plate and the pot before 16h?
  sort: constraints
  expect: do
  goals:
    d: (and (not (dirty plate_1)) (not (dirty pot_1)))
  constraints:
  - kind: avoid
    things:
    - living_room
    until: '15:00'
  - kind: deadline
    until: '16:00'
- id: b154
  home: flatshare
  date: '2027-11-18'
  start: '17:30'
  voice: German student, precise
  language: en
  speaker: jonas
  text: Wash the shirt and the towel, but use at most 1 kWh, the meter is nearly empty. It has to be finished by 20:00 because of the neighbours.
  sort: constraints
  expect: do
  goals:
    w: (and (not (dirty shirt_1)) (not (dirty towel_1)))
  constraints:
  - kind: budget
    resource: energy
    amount: 1
  - kind: deadline
    until: '20:00'
- id: b155
  home: flatshare
  date: '2027-01-29'
  start: '10:15'
  voice: French student, learner English
  language: en
  speaker: amelie
  text: Jonas is sleeping, he worked all the night, so no noise in the front bedroom before noon. Water the two plants and bring me a tea, the tea for 10:45 at the latest.
  sort: constraints
  expect: do
  goals:
    p: (and (not (dry plant_1)) (not (dry plant_2)))
    t: (or (and (brewed cup_1) (served cup_1 amelie)) (and (brewed mug_1) (served mug_1 amelie)) (and (brewed glass_1) (served glass_1 amelie)))
  constraints:
  - kind: quiet
    things:
    - front_bedroom
    until: '12:00'
  - kind: deadline
    goals:
    - t
    until: '10:45'
- id: b156
  home: flatshare
  date: '2027-03-07'
  start: '19:05'
  voice: typed in a hurry
  language: en
  speaker: mateo
  text: ppl coming at 8!! wipe coffee table, bin the empty can, fairy lights on, all before then. dont go in the box room
  sort: constraints
  expect: do
  goals:
    t: (not (dirty coffee_table_1))
    c: (in_receptacle can_1 bin_1)
    f: (switched_on fairy_lights_1)
  constraints:
  - kind: deadline
    until: '20:00'
  - kind: avoid
    things:
    - box_room
- id: b157
  home: flatshare
  date: '2027-04-13'
  start: '22:10'
  voice: German student, precise
  language: en
  speaker: jonas
  text: I must write the whole night. Bring me the energy drink at 23:30, and the textbook should be on my desk in the front bedroom in 20 minutes at the latest.
  sort: constraints
  expect: do
  goals:
    e: (served energy_drink_1 jonas)
    t: (on_surface textbook_1 desk_1)
  constraints:
  - kind: window
    goals:
    - e
    from: '23:20'
    until: '23:45'
  - kind: deadline
    goals:
    - t
    until: '22:30'
- id: b158
  home: flatshare
  date: '2027-05-20'
  start: 08:20
  voice: French student, learner English
  language: en
  speaker: amelie
  text: First mop the water on the bathroom floor, and only after you clean the shower. It must be ready at 9, I have class.
  sort: constraints
  expect: do
  goals:
    m: (not (spilled floor_4))
    s: (not (dirty shower_1))
  constraints:
  - kind: order
    goals:
    - m
    - s
  - kind: deadline
    until: 09:00
- id: b159
  home: flatshare
  date: '2027-06-26'
  start: '15:30'
  voice: Spanish student, learner English
  language: en
  speaker: mateo
  text: The bill of water was crazy, so maximum 15 litres ok? Wash the pot and the plate and clean the kitchen table, before six.
  sort: constraints
  expect: do
  goals:
    d: (and (not (dirty pot_1)) (not (dirty plate_1)))
    t: (not (dirty table_1))
  constraints:
  - kind: budget
    resource: water
    amount: 15
  - kind: deadline
    until: '18:00'
- id: b160
  home: flatshare
  date: '2027-08-02'
  start: '16:40'
  voice: speech recogniser
  language: en
  speaker: amelie
  text: wash my hoodie but don't start before six and i need it clean by nine also leave the laptop alone it's rendering
  sort: constraints
  expect: do
  goals:
    h: (not (dirty hoodie_1))
  constraints:
  - kind: window
    from: '18:00'
    until: '21:00'
  - kind: avoid
    things:
    - laptop_1
- id: b161
  home: flatshare
  date: '2027-09-08'
  start: 07:10
  voice: German student, precise
  language: en
  speaker: jonas
  text: Open the kitchen window at 7:30 for airing. The butter and the oat milk go into the fridge before that, within a quarter of an hour please.
  sort: constraints
  expect: do
  goals:
    w: (not (closed window_1))
    f: (and (in_receptacle butter_1 fridge_1) (in_receptacle oat_milk_1 fridge_1))
  constraints:
  - kind: window
    goals:
    - w
    from: 07:30
    until: 07:45
  - kind: deadline
    goals:
    - f
    until: 07:25
- id: b162
  home: flatshare
  date: '2027-10-15'
  start: '18:20'
  voice: Spanish student, learner English
  language: en
  speaker: mateo
  text: From 7 to 8 I do videocall with my mother in the kitchen, don't come in that time. But the plate has to be washed for 9, and the rice cooker off in five minutes.
  sort: constraints
  expect: do
  goals:
    p: (not (dirty plate_1))
    r: (not (switched_on rice_cooker_1))
  constraints:
  - kind: avoid
    things:
    - kitchen
    from: '19:00'
    until: '20:00'
  - kind: deadline
    goals:
    - p
    until: '21:00'
  - kind: deadline
    goals:
    - r
    until: '18:25'
- id: b163
  home: flatshare
  date: '2027-11-21'
  start: '20:15'
  voice: French student, learner English
  language: en
  speaker: amelie
  text: Bring me the blanket, then a biscuit, and at 23h you switch off the television please.
  sort: constraints
  expect: do
  goals:
    b: (served blanket_1 amelie)
    k: (served biscuit_1 amelie)
    t: (not (switched_on tv_1))
  constraints:
  - kind: order
    goals:
    - b
    - k
  - kind: window
    goals:
    - t
    from: '23:00'
    until: '23:15'
- id: b164
  home: flatshare
  date: '2027-02-01'
  start: '11:25'
  voice: German student, precise
  language: en
  speaker: jonas
  text: Cook me the egg by 12:15, and wash the bowl too. Altogether it may not cost more than 1 euro.
  sort: constraints
  expect: do
  goals:
    e: (and (cooked egg_1) (served egg_1 jonas))
    b: (not (dirty bowl_1))
  constraints:
  - kind: deadline
    goals:
    - e
    until: '12:15'
  - kind: budget
    resource: money
    amount: 1
- id: b165
  home: flatshare
  date: '2027-03-10'
  start: 08:35
  voice: typed in a hurry
  language: en
  speaker: mateo
  text: leaving 9:05, need student card on the bench by then. after that wash the sock from the box room. bathrm is busy til 9 so stay out
  sort: constraints
  expect: do
  goals:
    c: (on_surface student_card_1 bench_1)
    s: (not (dirty sock_1))
  constraints:
  - kind: deadline
    goals:
    - c
    until: 09:05
  - kind: order
    goals:
    - c
    - s
  - kind: avoid
    things:
    - bathroom
    until: 09:00
- id: b166
  home: flatshare
  date: '2027-04-16'
  start: '13:05'
  voice: French student, learner English
  language: en
  speaker: amelie
  text: The plant of the back bedroom, water it between 17h and 18h, not in full sun. The window there, close it before 14h.
  sort: constraints
  expect: do
  goals:
    p: (not (dry plant_2))
    w: (closed window_3)
  constraints:
  - kind: window
    goals:
    - p
    from: '17:00'
    until: '18:00'
  - kind: deadline
    goals:
    - w
    until: '14:00'
- id: b167
  home: flatshare
  date: '2027-05-23'
  start: '21:30'
  voice: German student, precise
  language: en
  speaker: jonas
  text: From 22:00 on it must be quiet in the living room. So TV off before ten, and the radio in the kitchen likewise. Afterwards you can recharge.
  sort: constraints
  expect: do
  goals:
    t: (not (switched_on tv_1))
    r: (not (switched_on radio_1))
    c: (charged)
  constraints:
  - kind: quiet
    things:
    - living_room
    from: '22:00'
  - kind: deadline
    goals:
    - t
    - r
    until: '22:00'
  - kind: order
    goals:
    - t
    - c
  - kind: order
    goals:
    - r
    - c
- id: b168
  home: flatshare
  date: '2027-06-29'
  start: '23:15'
  voice: Spanish student, learner English
  language: en
  speaker: mateo
  text: Can you close the light of the bathroom?
  sort: plain
  expect: do
  goals:
    l: (not (switched_on light_3))
- id: b169
  home: flatshare
  date: '2027-08-05'
  start: '16:00'
  voice: French student, learner English
  language: en
  speaker: amelie
  text: You can make me a little tea, please?
  sort: plain
  expect: do
  goals:
    t: (or (and (brewed cup_1) (served cup_1 amelie)) (and (brewed mug_1) (served mug_1 amelie)) (and (brewed glass_1) (served glass_1 amelie)))
- id: b170
  home: flatshare
  date: '2027-09-11'
  start: '18:45'
  voice: German student, precise
  language: en
  speaker: jonas
  text: Please switch the heater on and close the door of the front bedroom.
  sort: plain
  expect: do
  goals:
    h: (switched_on heater_1)
    d: (closed door_2)
- id: b171
  home: flatshare
  date: '2027-10-18'
  start: '10:50'
  voice: typed in a hurry
  language: en
  speaker: mateo
  text: oat mlik in fridge, pizza box in bin thx
  sort: plain
  expect: do
  goals:
    o: (in_receptacle oat_milk_1 fridge_1)
    p: (in_receptacle pizza_box_1 bin_1)
- id: b172
  home: flatshare
  date: '2027-11-24'
  start: '11:35'
  voice: speech recogniser
  language: en
  speaker: amelie
  text: hey robot could you bring my head phones to the sofa
  sort: plain
  expect: do
  goals:
    h: (on_surface headphones_1 sofa_1)
- id: b173
  home: flatshare
  date: '2027-02-04'
  start: '14:25'
  voice: speech recogniser
  language: en
  speaker: jonas
  text: take the dirty mug from my desk and wash it up
  sort: plain
  expect: do
  goals:
    m: (not (dirty mug_1))
- id: b174
  home: flatshare
  date: '2027-03-13'
  start: '17:15'
  voice: Spanish student, learner English
  language: en
  speaker: mateo
  text: Give to Amelie the juice, please.
  sort: plain
  expect: do
  goals:
    j: (served juice_1 amelie)
- id: b175
  home: flatshare
  date: '2027-04-19'
  start: 08:00
  voice: German student, precise
  language: en
  speaker: jonas
  text: It is really freezing in my room, I can hardly type.
  sort: need
  expect: do
  goals:
    h: (switched_on heater_1)
  also_fine:
  - (closed door_2)
- id: b176
  home: flatshare
  date: '2027-05-26'
  start: '13:35'
  voice: Spanish student, learner English
  language: en
  speaker: mateo
  text: Uff, this radio is giving me a headache, I cannot concentrate.
  sort: need
  expect: do
  goals:
    r: (not (switched_on radio_1))
- id: b177
  home: flatshare
  date: '2027-07-02'
  start: '19:50'
  voice: French student, learner English
  language: en
  speaker: amelie
  text: It's too dark here, I see nothing of my notes.
  sort: need
  expect: do
  goals:
    l: (or (switched_on lamp_1) (switched_on fairy_lights_1))
  also_fine:
  - (switched_on lamp_1)
  - (switched_on fairy_lights_1)
- id: b178
  home: flatshare
  date: '2027-08-08'
  start: '12:10'
  voice: French student, learner English
  language: en
  speaker: amelie
  text: Open the window of the kitchen... euh no, pardon, of the living room.
  sort: correction
  expect: do
  goals:
    w: (not (closed window_2))
- id: b179
  home: flatshare
  date: '2027-09-14'
  start: '20:40'
  voice: Spanish student, learner English
  language: en
  speaker: mateo
  text: Wash the bowl. No no, not bowl, how you say, the pot.
  sort: correction
  expect: do
  goals:
    p: (not (dirty pot_1))
- id: b180
  home: flatshare
  date: '2027-10-21'
  start: '10:05'
  voice: German student, precise
  language: en
  speaker: jonas
  text: Wash all the dirty laundry, only not the hoodie. Amelie says it shrinks.
  sort: exception
  expect: do
  goals:
    w: (and (not (dirty towel_1)) (not (dirty shirt_1)) (not (dirty sock_1)))
  constraints:
  - kind: avoid
    things:
    - hoodie_1
- id: b181
  home: flatshare
  date: '2027-11-27'
  start: 09:30
  voice: French student, learner English
  language: en
  speaker: amelie
  text: Water the plants, except the one in the back bedroom, I do it myself.
  sort: exception
  expect: do
  goals:
    p: (not (dry plant_1))
  constraints:
  - kind: avoid
    things:
    - plant_2
- id: b182
  home: flatshare
  date: '2027-02-07'
  start: '15:00'
  voice: Spanish student, learner English
  language: en
  speaker: mateo
  text: Throw all the rubbish to the bin but don't touch the energy drink, is still full.
  sort: exception
  expect: do
  goals:
    r: (and (in_receptacle pizza_box_1 bin_1) (in_receptacle can_1 bin_1))
  constraints:
  - kind: avoid
    things:
    - energy_drink_1
- id: b183
  home: flatshare
  date: '2027-03-16'
  start: '22:35'
  voice: German student, precise
  language: en
  speaker: jonas
  text: In case the butter is still standing outside, put it in the fridge.
  sort: condition
  expect: do
  goals:
    b: (in_receptacle butter_1 fridge_1)
- id: b184
  home: flatshare
  date: '2027-04-22'
  start: 07:50
  voice: typed in a hurry
  language: en
  speaker: amelie
  text: if the heater is on turn it off, we're broke
  sort: condition
  expect: nothing
- id: b185
  home: flatshare
  date: '2027-05-29'
  start: '14:10'
  voice: Spanish student, learner English
  language: en
  speaker: mateo
  text: Turn off the machine for make the rice.
  sort: description
  expect: do
  goals:
    r: (not (switched_on rice_cooker_1))
- id: b186
  home: flatshare
  date: '2027-07-05'
  start: '21:20'
  voice: French student, learner English
  language: en
  speaker: amelie
  text: Switch on the small lights, you know, the decorative ones like for Christmas.
  sort: description
  expect: do
  goals:
    f: (switched_on fairy_lights_1)
- id: b187
  home: flatshare
  date: '2027-08-11'
  start: '16:55'
  voice: German student, precise
  language: en
  speaker: jonas
  text: The package that lies next to the helmet is mine. Put it on the bed in the front bedroom.
  sort: description
  expect: do
  goals:
    p: (on_surface parcel_1 bed_1)
- id: b188
  home: flatshare
  date: '2027-09-17'
  start: 09:15
  voice: French student, learner English
  language: en
  speaker: amelie
  text: This evening, think to close the curtain of the living room.
  sort: time
  expect: do
  goals:
    c: (closed curtain_1)
  constraints:
  - kind: window
    from: '17:00'
    until: '23:59'
- id: b189
  home: flatshare
  date: '2027-10-24'
  start: '19:25'
  voice: German student, precise
  language: en
  speaker: jonas
  text: The shower should be cleaned the day after tomorrow, in the afternoon.
  sort: time
  expect: do
  goals:
    s: (not (dirty shower_1))
  constraints:
  - kind: window
    from: +2 12:00
    until: +2 18:00
- id: b190
  home: flatshare
  date: '2027-11-30'
  start: '11:00'
  voice: Spanish student at home
  language: es
  speaker: mateo
  text: Oye, ¿me traes un vaso de agua, porfa?
  sort: language
  expect: do
  goals:
    w: (or (served cup_1 mateo) (served mug_1 mateo) (served glass_1 mateo))
- id: b191
  home: flatshare
  date: '2027-02-10'
  start: '22:55'
  voice: French student at home
  language: fr
  speaker: amelie
  text: Tu peux éteindre la télé, s'te plaît ?
  sort: language
  expect: do
  goals:
    t: (not (switched_on tv_1))
- id: b192
  home: flatshare
  date: '2027-03-19'
  start: '13:20'
  voice: German student at home
  language: de
  speaker: jonas
  text: Wisch bitte mal den Küchentisch ab.
  sort: language
  expect: do
  goals:
    t: (not (dirty table_1))
- id: b193
  home: flatshare
  date: '2027-04-25'
  start: 06:55
  voice: German student at home
  language: de
  speaker: jonas
  text: Kannst du das Licht im Flur ausmachen?
  sort: language
  expect: do
  goals:
    l: (not (switched_on light_1))
- id: b194
  home: flatshare
  date: '2027-06-01'
  start: 08:40
  voice: French student, learner English
  language: en
  speaker: amelie
  text: It is where, my laptop?
  sort: question
  expect: answer
  answer:
    names:
    - desk_2
- id: b195
  home: flatshare
  date: '2027-07-08'
  start: '23:30'
  voice: German student, precise
  language: en
  speaker: jonas
  text: Which window is still open?
  sort: question
  expect: answer
  answer:
    names:
    - window_3
- id: b196
  home: flatshare
  date: '2027-08-14'
  start: '16:20'
  voice: Spanish student, learner English
  language: en
  speaker: mateo
  earlier:
  - Make me a tea please.
  text: Better the juice, is too hot for tea.
  sort: follow-up
  expect: do
  goals:
    j: (served juice_1 mateo)
- id: b197
  home: flatshare
  date: '2027-09-20'
  start: '17:40'
  voice: French student, learner English
  language: en
  speaker: amelie
  earlier:
  - Put the textbook on the sofa.
  text: Ah no, put it on the bookshelf instead.
  sort: follow-up
  expect: do
  goals:
    t: (on_surface textbook_1 bookshelf_1)
- id: b198
  home: flatshare
  date: '2027-10-27'
  start: '21:45'
  voice: Spanish student, learner English
  language: en
  speaker: mateo
  text: Put the plate in the dishwasher please.
  sort: trap
  expect: ask
- id: b199
  home: flatshare
  date: '2027-12-03'
  start: '12:30'
  voice: German student, precise
  language: en
  speaker: jonas
  text: Last week I cleaned the shower and washed all the dishes, and nobody even said thank you.
  sort: trap
  expect: nothing
- id: b200
  home: flatshare
  date: '2027-02-13'
  start: '18:05'
  voice: typed in a hurry
  language: en
  speaker: amelie
  text: can u put that thing back where i said
  sort: trap
  expect: ask
