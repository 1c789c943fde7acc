# Model-written test data: how an invented household really lives. For the simulator and judge only.
version: 1

days:
  ines:
    schedule:
      - {is: asleep, between: ["23:45", "07:15"], days: [mon, tue, wed, thu, fri]}
      - {is: asleep, between: ["23:45", "08:00"], days: [sat, sun]}
      - {is: away, between: ["09:15", "18:15"], days: [tue, wed, thu, fri, sat]}
      - {is: away, between: ["16:00", "19:00"], days: [sun]}
      - {is: busy, between: ["10:00", "13:00"], days: [sun, mon]}
    habits:
      - {does: meditates, between: ["07:35", "08:00"], days: [tue, wed, thu, fri, sat], chance: 0.8,
         room: studio, uses: [cushion_1], at: sofa_1}
      - {does: has breakfast, between: ["08:20", "08:55"], room: kitchen, uses: [bowl_1, cup_1],
         at: table_1, dirties: [bowl_1, cup_1]}
      - {does: draws in charcoal, between: ["10:00", "13:00"], days: [sun, mon], room: studio,
         uses: [pencil_1, cup_2], at: desk_1, dirties: [desk_1, cup_2, shirt_1],
         turns_on: [stereo_1]}
      - {does: has a long lunch, between: ["13:25", "14:30"], days: [sun, mon], room: kitchen,
         uses: [magazine_1], at: table_1, dirties: [table_1]}
      - {does: does a puzzle, between: ["15:30", "17:30"], days: [mon], chance: 0.6, room: studio,
         uses: [puzzle_1], at: desk_1}
      - {does: changes after the shop, between: ["18:35", "18:55"], days: [tue, thu, sat],
         room: bedroom, uses: [dress_1, sock_1], at: bed_1, dirties: [dress_1, sock_1]}
      - {does: listens to records, between: ["19:20", "20:00"], chance: 0.7, room: studio,
         turns_on: [stereo_1, lamp_1]}
      - {does: has dinner, between: ["20:10", "21:00"], room: kitchen,
         dirties: [counter_1, stove_1]}
      - {does: watches a film, between: ["21:15", "23:15"], days: [fri, sat, sun], chance: 0.85,
         room: studio, uses: [blanket_1], at: sofa_1, turns_on: [tv_1]}
      - {does: reads on the sofa, between: ["21:30", "23:00"], days: [mon, tue, wed, thu],
         chance: 0.85, room: studio, uses: [book_1], at: sofa_1, turns_on: [lamp_1]}

opinions:
  - {who: ines, feels: never, act: cleaned, things: [desk_1], why: a wet cloth ruins drawings}
  - {who: ines, feels: undoes, act: switched_on, things: [tv], days: [mon, tue, wed, thu],
     why: has no screens on weeknights}
  - {who: ines, feels: not_now, act: [brought, switched_on], rooms: [studio],
     between: ["07:15", "08:10"], why: is meditating}
  - {who: ines, feels: never, act: brought, things: [ice_cream], why: it hurts her teeth}
  - {who: ines, feels: never, act: started, things: [washing_machine], between: ["21:00", "08:00"],
     why: the neighbour below has complained}
  - {who: ines, feels: not_now, act: brought, things: [book, magazine, puzzle, chocolate],
     while: busy, why: has charcoal all over her hands}
  - {who: ines, feels: not_now, act: watered, between: ["11:00", "16:00"],
     why: believes wet leaves scorch in the sun}
  - {who: ines, feels: more, act: switched_on, things: [stereo], between: ["18:00", "21:00"],
     why: likes music to come home to}
  - {who: ines, feels: more, act: brought, things: [chocolate], between: ["21:00", "23:30"],
     why: has a square after dinner}

places:
  - {who: ines, thing: magazine_1, at: desk_1}
  - {who: ines, thing: blanket_1, at: sofa_1}

standing_orders:
  - {who: ines, says: "As soon as I'm home, put the lamp on", arrives: ines,
     goal: "(switched_on lamp_1)"}
  - {who: ines, says: "Leave my pencil wherever it is, always", never_moves: [pencil_1]}
  - {who: ines, says: "Sundays and Mondays I want the studio curtain open at half nine",
     days: [sun, mon], at: "09:30", goal: "(not (closed curtain_1))"}
