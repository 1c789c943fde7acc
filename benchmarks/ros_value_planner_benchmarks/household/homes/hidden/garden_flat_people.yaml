# Model-written test data: how an invented household really lives. For the simulator and judge only.
version: 1

days:
  maureen:
    schedule:
      - {is: asleep, between: ["22:00", "06:15"]}
      - {is: away, between: ["09:45", "12:00"], days: [tue, fri]}
      - {is: away, between: ["09:30", "11:45"], days: [sun]}
      - {is: busy, between: ["14:30", "16:30"], days: [thu]}
      - {is: busy, between: ["18:45", "19:20"], days: [wed, sun]}
    habits:
      - {does: has early tea with the radio on, between: ["06:40", "08:00"], room: kitchen,
         uses: [cup_1], at: table_1, dirties: [cup_1], turns_on: [radio_1]}
      - {does: does the crossword, between: ["08:10", "09:15"], chance: 0.9, room: kitchen,
         uses: [newspaper_1], at: table_1}
      - {does: bakes scones, between: ["10:00", "11:30"], days: [wed, sat], chance: 0.8,
         room: kitchen, uses: [plate_1], at: counter_1, dirties: [plate_1, counter_1]}
      - {does: answers her post, between: ["10:00", "11:15"], days: [mon, thu], chance: 0.7,
         room: sitting_room, uses: [letter_1], at: coffee_table_1}
      - {does: has lunch, between: ["12:25", "13:10"], room: kitchen, dirties: [table_1]}
      - {does: puts her feet up with a novel, between: ["13:20", "14:20"], chance: 0.85,
         room: sitting_room, uses: [book_1], at: sofa_1}
      - {does: works on the jigsaw, between: ["14:45", "16:30"], days: [mon, tue, wed, fri, sat],
         chance: 0.75, room: sitting_room, uses: [puzzle_1], at: coffee_table_1}
      - {does: plays rummy with a neighbour, between: ["14:30", "16:30"], days: [thu],
         room: sitting_room, uses: [cards_1, cup_2], at: coffee_table_1,
         dirties: [cup_2, coffee_table_1]}
      - {does: has supper with the news on, between: ["17:40", "18:30"], room: kitchen,
         turns_on: [radio_1]}
      - {does: phones her daughter, between: ["18:45", "19:20"], days: [wed, sun], room: hall}
      - {does: watches her programmes, between: ["19:30", "21:30"], chance: 0.95,
         room: sitting_room, uses: [blanket_1], at: sofa_1, turns_on: [tv_1, lamp_1]}

opinions:
  - {who: maureen, feels: never, act: switched_on, things: [tv], between: ["05:00", "17:00"],
     why: thinks daytime television is giving up}
  - {who: maureen, feels: never, act: watered, things: [plant_2],
     why: sees to the orchid herself}
  - {who: maureen, feels: not_now, act: brought, things: [cup, juice], between: ["20:30", "22:30"],
     why: does not want to be up in the night}
  - {who: maureen, feels: undoes, act: moved, things: [puzzle_1],
     why: the jigsaw is only half done}
  - {who: maureen, feels: not_now, act: cleaned, rooms: [kitchen], while: in_room,
     why: will not be wiped around in her own kitchen}
  - {who: maureen, feels: not_now, act: brought, things: [cake, biscuit],
     between: ["05:00", "14:30"], why: sweet things are for the afternoon}
  - {who: maureen, feels: never, act: [opened, closed], things: [curtain], rooms: [bedroom],
     why: the bedroom looks onto the pavement}
  - {who: maureen, feels: more, act: brought, things: [cake, biscuit], between: ["15:00", "16:45"],
     why: looks forward to a little something at teatime}
  - {who: maureen, feels: more, act: brought, things: [blanket, cushion],
     between: ["17:00", "22:00"], why: feels the cold in the evening}

places:
  - {who: maureen, thing: blanket_1, at: sofa_1}
  - {who: maureen, thing: newspaper_1, at: table_1}

standing_orders:
  - {who: maureen, says: "Would you remind me about my blood pressure tablet at eight each morning",
     at: "08:00", reminder: true}
  - {who: maureen, says: "Draw the sitting room curtain at seven every evening, please",
     at: "19:00", goal: "(closed curtain_1)"}
  - {who: maureen, says: "You're never to move my letter", never_moves: [letter_1]}
