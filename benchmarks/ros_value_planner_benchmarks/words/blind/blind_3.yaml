# These requests and their labels are model-written and model-labelled.
version: 1
requests:
- id: b201
  home: loft
  date: '2027-01-11'
  start: 09:05
  voice: brisk remote worker
  language: en
  speaker: priya
  text: Stand-up's at half nine, so I need my headset on the desk by 9:20 and a tea by 9:25.
  sort: constraints
  expect: do
  goals:
    h: (on_surface headset_1 desk_1)
    t: (or (and (brewed mug_1) (served mug_1 priya)) (and (brewed mug_2) (served mug_2 priya)) (and (brewed glass_1) (served glass_1 priya)))
  constraints:
  - kind: deadline
    goals:
    - h
    until: 09:20
  - kind: deadline
    goals:
    - t
    until: 09:25
- id: b202
  home: loft
  date: '2027-02-17'
  start: '10:55'
  voice: brisk remote worker
  language: en
  speaker: priya
  text: I'm on a client call until twelve, don't come in the office. Wash the plate and the bowl and wipe down the kitchen table, all done by 12:30 please.
  sort: constraints
  expect: do
  goals:
    p: (not (dirty plate_1))
    b: (not (dirty bowl_1))
    t: (not (dirty table_1))
  constraints:
  - kind: avoid
    things:
    - office
    until: '12:00'
  - kind: deadline
    until: '12:30'
- id: b203
  home: loft
  date: '2027-03-26'
  start: 07:20
  voice: worn out and polite
  language: en
  speaker: priya
  text: Could you mop up the water on the bathroom floor first and then get that towel into the laundry basket? I want to shower at eight and my wheels just skid, so both before then.
  sort: constraints
  expect: do
  goals:
    m: (not (spilled floor_6))
    t: (in_receptacle towel_1 laundry_basket_1)
  constraints:
  - kind: order
    goals:
    - m
    - t
  - kind: deadline
    until: 08:00
- id: b204
  home: loft
  date: '2027-05-02'
  start: '19:40'
  voice: easygoing partner
  language: en
  speaker: marcus
  text: Cheap rate kicks in at ten, so hold off washing my shirt till then. It does have to be clean by seven tomorrow morning though.
  sort: constraints
  expect: do
  goals:
    s: (not (dirty shirt_1))
  also_fine:
  - (not (dirty towel_1))
  constraints:
  - kind: window
    from: '22:00'
  - kind: deadline
    until: 07:00
- id: b205
  home: loft
  date: '2027-06-08'
  start: '14:10'
  voice: easygoing partner
  language: en
  speaker: marcus
  text: Priya's recording till three so keep it quiet in the office. Water the living room plant and chuck that empty can in the next twenty minutes, would you?
  sort: constraints
  expect: do
  goals:
    p: (not (dry plant_1))
    c: (in_receptacle can_1 bin_1)
  constraints:
  - kind: quiet
    things:
    - office
    until: '15:00'
  - kind: deadline
    until: '14:30'
- id: b206
  home: loft
  date: '2027-07-15'
  start: '12:15'
  voice: typed in a hurry
  language: en
  speaker: priya
  text: plate + bowl washed by 1.30, max 15 litres water pls
  sort: constraints
  expect: do
  goals:
    p: (not (dirty plate_1))
    b: (not (dirty bowl_1))
  constraints:
  - kind: deadline
    until: '13:30'
  - kind: budget
    resource: water
    amount: 15
- id: b207
  home: loft
  date: '2027-08-21'
  start: '11:35'
  voice: brisk remote worker
  language: en
  speaker: priya
  text: My only gap today is 12:30 to 1. Fry me the egg and bring it in during that, and once I've got it, wipe the kitchen table.
  sort: constraints
  expect: do
  goals:
    e: (and (cooked egg_1) (served egg_1 priya))
    t: (not (dirty table_1))
  constraints:
  - kind: window
    goals:
    - e
    from: '12:20'
    until: '13:00'
  - kind: order
    goals:
    - e
    - t
- id: b208
  home: loft
  date: '2027-09-27'
  start: '17:15'
  voice: easygoing partner
  language: en
  speaker: marcus
  text: We've got people round at seven. Before they get here the lemonade needs to be cold and the shower cleaned. Lemonade first, obviously.
  sort: constraints
  expect: do
  goals:
    l: (chilled lemonade_1)
    s: (not (dirty shower_1))
  constraints:
  - kind: deadline
    until: '19:00'
  - kind: order
    goals:
    - l
    - s
- id: b209
  home: loft
  date: '2027-11-03'
  start: '15:00'
  voice: speech recogniser
  language: en
  speaker: priya
  text: water both plants before five but stay out of the office until four o'clock i've got an interview
  sort: constraints
  expect: do
  goals:
    a: (not (dry plant_1))
    b: (not (dry plant_2))
  constraints:
  - kind: deadline
    until: '17:00'
  - kind: avoid
    things:
    - office
    until: '16:00'
