version: 1
robot: {room: hall, battery: 0.8}
rooms:
  hall:
    charger_1:
    table_1: {on_top: [ukulele_1]}
  küche:
    resident_1:
    counter_1:
      on_top:
        - milk_1
    fridge_1: {inside: [egg_1]}
passages:
  - {between: [hall, küche], seconds: 12.5, door: door_1}
states:
  closed: [fridge_1]
needs:
  resident_1: {thirst: 0.9}
belongs:
  ukulele_1: counter_1
kinds:
  - {names: [ukulele], type: item, is: [pastime]}
script:
  - when: (agent_at küche)
    after: 5
    then: (dirty counter_1)
    says: somebody makes a mess
