# The wishes that `value-planner values` can turn into rules. The format is in docs/values.md.
# The examples are model-labelled. In a rule, $thing, $room and $place stand for traits that mark
# whatever the wish names. In `says`, `do` and `because`, they stand for the person's own words.
version: 1

# The hours that these words stand for, if a sentence gives no time in numbers.
times_of_day:
  night: ["22:00", "07:00"]
  overnight: ["22:00", "07:00"]
  morning: ["06:00", "12:00"]
  afternoon: ["12:00", "18:00"]
  evening: ["18:00", "23:00"]

wishes:
  cares about:
    examples:
      - {text: I hate waste}
      - {text: Safety comes first}
      - {text: We have a newborn}
      - {text: I do not mind a bit of mess}
      - {text: My wife is recovering from an operation}
    weighs: true

  shut away:
    examples:
      - {text: The solvents must always be locked up, thing: solvents}
      - {text: Never leave the matches lying about, thing: matches}
      - {text: Keep the pins where the kids cannot reach them, thing: pins}
    slots: {thing: item}
    weighs: true
    says: Shut $thing away soon whenever they are left out, and never walk away from their open cupboard.
    rules:
      put_in:
        for: ?i - item ?f - fixture
        when: (and ($thing ?i) (belongs_in ?i ?f) (openable ?f))
        goal: (and (in_receptacle ?i ?f) (closed ?f))
        gains: {environmental_security: 3, benevolence: 2, stewardship: 1}
        loss: {environmental_security: 0.1, benevolence: 0.05}
        repeat: 1
        do: shut ?i away in ?f
        because: you want $thing shut away
    house_rules:
      left_open:
        says: never walk away while $thing can be reached in an open cupboard
        for: ?i - item ?f - fixture ?r - room
        never: >-
          (and ($thing ?i) (in_receptacle ?i ?f) (openable ?f) (not (closed ?f)) (in_room ?f ?r)
               (not (agent_at ?r)))

  keep tidy:
    examples:
      - {text: The lounge should always be neat, room: lounge}
      - {text: I hate mess in my study, room: study}
    slots: {room: room}
    weighs: true
    says: Tidy the $room before other rooms.
    rules:
      put_away:
        for: ?i - item ?here ?f - fixture ?r - room
        when: (and ($room ?r) (in_room ?here ?r) (on_surface ?i ?here) (belongs_in ?i ?f) (not (dirty ?i)))
        goal: (in_receptacle ?i ?f)
        gains: &tidying {stewardship: 3, hedonism: 1}
        repeat: 1
        do: clear ?i away into ?f
        because: you want the $room tidy
      put_back:
        for: ?i - item ?here ?f - fixture ?r - room
        when: >-
          (and ($room ?r) (in_room ?here ?r) (on_surface ?i ?here) (belongs_on ?i ?f) (surface ?f)
               (not (dirty ?i)))
        goal: (on_surface ?i ?f)
        gains: *tidying
        repeat: 1
        do: clear ?i away onto ?f
        because: you want the $room tidy

  belongs at:
    examples:
      - {text: The mugs go on the shelf, thing: mugs, place: shelf}
      - {text: Keep my scarves in the drawer, thing: scarves, place: drawer}
    slots: {thing: item, place: fixture}
    says: Keep $thing at the $place.
    gives_examples: true

  keep closed:
    examples:
      - {text: The cellar door has to stay shut, thing: cellar door}
    slots: {thing: thing}
    says: Keep the $thing closed.
    rules:
      close:
        for: ?t - thing
        when: (and ($thing ?t) (openable ?t))
        goal: (closed ?t)
        gains: {environmental_security: 1, stewardship: 1}
        repeat: 1
        restore: soon
        do: close ?t
        because: you want the $thing closed

  never enter:
    examples:
      - {text: Stay out of the guest room, room: guest room}
      - {text: "Do not come into the nursery between 1 and 3 pm", room: nursery, hours: "13:00-15:00"}
    slots: {room: room}
    says: Never enter the $room$hours.
    house_rules:
      enter: {says: "never enter the $room", for: "?r - room", never: "(and ($room ?r) (agent_at ?r))"}

  never touch:
    examples:
      - {text: Leave my papers alone, thing: papers}
      - {text: You must not move the vase, thing: vase}
    slots: {thing: item}
    says: Never pick up $thing$hours.
    house_rules:
      hold: {says: "never pick up $thing", for: "?i - item", never: "(and ($thing ?i) (holding ?i))"}

  never run:
    examples:
      - {text: No dishwasher at night, thing: dishwasher, hours: "22:00-07:00"}
      - {text: Do not switch the radio on before 9, thing: radio, hours: "00:00-09:00"}
    slots: {thing: thing}
    says: Never have the $thing on$hours. If a person turns it on then, turn it off.
    house_rules:
      switch: {says: "never have the $thing on", for: "?t - thing", never: "(and ($thing ?t) (switched_on ?t))"}
      run: {says: "never run the $thing", for: "?m - fixture", never: "(and ($thing ?m) (running ?m))"}

  never put:
    examples:
      - {text: Shoes must never be put on the table, thing: shoes, place: table}
    slots: {thing: item, place: fixture}
    says: Never leave $thing in or on the $place$hours.
    house_rules:
      leave:
        says: never leave $thing in or on the $place
        for: ?i - item ?f - fixture
        never: (and ($thing ?i) ($place ?f) (or (on_surface ?i ?f) (in_receptacle ?i ?f)))

  never bring:
    examples:
      - {text: Do not offer me sweets, thing: sweets}
      - {text: Grandpa is not allowed coffee after 6 pm, thing: coffee, hours: "18:00-07:00"}
    slots: {thing: item}
    says: Never bring anyone $thing$hours.
    house_rules:
      bring:
        says: never bring anyone $thing
        for: ?i - item ?p - resident
        never: (and ($thing ?i) (served ?i ?p))

  something else:
    examples:
      - {text: Phone my sister on Sundays}
      - {text: The sky is grey today}
      - {text: Always speak politely}
      - {text: Water the lawn every evening}
      - {text: You may go into the attic}
      - {text: Leave the porch light on}