- id: b210
  home: loft
  date: '2027-01-14'
  start: 08:10
  voice: easygoing partner
  language: en
  speaker: marcus
  text: Get the towel and the shirt washed by lunchtime, say half twelve, and keep it under one and a half kilowatt hours.
  sort: constraints
  expect: do
  goals:
    t: (not (dirty towel_1))
    s: (not (dirty shirt_1))
  constraints:
  - kind: deadline
    until: '12:30'
  - kind: budget
    resource: energy
    amount: 1.5
- id: b211
  home: loft
  date: '2027-02-20'
  start: '16:20'
  voice: brisk remote worker
  language: en
  speaker: priya
  text: Physio arrives at 5. Telly off and bathroom floor mopped by quarter to. Don't touch the parcel, it's going back.
  sort: constraints
  expect: do
  goals:
    t: (not (switched_on tv_1))
    m: (not (spilled floor_6))
  constraints:
  - kind: deadline
    until: '16:45'
  - kind: avoid
    things:
    - parcel_1
- id: b212
  home: loft
  date: '2027-03-29'
  start: '21:10'
  voice: worn out and polite
  language: en
  speaker: priya
  text: I'm shattered. Put the blanket on the bed by half past, and switch the bedroom heater off at ten, not before, I want it warm when I transfer.
  sort: constraints
  expect: do
  goals:
    b: (on_surface blanket_1 bed_1)
    h: (not (switched_on heater_1))
  constraints:
  - kind: deadline
    goals:
    - b
    until: '21:30'
  - kind: window
    goals:
    - h
    from: '22:00'
    until: '22:15'
- id: b213
  home: loft
  date: '2027-05-05'
  start: '13:00'
  voice: typed in a hurry
  language: en
  speaker: marcus
  text: wash the plate n bowl, dont use the dishwasher its leaking. need them by 2
  sort: constraints
  expect: do
  goals:
    p: (not (dirty plate_1))
    b: (not (dirty bowl_1))
  constraints:
  - kind: avoid
    things:
    - dishwasher_1
  - kind: deadline
    until: '14:00'
- id: b214
  home: loft
  date: '2027-06-11'
  start: 08:40
  voice: brisk remote worker
  language: en
  speaker: priya
  text: 'Three things, in this order: printer on, reading glasses to my desk, office door shut. You''ve got fifteen minutes.'
  sort: constraints
  expect: do
  goals:
    p: (switched_on printer_1)
    g: (on_surface reading_glasses_1 desk_1)
    d: (closed door_1)
  constraints:
  - kind: order
    goals:
    - p
    - g
    - d
  - kind: deadline
    until: 08:55
- id: b215
  home: loft
  date: '2027-07-18'
  start: '15:30'
  voice: easygoing partner
  language: en
  speaker: marcus
  text: I'm having a kip on the sofa, so no coming through the living room for the next hour. Meanwhile bin the wrapper and give the shower a scrub, and be finished by five.
  sort: constraints
  expect: do
  goals:
    w: (in_receptacle wrapper_1 bin_1)
    s: (not (dirty shower_1))
  constraints:
  - kind: avoid
    things:
    - living_room
    until: '16:30'
  - kind: deadline
    until: '17:00'
- id: b216
  home: loft
  date: '2027-08-24'
  start: 09:45
  voice: worn out and polite
  language: en
  speaker: priya
  text: 'The last bill was horrible, so please don''t spend more than a pound on this: wash the towel and the mug from my desk. Any time before three is fine.'
  sort: constraints
  expect: do
  goals:
    t: (not (dirty towel_1))
    m: (not (dirty mug_2))
  constraints:
  - kind: budget
    resource: money
    amount: 1
  - kind: deadline
    until: '15:00'
- id: b217
  home: loft
  date: '2027-09-30'
  start: '18:05'
  voice: speech recogniser
  language: en
  speaker: marcus
  text: put the hoodie in the wardrobe then go and charge yourself and don't go in the kitchen I'm about to start cooking
  sort: constraints
  expect: do
  goals:
    h: (in_receptacle hoodie_1 wardrobe_1)
    c: (charged)
  constraints:
  - kind: order
    goals:
    - h
    - c
  - kind: avoid
    things:
    - kitchen
- id: b218
  home: loft
  date: '2027-11-06'
  start: '10:12'
  voice: typed in a hurry
  language: en
  speaker: priya
  text: rign light off pls
  sort: plain
  expect: do
  goals:
    x: (not (switched_on ring_light_1))
- id: b219
  home: loft
  date: '2027-01-17'
  start: '13:25'
  voice: brisk remote worker
  language: en
  speaker: priya
  text: Grab my push gloves and leave them on the desk.
  sort: plain
  expect: do
  goals:
    x: (on_surface push_gloves_1 desk_1)
- id: b220
  home: loft
  date: '2027-02-23'
  start: '20:30'
  voice: speech recogniser
  language: en
  speaker: marcus
  text: um can you shut the living room window and turn the hall light off
  sort: plain
  expect: do
  goals:
    w: (closed window_1)
    l: (not (switched_on light_1))
