# Model-written test data: how an invented household really lives. For the simulator and judge only.
version: 1

days:
  dele:
    schedule:
      - {is: asleep, between: ["08:15", "15:00"], days: [tue, wed, thu, fri]}
      - {is: asleep, between: ["01:30", "09:45"], days: [sat, sun, mon]}
      - {is: away, between: ["20:45", "07:00"], days: [mon, tue, wed, thu]}
      - {is: away, between: ["12:30", "15:00"], days: [sat]}
      - {is: busy, between: ["17:00", "18:30"], days: [mon, wed]}
      - {is: busy, between: ["17:00", "18:00"], days: [sun]}
    habits:
      - {does: changes out of his hospital uniform, between: ["07:15", "07:30"],
         days: [tue, wed, thu, fri], room: utility_room, uses: [shirt_1, trousers_1], at: bench_1,
         dirties: [shirt_1, trousers_1]}
      - {does: winds down with cereal, between: ["07:32", "08:00"], days: [tue, wed, thu, fri],
         chance: 0.85, room: kitchen, uses: [bowl_1], at: table_1, dirties: [bowl_1]}
      - {does: has a slow coffee with records on, between: ["10:15", "11:45"],
         days: [sat, sun, mon], room: lounge, uses: [mug_1, magazine_1], at: sofa_1,
         dirties: [mug_1], turns_on: [stereo_1]}
      - {does: has coffee and a first meal, between: ["15:25", "16:25"], room: kitchen,
         uses: [mug_1], at: table_1, dirties: [mug_1]}
      - {does: studies for a prescribing course, between: ["17:00", "18:30"], days: [mon, wed],
         room: kitchen, uses: [book_1], at: table_1, turns_on: [light_1]}
      - {does: works out to music, between: ["17:00", "17:50"], days: [tue, thu, fri], chance: 0.7,
         room: lounge, dirties: [sock_1], turns_on: [stereo_1]}
      - {does: calls his family, between: ["17:00", "18:00"], days: [sun], room: lounge}
      - {does: eats and packs food for later, between: ["19:20", "20:15"], room: kitchen,
         dirties: [counter_1, stove_1], turns_on: [light_1]}
      - {does: watches football and films, between: ["21:00", "23:50"], days: [fri, sat, sun],
         chance: 0.9, room: lounge, uses: [blanket_1], at: sofa_1, turns_on: [tv_1, lamp_1]}
      - {does: reads in bed, between: ["00:30", "01:10"], days: [sat, sun, mon], chance: 0.6,
         room: bedroom, uses: [magazine_1], at: bed_1}

opinions:
  - {who: dele, feels: never, act: opened, things: [curtain_2],
     why: the blackout curtain took ages to get right}
  - {who: dele, feels: undoes, act: opened, things: [curtain], between: ["06:00", "09:00"],
     days: [tue, wed, thu, fri], why: daylight after a shift stops him sleeping}
  - {who: dele, feels: never, act: started, things: [washing_machine], between: ["07:00", "15:00"],
     days: [tue, wed, thu, fri], why: the spin comes through the bedroom wall}
  - {who: dele, feels: not_now, act: switched_on, things: [tv, stereo], between: ["06:30", "08:30"],
     why: wants silence after a night of alarms}
  - {who: dele, feels: not_now, act: brought, things: [chocolate, ice_cream],
     days: [mon, tue, wed, thu], why: gets enough sugar on the ward}
  - {who: dele, feels: never, act: brought, things: [book_1],
     why: a textbook is not entertainment}
  - {who: dele, feels: not_now, act: [cleaned, watered], rooms: [lounge], while: in_room,
     days: [sat, sun], why: does not want chores in sight on days off}
  - {who: dele, feels: more, act: brought, things: [lemonade], between: ["15:00", "19:00"],
     why: is parched all afternoon}

places:
  - {who: dele, thing: mug_1, at: counter_1}

standing_orders:
  - {who: dele, says: "Quarter to eight on work nights, Monday to Thursday, remind me to pack my badge",
     days: [mon, tue, wed, thu], at: "19:45", reminder: true}
  - {who: dele, says: "Get the lounge curtain open at half three every afternoon", at: "15:30",
     goal: "(not (closed curtain_1))"}
  - {who: dele, says: "Stick the lamp on whenever I get in", arrives: dele,
     goal: "(switched_on lamp_1)"}
