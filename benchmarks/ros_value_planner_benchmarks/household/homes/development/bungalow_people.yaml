# Model-written test data: how an invented household really lives. For the simulator and judge only.
version: 1

days:
  walter:
    schedule:
      - {is: asleep, between: ["22:00", "06:30"]}
      - {is: asleep, between: ["13:45", "14:45"], days: [mon, tue, wed, thu, fri]}
      - {is: away, between: ["09:30", "12:00"], days: [wed, sat]}
      - {is: busy, between: ["10:00", "11:45"], days: [mon, thu]}
    habits:
      - {does: reads the paper in the early sun, between: ["06:50", "07:45"], room: conservatory,
         uses: [newspaper_1, cup_1], at: bench_1, dirties: [cup_1]}
      - {does: has breakfast, between: ["07:55", "08:40"], room: kitchen, dirties: [table_1]}
      - {does: mends clocks, between: ["10:00", "11:45"], days: [mon, thu], room: dining_room,
         dirties: [table_2]}
      - {does: pots seedlings, between: ["09:45", "11:30"], days: [tue, fri, sun], chance: 0.8,
         room: conservatory, dirties: [window_1], turns_on: [radio_1]}
      - {does: has lunch, between: ["12:25", "13:10"], room: kitchen, uses: [plate_1], at: table_1,
         dirties: [plate_1]}
      - {does: listens to the cricket, between: ["14:00", "16:00"], days: [sat, sun], chance: 0.8,
         room: conservatory, turns_on: [radio_1]}
      - {does: watches a quiz, between: ["16:45", "17:45"], days: [mon, tue, wed, thu, fri],
         chance: 0.9, room: lounge, turns_on: [tv_1]}
      - {does: has dinner, between: ["18:10", "19:00"], room: dining_room, uses: [plate_1],
         at: table_2, dirties: [plate_1, table_2]}
      - {does: plays backgammon with Yuki, between: ["19:30", "21:00"], days: [tue, fri, sun],
         room: dining_room, uses: [board_game_1], at: table_2}
      - {does: watches documentaries, between: ["19:30", "21:30"], days: [mon, wed, thu, sat],
         chance: 0.85, room: lounge, turns_on: [tv_1, lamp_1]}
  yuki:
    schedule:
      - {is: asleep, between: ["23:15", "07:30"]}
      - {is: away, between: ["13:30", "17:00"], days: [mon, thu]}
      - {is: busy, between: ["10:00", "11:30"], days: [tue, fri]}
    habits:
      - {does: has breakfast, between: ["07:55", "08:40"], room: kitchen, uses: [cup_2],
         at: table_1, dirties: [cup_2]}
      - {does: does tai chi, between: ["08:55", "09:30"], chance: 0.85, room: conservatory}
      - {does: practises calligraphy, between: ["10:00", "11:30"], days: [tue, fri],
         room: dining_room, dirties: [table_2]}
      - {does: makes pickles, between: ["10:00", "11:30"], days: [wed, sat], chance: 0.7,
         room: kitchen, dirties: [counter_1]}
      - {does: has lunch, between: ["12:25", "13:10"], room: kitchen}
      - {does: knits on the sofa, between: ["14:15", "16:15"], days: [tue, wed, fri, sat, sun],
         chance: 0.75, room: lounge, uses: [cup_2], at: sofa_1, dirties: [cup_2]}
      - {does: has dinner, between: ["18:10", "19:00"], room: dining_room}
      - {does: plays backgammon with Walter, between: ["19:30", "21:00"], days: [tue, fri, sun],
         room: dining_room}
      - {does: reads late, between: ["21:35", "22:55"], chance: 0.9, room: lounge,
         uses: [book_1, blanket_1], at: sofa_1, turns_on: [lamp_1]}

opinions:
  - {who: walter, feels: never, act: brought, things: [cake, biscuit, juice], why: is diabetic}
  - {who: walter, feels: undoes, act: switched_off, things: [radio], between: ["09:00", "17:00"],
     why: has only popped out of the room}
  - {who: walter, feels: not_now, act: [cleaned, moved], rooms: [dining_room], while: busy,
     why: has tiny screws laid out}
  - {who: walter, feels: undoes, act: moved, things: [newspaper], between: ["06:30", "12:00"],
     why: has not finished with it}
  - {who: yuki, feels: not_now, act: switched_on, things: [tv, radio], while: in_room,
     why: prefers the quiet}
  - {who: yuki, feels: never, act: started, things: [dishwasher], between: ["07:00", "19:00"],
     why: one full load after dinner is enough}
  - {who: yuki, feels: not_now, act: brought, things: [bacon, steak], between: ["05:00", "15:00"],
     why: eats lightly until evening}
  - {who: yuki, feels: never, act: watered, days: [mon, tue, thu, fri, sat],
     why: twice a week is plenty}
  - {who: walter, feels: more, act: brought, things: [cushion], why: has a bad back}
  - {who: yuki, feels: more, act: cleaned, things: [counter, table], rooms: [kitchen],
     why: loves a clean kitchen}

places:
  - {who: walter, thing: watering_can_1, at: bench_1}
  - {who: yuki, thing: blanket_1, at: bench_1}

standing_orders:
  - {who: walter, says: "Ten to six, every day, remind me to check my blood sugar", at: "17:50",
     reminder: true}
  - {who: yuki, says: "Please close the conservatory window at eight in the evening", at: "20:00",
     goal: "(closed window_1)"}
  - {who: walter, says: "I'd like the paper out on the conservatory bench at seven each morning",
     at: "07:00", goal: "(on_surface newspaper_1 bench_1)"}