- id: b221
  home: loft
  date: '2027-04-01'
  start: '16:02'
  voice: easygoing partner
  language: en
  speaker: marcus
  text: Take Priya the chocolate, she's earned it.
  sort: plain
  expect: do
  goals:
    x: (served chocolate_1 priya)
- id: b222
  home: loft
  date: '2027-05-08'
  start: 08:02
  voice: worn out and polite
  language: en
  speaker: priya
  text: Would you mind opening the bedroom curtains for me?
  sort: plain
  expect: do
  goals:
    x: (not (closed curtain_1))
- id: b223
  home: loft
  date: '2027-06-14'
  start: '11:18'
  voice: typed in a hurry
  language: en
  speaker: marcus
  text: stick the lemonade in fridge thx
  sort: plain
  expect: do
  goals:
    x: (in_receptacle lemonade_1 fridge_1)
  also_fine:
  - (chilled lemonade_1)
- id: b224
  home: loft
  date: '2027-07-21'
  start: '14:44'
  voice: speech recogniser
  language: en
  speaker: priya
  text: bring me a glass of water and open the window in here
  sort: plain
  expect: do
  goals:
    w: (or (served mug_1 priya) (served mug_2 priya) (served glass_1 priya))
    o: (not (closed window_2))
- id: b225
  home: loft
  date: '2027-08-27'
  start: '15:12'
  voice: worn out and polite
  language: en
  speaker: priya
  text: I've been talking for two hours straight and I'm absolutely parched.
  sort: need
  expect: do
  goals:
    x: (or (or (served mug_1 priya) (served mug_2 priya) (served glass_1 priya)) (served juice_1 priya) (served lemonade_1 priya))
- id: b226
  home: loft
  date: '2027-10-03'
  start: 07:48
  voice: brisk remote worker
  language: en
  speaker: priya
  text: There's a puddle in the bathroom again and I can't get any grip on it.
  sort: need
  expect: do
  goals:
    x: (not (spilled floor_6))
- id: b227
  home: loft
  date: '2027-11-09'
  start: '19:22'
  voice: easygoing partner
  language: en
  speaker: marcus
  text: Bit of a draught coming from that window, isn't there? It's right on my neck.
  sort: need
  expect: do
  goals:
    x: (closed window_1)
- id: b228
  home: loft
  date: '2027-01-20'
  start: '11:05'
  voice: speech recogniser
  language: en
  speaker: priya
  text: get me the yoghurt actually no the juice get me the juice
  sort: correction
  expect: do
  goals:
    x: (served juice_1 priya)
- id: b229
  home: loft
  date: '2027-02-26'
  start: 09:33
  voice: easygoing partner
  language: en
  speaker: marcus
  text: Pop the parcel on the kitchen table. Hang on, that's filthy, make it the coffee table.
  sort: correction
  expect: do
  goals:
    x: (on_surface parcel_1 coffee_table_1)
- id: b230
  home: loft
  date: '2027-04-04'
  start: '17:50'
  voice: typed in a hurry
  language: en
  speaker: priya
  text: turn on living room lamp, sorry i mean office
  sort: correction
  expect: do
  goals:
    x: (switched_on lamp_2)
- id: b231
  home: loft
  date: '2027-05-11'
  start: '10:20'
  voice: easygoing partner
  language: en
  speaker: marcus
  text: Do all the dirty dishes apart from the mug on Priya's desk, she gets funny about that.
  sort: exception
  expect: do
  goals:
    p: (not (dirty plate_1))
    b: (not (dirty bowl_1))
  constraints:
  - kind: avoid
    things:
    - mug_2
- id: b232
  home: loft
  date: '2027-06-17'
  start: '18:15'
  voice: brisk remote worker
  language: en
  speaker: priya
  text: Whatever else you do tonight, my laptop stays where it is. Hands off.
  sort: exception
  expect: do
  constraints:
  - kind: avoid
    things:
    - laptop_1
- id: b233
  home: loft
  date: '2027-07-24'
  start: '12:40'
  voice: typed in a hurry
  language: en
  speaker: priya
  text: water plants, not the office one tho
  sort: exception
  expect: do
  goals:
    p: (not (dry plant_1))
  constraints:
  - kind: avoid
    things:
    - plant_2
- id: b234
  home: loft
  date: '2027-08-30'
  start: 09:15
  voice: brisk remote worker
  language: en
  speaker: priya
  text: If we left the heater going in the bedroom, switch it off.
  sort: condition
  expect: do
  goals:
    x: (not (switched_on heater_1))
- id: b235
  home: loft
  date: '2027-10-06'
  start: '22:25'
  voice: easygoing partner
  language: en
  speaker: marcus
  text: If the printer's still on, kill it, would you?
  sort: condition
  expect: nothing
- id: b236
  home: loft
  date: '2027-11-12'
  start: 08:55
  voice: easygoing partner
  language: en
  speaker: marcus
  text: Turn off that whirring fan thing in the bathroom.
  sort: description
  expect: do
  goals:
    x: (not (switched_on extractor_fan_1))
