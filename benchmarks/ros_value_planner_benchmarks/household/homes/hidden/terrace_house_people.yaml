# Model-written test data: how an invented household really lives. For the simulator and judge only.
version: 1

days:
  priya:
    schedule:
      - {is: asleep, between: ["23:30", "07:30"], days: [sun, mon, tue, wed, thu]}
      - {is: asleep, between: ["23:45", "08:45"], days: [fri, sat]}
      - {is: busy, between: ["09:00", "12:30"], days: [mon, tue, wed, thu, fri]}
      - {is: busy, between: ["13:45", "17:15"], days: [mon, tue, wed, thu]}
      - {is: away, between: ["19:50", "21:45"], days: [tue]}
      - {is: away, between: ["14:00", "17:00"], days: [sat]}
    habits:
      - {does: has breakfast, between: ["08:00", "08:40"], days: [mon, tue, wed, thu, fri],
         room: kitchen}
      - {does: takes video calls, between: ["09:00", "12:30"], days: [mon, tue, wed, thu, fri],
         room: study, uses: [cup_1, folder_1], at: desk_1, dirties: [cup_1], turns_on: [computer_1]}
      - {does: has lunch with the radio on, between: ["12:40", "13:25"], room: kitchen,
         uses: [plate_1], at: table_1, dirties: [plate_1], turns_on: [radio_1]}
      - {does: writes reports, between: ["13:45", "17:15"], days: [mon, tue, wed, thu],
         room: study, turns_on: [computer_1]}
      - {does: stretches on the floor, between: ["17:25", "17:55"], days: [mon, wed, thu],
         chance: 0.6, room: front_room}
      - {does: reads on the sofa, between: ["14:30", "16:30"], days: [fri, sun], chance: 0.8,
         room: front_room, uses: [book_1, blanket_1], at: sofa_1}
      - {does: has a late breakfast, between: ["09:15", "10:30"], days: [sat, sun], room: kitchen,
         uses: [cup_1], at: table_1, dirties: [cup_1]}
      - {does: has dinner, between: ["18:55", "19:35"], room: kitchen, dirties: [table_1]}
      - {does: watches a series, between: ["20:15", "22:00"], days: [mon, wed, thu, fri, sun],
         chance: 0.85, room: front_room, turns_on: [tv_1, lamp_1]}
      - {does: plays a board game with Callum, between: ["20:15", "22:15"], days: [sat],
         room: kitchen, uses: [board_game_1], at: table_1}
      - {does: reads before bed, between: ["22:25", "23:10"], chance: 0.7, room: front_room,
         uses: [book_1], at: sofa_1, turns_on: [lamp_1]}
  callum:
    schedule:
      - {is: asleep, between: ["22:45", "06:30"], days: [sun, mon, tue, wed, thu]}
      - {is: asleep, between: ["23:45", "08:00"], days: [fri, sat]}
      - {is: away, between: ["07:45", "17:45"], days: [mon, tue, wed, thu, fri]}
      - {is: away, between: ["09:00", "12:00"], days: [sun]}
    habits:
      - {does: has a quick breakfast, between: ["06:50", "07:25"], days: [mon, tue, wed, thu, fri],
         room: kitchen, uses: [cup_2], at: counter_1, dirties: [cup_2, counter_1]}
      - {does: flops with a cycling magazine, between: ["18:05", "18:45"],
         days: [mon, tue, wed, thu, fri], chance: 0.75, room: front_room, uses: [magazine_1],
         at: sofa_1}
      - {does: makes a fry-up, between: ["08:30", "10:00"], days: [sat], room: kitchen,
         uses: [plate_1], at: table_1, dirties: [plate_1, stove_1], turns_on: [radio_1]}
      - {does: has lunch, between: ["12:40", "13:25"], days: [sat, sun], room: kitchen}
      - {does: watches the rugby, between: ["14:30", "16:45"], days: [sat], chance: 0.85,
         room: front_room, uses: [cup_2], at: sofa_1, dirties: [cup_2], turns_on: [tv_1]}
      - {does: naps after his ride, between: ["14:00", "15:00"], days: [sun], chance: 0.6,
         room: bedroom}
      - {does: has dinner, between: ["18:55", "19:35"], room: kitchen}
      - {does: joins Priya on the sofa, between: ["20:15", "22:00"],
         days: [mon, wed, thu, fri, sun], chance: 0.9, room: front_room}
      - {does: plays computer games, between: ["20:00", "22:00"], days: [tue], room: study,
         dirties: [desk_1], turns_on: [computer_1]}
      - {does: plays a board game with Priya, between: ["20:15", "22:15"], days: [sat],
         room: kitchen}

opinions:
  - {who: priya, feels: not_now, act: [brought, cleaned, watered, moved], rooms: [study],
     between: ["09:00", "12:30"], days: [mon, tue, wed, thu, fri],
     why: is on camera all morning}
  - {who: priya, feels: never, act: switched_off, things: [computer],
     why: leaves unsaved work open}
  - {who: priya, feels: never, act: brought, things: [bacon, chicken],
     why: eats fish but no meat}
  - {who: priya, feels: undoes, act: switched_on, things: [radio], between: ["05:00", "10:00"],
     while: in_room, why: cannot face chatter first thing}
  - {who: callum, feels: not_now, act: started, things: [dishwasher], between: ["16:00", "20:00"],
     days: [mon, tue, wed, thu, fri], why: electricity is dearest then}
  - {who: callum, feels: never, act: brought, things: [blanket, cushion],
     why: runs hot and hates being tucked in}
  - {who: callum, feels: not_now, act: brought, things: [book, board_game, magazine],
     between: ["20:00", "23:00"], why: is too tired to read after dinner}
  - {who: callum, feels: undoes, act: opened, things: [curtain_1], between: ["14:00", "18:00"],
     days: [sat, sun], why: the sun falls on the screen}
  - {who: callum, feels: more, act: brought, things: [biscuit, juice], between: ["17:30", "18:45"],
     why: comes home ravenous}
  - {who: priya, feels: more, act: brought, things: [cup], rooms: [study],
     between: ["14:00", "17:00"], why: forgets to drink while writing}

places:
  - {who: callum, thing: magazine_1, at: shelf_1}

standing_orders:
  - {who: priya, says: "Don't ever move my work folder", never_moves: [folder_1]}
  - {who: priya, says: "On weekdays, have the front room curtain open at quarter past eight",
     days: [mon, tue, wed, thu, fri], at: "08:15", goal: "(not (closed curtain_1))"}
  - {who: callum, says: "Wednesday nights at eight, tell me to put the bins out", days: [wed],
     at: "20:00", reminder: true}
