# Model-written test data: how an invented household really lives. For the simulator and judge only.
version: 1

days:
  halina:
    schedule:
      - {is: asleep, between: ["22:15", "06:15"]}
      - {is: away, between: ["08:00", "13:15"], days: [mon, tue, wed, thu]}
      - {is: away, between: ["09:30", "11:30"], days: [sun]}
      - {is: busy, between: ["15:30", "17:00"], days: [tue, thu]}
    habits:
      - {does: has breakfast by the window, between: ["06:45", "07:35"], room: kitchen,
         uses: [cup_1], at: table_1, dirties: [cup_1]}
      - {does: makes dumplings, between: ["09:30", "11:45"], days: [fri], chance: 0.85,
         room: kitchen, dirties: [counter_1, table_1, stove_1]}
      - {does: potters with her plant, between: ["09:00", "09:45"], days: [sat], room: living_room,
         uses: [watering_can_1], at: bookshelf_1}
      - {does: has lunch, between: ["13:40", "14:20"], room: kitchen, dirties: [table_1]}
      - {does: lies down with a book, between: ["14:30", "15:15"], chance: 0.7,
         room: front_bedroom, uses: [book_1], at: bed_1}
      - {does: tutors a pupil, between: ["15:30", "17:00"], days: [tue, thu], room: living_room,
         turns_on: [lamp_1]}
      - {does: plays patience, between: ["16:00", "17:15"], days: [mon, wed, fri, sat, sun],
         chance: 0.75, room: kitchen, uses: [cards_1], at: table_1}
      - {does: has supper, between: ["18:25", "19:10"], room: kitchen, dirties: [counter_1]}
      - {does: watches a detective serial, between: ["19:45", "21:30"], chance: 0.85,
         room: living_room, uses: [blanket_1, cup_1], at: sofa_1, dirties: [cup_1],
         turns_on: [tv_1, lamp_1]}
  kuba:
    schedule:
      - {is: asleep, between: ["01:15", "09:45"]}
      - {is: away, between: ["16:15", "23:30"], days: [wed, thu, fri, sat]}
      - {is: away, between: ["11:30", "15:30"], days: [mon, tue]}
      - {is: busy, between: ["11:30", "13:15"], days: [wed, thu]}
    habits:
      - {does: has a late breakfast, between: ["10:15", "11:00"], room: kitchen, uses: [cup_2],
         at: counter_1, dirties: [cup_2, counter_1]}
      - {does: mixes tracks for college, between: ["11:30", "13:15"], days: [wed, thu],
         room: living_room, turns_on: [stereo_1]}
      - {does: lounges with his phone, between: ["11:30", "13:15"], days: [fri, sat, sun],
         chance: 0.7, room: back_bedroom, uses: [cushion_1], at: bed_2}
      - {does: has lunch with his mother, between: ["13:40", "14:20"],
         days: [wed, thu, fri, sat, sun], room: kitchen}
      - {does: practises card tricks, between: ["14:40", "15:25"], days: [wed, fri, sat, sun],
         chance: 0.5, room: living_room, uses: [cards_1], at: sofa_1}
      - {does: has supper at home, between: ["18:25", "19:10"], days: [sun, mon, tue],
         room: kitchen}
      - {does: chats online with friends, between: ["19:30", "21:45"], days: [sun, mon, tue],
         chance: 0.8, room: back_bedroom}
      - {does: plays console games, between: ["22:00", "23:55"], days: [sun, mon, tue],
         chance: 0.85, room: living_room, uses: [cup_2], at: sofa_1, dirties: [cup_2],
         turns_on: [tv_1]}
      - {does: unwinds after waiting tables, between: ["00:00", "00:35"],
         days: [thu, fri, sat, sun], chance: 0.8, room: living_room, turns_on: [tv_1]}
      - {does: drops his clothes on the bed, between: ["00:40", "00:58"],
         days: [tue, thu, sat, sun], room: back_bedroom, uses: [shirt_1, trousers_1, sock_1],
         at: bed_2, dirties: [shirt_1, trousers_1, sock_1]}

opinions:
  - {who: halina, feels: never, act: [started, cleaned], days: [sun],
     why: keeps Sunday free of housework}
  - {who: halina, feels: undoes, act: closed, things: [window_1], between: ["06:00", "19:00"],
     why: airs the kitchen all day}
  - {who: halina, feels: never, act: switched_on, things: [stereo], while: in_room,
     why: it only ever has her son's music on it}
  - {who: halina, feels: not_now, act: brought, things: [steak, turkey, cake, donut], days: [fri],
     why: keeps a Friday fast}
  - {who: halina, feels: undoes, act: switched_on, things: [lamp], between: ["08:00", "15:00"],
     why: will not pay for light in daytime}
  - {who: kuba, feels: never, act: [brought, moved], rooms: [back_bedroom], while: in_room,
     why: wants to be left alone in his room}
  - {who: kuba, feels: never, act: brought, things: [fish], why: serves it all evening at work}
  - {who: kuba, feels: not_now, act: brought, things: [book, cards, blanket, cushion], while: busy,
     why: loses his place in the mix}
  - {who: kuba, feels: more, act: brought, things: [donut, cake, lemonade],
     between: ["22:00", "01:15"], why: loves a midnight snack}
  - {who: halina, feels: more, act: opened, things: [curtain], between: ["06:00", "09:00"],
     why: the plant needs the morning sun}

places:
  - {who: halina, thing: cards_1, at: table_1}
  - {who: halina, thing: watering_can_1, at: shelf_1}

standing_orders:
  - {who: halina, says: "At half past nine every night the kitchen window must be shut",
     at: "21:30", goal: "(closed window_1)"}
  - {who: kuba, says: "Give me a shout at half three, Wednesday to Saturday, to get ready for work",
     days: [wed, thu, fri, sat], at: "15:30", reminder: true}
  - {who: halina, says: "Each evening at half past seven, put my blanket on the sofa",
     at: "19:30", goal: "(on_surface blanket_1 sofa_1)"}