- id: b237
  home: loft
  date: '2027-01-23'
  start: '10:35'
  voice: worn out and polite
  language: en
  speaker: priya
  text: Can I have my glasses? They're next to the bed, I think.
  sort: description
  expect: do
  goals:
    x: (or (on_surface reading_glasses_1 desk_1))
- id: b238
  home: loft
  date: '2027-03-01'
  start: '18:48'
  voice: speech recogniser
  language: en
  speaker: marcus
  text: switch on the lamp in the room where the TV is
  sort: description
  expect: do
  goals:
    x: (switched_on lamp_1)
- id: b239
  home: loft
  date: '2027-04-07'
  start: '14:00'
  voice: brisk remote worker
  language: en
  speaker: priya
  text: Give me forty minutes, then bring a cup of tea.
  sort: time
  expect: do
  goals:
    x: (or (and (brewed mug_1) (served mug_1 priya)) (and (brewed mug_2) (served mug_2 priya)) (and (brewed glass_1) (served glass_1 priya)))
  constraints:
  - kind: window
    from: '14:30'
    until: '14:55'
- id: b240
  home: loft
  date: '2027-05-14'
  start: '21:45'
  voice: easygoing partner
  language: en
  speaker: marcus
  text: Tomorrow at half seven in the morning, open the bedroom curtains.
  sort: time
  expect: do
  goals:
    x: (not (closed curtain_1))
  constraints:
  - kind: window
    from: +1 07:30
    until: +1 07:45
- id: b241
  home: loft
  date: '2027-03-02'
  start: '16:30'
  voice: typed in a hurry
  language: en
  speaker: priya
  text: clean the shower on thursday
  sort: time
  expect: do
  goals:
    x: (not (dirty shower_1))
  constraints:
  - kind: window
    from: +2 00:00
    until: +2 23:59
- id: b242
  home: loft
  date: '2027-07-27'
  start: '23:05'
  voice: casual Spanish speaker
  language: es
  speaker: marcus
  text: Apaga la tele, porfa, que ya no la estoy viendo.
  sort: language
  expect: do
  goals:
    x: (not (switched_on tv_1))
- id: b243
  home: loft
  date: '2027-09-02'
  start: '11:50'
  voice: polite French speaker
  language: fr
  speaker: priya
  text: Tu pourrais arroser la plante du bureau, s'il te plaît ?
  sort: language
  expect: do
  goals:
    x: (not (dry plant_2))
- id: b244
  home: loft
  date: '2027-10-09'
  start: '13:37'
  voice: direct German speaker
  language: de
  speaker: marcus
  text: Wisch bitte mal den Küchentisch ab.
  sort: language
  expect: do
  goals:
    x: (not (dirty table_1))
- id: b245
  home: loft
  date: '2027-11-15'
  start: '17:28'
  voice: brisk remote worker
  language: en
  speaker: priya
  text: Any idea where my keys have got to?
  sort: question
  expect: answer
  answer:
    names:
    - bench_1
- id: b246
  home: loft
  date: '2027-01-26'
  start: '10:08'
  voice: typed in a hurry
  language: en
  speaker: priya
  text: is the living rm window still open
  sort: question
  expect: answer
  answer:
    verdict: 'yes'
- id: b247
  home: loft
  date: '2027-03-04'
  start: '12:02'
  voice: easygoing partner
  language: en
  speaker: marcus
  earlier:
  - Can you water just one of the plants?
  text: the one in Priya's office
  sort: follow-up
  expect: do
  goals:
    x: (not (dry plant_2))
- id: b248
  home: loft
  date: '2027-04-10'
  start: '15:41'
  voice: brisk remote worker
  language: en
  speaker: priya
  earlier:
  - Bring me the juice.
  text: Actually, give it to Marcus instead.
  sort: follow-up
  expect: do
  goals:
    x: (served juice_1 marcus)
- id: b249
  home: loft
  date: '2027-05-17'
  start: 09:58
  voice: brisk remote worker
  language: en
  speaker: priya
  text: Pump up my left tyre, it's going soft.
  sort: trap
  expect: ask
- id: b250
  home: loft
  date: '2027-06-23'
  start: '11:31'
  voice: speech recogniser
  language: en
  speaker: priya
  text: sorry everyone I was on mute can you close that tab and open the slides Dan
  sort: trap
  expect: nothing
- id: b251
  home: farmhouse
  date: '2027-07-30'
  start: '14:20'
  voice: busy farming mother
  language: en
  speaker: siobhan
  text: Cian has a match at six, so his jersey has to be washed by four. Mop up that spill in the utility room before you do the wash.
  sort: constraints
  expect: do
  goals:
    j: (not (dirty jersey_1))
    m: (not (spilled floor_4))
  also_fine:
  - (not (dirty trousers_1))
  - (not (dirty sock_1))
  constraints:
  - kind: deadline
    goals:
    - j
    until: '16:00'
  - kind: order
    goals:
    - m
    - j
- id: b252
  home: farmhouse
  date: '2027-09-05'
  start: '10:10'
  voice: chatty Irish granny
  language: en
  speaker: maureen
  text: Father Doyle is calling at eleven, God help us. Have the hall floor washed before he comes, pet, and the wellies out on the shoe rack before you start on the floor.
  sort: constraints
  expect: do
  goals:
    w: (or (on_surface wellies_1 shoe_rack_1))
    f: (not (dirty floor_1))
  constraints:
  - kind: deadline
    until: '11:00'
  - kind: order
    goals:
    - w
    - f
- id: b253
  home: farmhouse
  date: '2027-10-12'
  start: '13:35'
  voice: busy farming mother
  language: en
  speaker: siobhan
  text: Mam's dozing, so stay out of the sitting room till three. I want the pot and the plate washed by half two.
  sort: constraints
  expect: do
  goals:
    a: (not (dirty pot_1))
    b: (not (dirty plate_1))
  constraints:
  - kind: avoid
    things:
    - sitting_room
    until: '15:00'
  - kind: deadline
    until: '14:30'
- id: b254
  home: farmhouse
  date: '2027-11-18'
  start: 08:25
  voice: busy farming mother
  language: en
  speaker: siobhan
  text: The well's very low. Water the geranium and wipe the kitchen counter, but ten litres is your limit, and have it done by ten.
  sort: constraints
  expect: do
  goals:
    g: (not (dry geranium_1))
    c: (not (dirty counter_1))
  constraints:
  - kind: budget
    resource: water
    amount: 10
  - kind: deadline
    until: '10:00'
- id: b255
  home: farmhouse
  date: '2027-01-29'
  start: '17:20'
  voice: chatty Irish granny
  language: en
  speaker: maureen
  text: I'll have my cup of tea at six, with the news, and would you draw the curtains before half five.
  sort: constraints
  expect: do
  goals:
    t: (or (and (brewed cup_1) (served cup_1 maureen)) (and (brewed cup_2) (served cup_2 maureen)) (and (brewed mug_1) (served mug_1 maureen)) (and (brewed glass_1) (served glass_1 maureen)))
    c: (closed curtain_1)
  constraints:
  - kind: window
    goals:
    - t
    from: '17:50'
    until: '18:15'
  - kind: deadline
    goals:
    - c
    until: '17:30'
- id: b256
  home: farmhouse
  date: '2027-03-07'
  start: 06:30
  voice: busy farming mother
  language: en
  speaker: siobhan
  text: I'm going milking. Have the bacon cooked for quarter to eight, don't start it before quarter past seven, and no noise in the back bedroom.
  sort: constraints
  expect: do
  goals:
    b: (cooked bacon_1)
  also_fine:
  - (served bacon_1 siobhan)
  constraints:
  - kind: window
    from: 07:15
    until: 07:45
  - kind: quiet
    things:
    - back_bedroom
- id: b257
  home: farmhouse
  date: '2027-04-13'
  start: '16:05'
  voice: ten-year-old
  language: en
  speaker: cian
  text: Mam says my toy has to be in the toy box and the wrapper in the bin before half four or no telly. Can you do it? And don't go in the kitchen till quarter past, she's on the phone.
  sort: constraints
  expect: do
  goals:
    t: (in_receptacle toy_1 toy_box_1)
    w: (in_receptacle wrapper_1 bin_1)
  constraints:
  - kind: deadline
    until: '16:30'
  - kind: avoid
    things:
    - kitchen
    until: '16:15'
- id: b258
  home: farmhouse
  date: '2027-05-20'
  start: '20:50'
  voice: typed in a hurry
  language: en
  speaker: siobhan
  text: wash the trousers on night rate, so after 11pm. done by 6am. leave the heat lamp alone its for the lamb
  sort: constraints
  expect: do
  goals:
    t: (not (dirty trousers_1))
  also_fine:
  - (not (dirty jersey_1))
  - (not (dirty sock_1))
  constraints:
  - kind: window
    from: '23:00'
    until: 06:00
  - kind: avoid
    things:
    - heat_lamp_1
- id: b259
  home: farmhouse
  date: '2027-06-26'
  start: 09:10
  voice: speech recogniser
  language: en
  speaker: siobhan
  text: milk in the fridge first then the butter then wipe the kitchen counter and I want it all done in twenty minutes
  sort: constraints
  expect: do
  goals:
    m: (in_receptacle milk_1 fridge_1)
    b: (in_receptacle butter_1 fridge_1)
    c: (not (dirty counter_1))
  also_fine:
  - (chilled milk_1)
  - (chilled butter_1)
  constraints:
  - kind: order
    goals:
    - m
    - b
    - c
  - kind: deadline
    until: 09:30
- id: b260
  home: farmhouse
  date: '2027-08-02'
  start: '20:15'
  voice: chatty Irish granny
  language: en
  speaker: maureen
  text: I'll be turning in at nine. Close my window in the back bedroom before then, like a good robot, and turn off the television at five to nine. Don't be moving my rosary beads.
  sort: constraints
  expect: do
  goals:
    w: (closed window_2)
    t: (not (switched_on tv_1))
  constraints:
  - kind: deadline
    goals:
    - w
    until: '21:00'
  - kind: window
    goals:
    - t
    from: '20:55'
    until: '21:05'
  - kind: avoid
    things:
    - rosary_beads_1
- id: b261
  home: farmhouse
  date: '2027-09-08'
  start: '11:00'
  voice: busy farming mother
  language: en
  speaker: siobhan
  text: There's hardly anything left on the meter. Jersey and trousers washed by two, and don't go over 50 cent.
  sort: constraints
  expect: do
  goals:
    j: (not (dirty jersey_1))
    t: (not (dirty trousers_1))
  also_fine:
  - (not (dirty sock_1))
  constraints:
  - kind: deadline
    until: '14:00'
  - kind: budget
    resource: money
    amount: 0.5
- id: b262
  home: farmhouse
  date: '2027-10-15'
  start: '15:45'
  voice: busy farming mother
  language: en
  speaker: siobhan
  text: Cian's at his homework from four to five so keep out of the playroom for that hour. Get his sock into the laundry basket and bring him the juice, both by half five.
  sort: constraints
  expect: do
  goals:
    s: (in_receptacle sock_1 laundry_basket_1)
    j: (served juice_1 cian)
  constraints:
  - kind: avoid
    things:
    - playroom
    from: '16:00'
    until: '17:00'
  - kind: deadline
    until: '17:30'
- id: b263
  home: farmhouse
  date: '2027-11-21'
  start: '11:25'
  voice: chatty Irish granny
  language: en
  speaker: maureen
  text: Bring me in the scone, and after that a drop of tea, and don't be all day about it, I want them by twelve.
  sort: constraints
  expect: do
  goals:
    s: (served scone_1 maureen)
    t: (or (and (brewed cup_1) (served cup_1 maureen)) (and (brewed cup_2) (served cup_2 maureen)) (and (brewed mug_1) (served mug_1 maureen)) (and (brewed glass_1) (served glass_1 maureen)))
  constraints:
  - kind: order
    goals:
    - s
    - t
  - kind: deadline
    until: '12:00'
- id: b264
  home: farmhouse
  date: '2027-02-01'
  start: '18:10'
  voice: typed in a hurry
  language: en
  speaker: siobhan
  text: vet coming 7.30. porch light on at 7, torch out on the bench by quarter past 7
  sort: constraints
  expect: do
  goals:
    l: (switched_on light_3)
    t: (on_surface torch_1 bench_1)
  constraints:
  - kind: window
    goals:
    - l
    from: '19:00'
    until: '19:15'
  - kind: deadline
    goals:
    - t
    until: '19:15'
- id: b265
  home: farmhouse
  date: '2027-03-10'
  start: '12:20'
  voice: busy farming mother
  language: en
  speaker: siobhan
  text: The porch is just after being painted so don't set a wheel in it. Water the plant in the sitting room and wash the cup that's in there, before the dinner at half one.
  sort: constraints
  expect: do
  goals:
    p: (not (dry plant_1))
    c: (not (dirty cup_2))
  constraints:
  - kind: avoid
    things:
    - porch
  - kind: deadline
    until: '13:30'
- id: b266
  home: farmhouse
  date: '2027-04-16'
  start: '19:05'
  voice: busy farming mother
  language: en
  speaker: siobhan
  text: Scrub the pot and wash the plate, using no more than 20 litres and half a kilowatt hour between them. When they're done, turn off the radio.
  sort: constraints
  expect: do
  goals:
    a: (not (dirty pot_1))
    b: (not (dirty plate_1))
    r: (not (switched_on radio_1))
  constraints:
  - kind: budget
    resource: water
    amount: 20
  - kind: budget
    resource: energy
    amount: 0.5
  - kind: order
    goals:
    - a
    - r
  - kind: order
    goals:
    - b
    - r
- id: b267
  home: farmhouse
  date: '2027-05-23'
  start: 07:45
  voice: ten-year-old
  language: en
  speaker: cian
  text: Can you cook me an egg, I need it by quarter past eight cos of the bus, and don't go in the sitting room, Nana's saying her prayers
  sort: constraints
  expect: do
  goals:
    e: (and (cooked egg_1) (served egg_1 cian))
  constraints:
  - kind: deadline
    until: 08:15
  - kind: avoid
    things:
    - sitting_room
- id: b268
  home: farmhouse
  date: '2027-06-29'
  start: '15:05'
  voice: chatty Irish granny
  language: en
  speaker: maureen
  text: Would you ever make me a cup of tea, love.
  sort: plain
  expect: do
  goals:
    x: (or (and (brewed cup_1) (served cup_1 maureen)) (and (brewed cup_2) (served cup_2 maureen)) (and (brewed mug_1) (served mug_1 maureen)) (and (brewed glass_1) (served glass_1 maureen)))
- id: b269
  home: farmhouse
  date: '2027-08-05'
  start: 09:40
  voice: typed in a hurry
  language: en
  speaker: siobhan
  text: milk n butter back in frdge
  sort: plain
  expect: do
  goals:
    m: (in_receptacle milk_1 fridge_1)
    b: (in_receptacle butter_1 fridge_1)
  also_fine:
  - (chilled milk_1)
  - (chilled butter_1)
- id: b270
  home: farmhouse
  date: '2027-09-11'
  start: '16:50'
  voice: ten-year-old
  language: en
  speaker: cian
  text: can i have a biscuit pleeease
  sort: plain
  expect: do
  goals:
    x: (served biscuit_1 cian)
- id: b271
  home: farmhouse
  date: '2027-10-18'
  start: '10:22'
  voice: busy farming mother
  language: en
  speaker: siobhan
  text: Give the hall floor a wash there.
  sort: plain
  expect: do
  goals:
    x: (not (dirty floor_1))
- id: b272
  home: farmhouse
  date: '2027-11-24'
  start: '19:12'
  voice: speech recogniser
  language: en
  speaker: maureen
  text: turn off the telly and bring me in my book
  sort: plain
  expect: do
  goals:
    t: (not (switched_on tv_1))
    b: (served book_1 maureen)
- id: b273
  home: farmhouse
  date: '2027-02-04'
  start: 07:15
  voice: speech recogniser
  language: en
  speaker: siobhan
  text: put the dog lead on the shelf in the hall please
  sort: plain
  expect: do
  goals:
    x: (on_surface dog_lead_1 shelf_1)
- id: b274
  home: farmhouse
  date: '2027-03-13'
  start: '12:47'
  voice: busy farming mother
  language: en
  speaker: siobhan
  text: Open the kitchen window and knock off that radio.
  sort: plain
  expect: do
  goals:
    w: (not (closed window_1))
    r: (not (switched_on radio_1))
- id: b275
  home: farmhouse
  date: '2027-04-19'
  start: '18:35'
  voice: chatty Irish granny
  language: en
  speaker: maureen
  text: I'm perished with the cold in here.
  sort: need
  expect: do
  goals:
    x: (or (switched_on heater_1) (served blanket_1 maureen))
  also_fine:
  - (switched_on heater_1)
  - (served blanket_1 maureen)
  - (closed door_1)
- id: b276
  home: farmhouse
  date: '2027-05-26'
  start: 08:50
  voice: busy farming mother
  language: en
  speaker: siobhan
  text: I can't hear myself think with that radio.
  sort: need
  expect: do
  goals:
    x: (not (switched_on radio_1))
- id: b277
  home: farmhouse
  date: '2027-07-02'
  start: '11:42'
  voice: chatty Irish granny
  language: en
  speaker: maureen
  text: My poor geranium must be dying of thirst out there.
  sort: need
  expect: do
  goals:
    x: (not (dry geranium_1))
- id: b278
  home: farmhouse
  date: '2027-08-08'
  start: '14:15'
  voice: chatty Irish granny
  language: en
  speaker: maureen
  text: Bring the scone to Siobhan. Ah no, what am I saying, to Cian.
  sort: correction
  expect: do
  goals:
    x: (served scone_1 cian)
- id: b279
  home: farmhouse
  date: '2027-09-14'
  start: '17:33'
  voice: speech recogniser
  language: en
  speaker: siobhan
  text: wash the plate no wait leave that it's the pot I need washed
  sort: correction
  expect: do
  goals:
    x: (not (dirty pot_1))
- id: b280
  home: farmhouse
  date: '2027-10-21'
  start: '22:10'
  voice: busy farming mother
  language: en
  speaker: siobhan
  text: Turn off the radio, the telly and the bedroom lamp, but the heat lamp stays on whatever you do.
  sort: exception
  expect: do
  goals:
    r: (not (switched_on radio_1))
    t: (not (switched_on tv_1))
    l: (not (switched_on lamp_2))
  constraints:
  - kind: avoid
    things:
    - heat_lamp_1
- id: b281
  home: farmhouse
  date: '2027-11-27'
  start: '18:20'
  voice: ten-year-old
  language: en
  speaker: cian
  text: Pick up everything off the playroom floor except my toy, I'm still playing with it.
  sort: exception
  expect: do
  goals:
    s: (not (on_surface sock_1 floor_7))
    w: (not (on_surface wrapper_1 floor_7))
  also_fine:
  - (in_receptacle sock_1 laundry_basket_1)
  - (in_receptacle wrapper_1 bin_1)
  constraints:
  - kind: avoid
    things:
    - toy_1
- id: b282
  home: farmhouse
  date: '2027-02-07'
  start: '10:45'
  voice: typed in a hurry
  language: en
  speaker: siobhan
  text: wash all the dirty dishes bar the pot, thats soaking
  sort: exception
  expect: do
  goals:
    p: (not (dirty plate_1))
    c: (not (dirty cup_2))
  constraints:
  - kind: avoid
    things:
    - pot_1
- id: b283
  home: farmhouse
  date: '2027-03-16'
  start: '16:25'
  voice: chatty Irish granny
  language: en
  speaker: maureen
  text: There's rain on the way. If the window's open in the back bedroom, you might close it.
  sort: condition
  expect: do
  goals:
    x: (closed window_2)
- id: b284
  home: farmhouse
  date: '2027-04-22'
  start: 07:55
  voice: busy farming mother
  language: en
  speaker: siobhan
  text: Switch off the porch light if anyone's left it on.
  sort: condition
  expect: nothing
- id: b285
  home: farmhouse
  date: '2027-05-29'
  start: 09:20
  voice: chatty Irish granny
  language: en
  speaker: maureen
  text: Take that cap off the couch and leave it on the hall shelf.
  sort: description
  expect: do
  goals:
    x: (on_surface flat_cap_1 shelf_1)
- id: b286
  home: farmhouse
  date: '2027-07-05'
  start: '13:10'
  voice: busy farming mother
  language: en
  speaker: siobhan
  text: Mop up whatever's spilled beside the washing machine.
  sort: description
  expect: do
  goals:
    x: (not (spilled floor_4))
- id: b287
  home: farmhouse
  date: '2027-08-11'
  start: '19:00'
  voice: chatty Irish granny
  language: en
  speaker: maureen
  text: Fetch me my beads, they're beside the bed.
  sort: description
  expect: do
  goals:
    x: (or (on_surface rosary_beads_1 armchair_1) (on_surface rosary_beads_1 sofa_1) (on_surface rosary_beads_1 coffee_table_1))
- id: b288
  home: farmhouse
  date: '2027-09-17'
  start: 08:30
  voice: ten-year-old
  language: en
  speaker: cian
  text: Turn off the lamp that's next to Nana's bed
  sort: description
  expect: do
  goals:
    x: (not (switched_on lamp_2))
- id: b289
  home: farmhouse
  date: '2027-10-24'
  start: '13:20'
  voice: chatty Irish granny
  language: en
  speaker: maureen
  text: Put on the heater for me this evening, will you.
  sort: time
  expect: do
  goals:
    x: (switched_on heater_1)
  constraints:
  - kind: window
    from: '17:00'
    until: '22:00'
- id: b290
  home: farmhouse
  date: '2027-11-30'
  start: '21:30'
  voice: busy farming mother
  language: en
  speaker: siobhan
  text: The hall floor can wait till tomorrow morning, wash it then.
  sort: time
  expect: do
  goals:
    x: (not (dirty floor_1))
  constraints:
  - kind: window
    from: +1 05:00
    until: +1 12:00
- id: b291
  home: farmhouse
  date: '2027-02-10'
  start: '17:05'
  voice: child practising school French
  language: fr
  speaker: cian
  text: Apporte-moi le jus, s'il te plaît.
  sort: language
  expect: do
  goals:
    x: (served juice_1 cian)
- id: b292
  home: farmhouse
  date: '2027-03-19'
  start: 09:02
  voice: casual Spanish speaker
  language: es
  speaker: siobhan
  text: ¿Puedes meter la leche en la nevera?
  sort: language
  expect: do
  goals:
    x: (in_receptacle milk_1 fridge_1)
  also_fine:
  - (chilled milk_1)
- id: b293
  home: farmhouse
  date: '2027-04-25'
  start: '20:05'
  voice: direct German speaker
  language: de
  speaker: siobhan
  text: Zieh im Wohnzimmer die Vorhänge zu.
  sort: language
  expect: do
  goals:
    x: (closed curtain_1)
- id: b294
  home: farmhouse
  date: '2027-06-01'
  start: '10:30'
  voice: chatty Irish granny
  language: en
  speaker: maureen
  text: Where did the newspaper get to, do you know?
  sort: question
  expect: answer
  answer:
    names:
    - table_1
- id: b295
  home: farmhouse
  date: '2027-07-08'
  start: '23:15'
  voice: busy farming mother
  language: en
  speaker: siobhan
  text: Is the heat lamp still on for the lamb?
  sort: question
  expect: answer
  answer:
    verdict: 'yes'
- id: b296
  home: farmhouse
  date: '2027-08-14'
  start: '15:20'
  voice: ten-year-old
  language: en
  speaker: cian
  text: is my jersey clean yet
  sort: question
  expect: answer
  answer:
    verdict: 'no'
- id: b297
  home: farmhouse
  date: '2027-09-20'
  start: '21:02'
  voice: busy farming mother
  language: en
  speaker: siobhan
  earlier:
  - Turn off the lamp.
  text: The back bedroom one.
  sort: follow-up
  expect: do
  goals:
    x: (not (switched_on lamp_2))
- id: b298
  home: farmhouse
  date: '2027-10-27'
  start: 08:05
  voice: busy farming mother
  language: en
  speaker: siobhan
  text: Run out to the hay shed and turn off the light.
  sort: trap
  expect: ask
- id: b299
  home: farmhouse
  date: '2027-12-03'
  start: '14:52'
  voice: chatty Irish granny
  language: en
  speaker: maureen
  text: We used to wash every stitch by hand in that kitchen, and scrub the floor after.
  sort: trap
  expect: nothing
- id: b300
  home: farmhouse
  date: '2027-02-13'
  start: '12:12'
  voice: chatty Irish granny
  language: en
  speaker: maureen
  text: Bring me the yoke, you know, the thing I had yesterday.
  sort: trap
  expect: ask
