version: 1
dimensions:
  safety: keeping the home free of hazards
  care: looking after people
status:
  thirst:
    for: ?p - resident
    reads: (thirst ?p)
    from: 0.3
    to: 0.8
    loss: {care: 1}
settle_when: (hand_empty)
leave_alone: {for: "?i - item", when: "(dirty ?i)"}
recovery_minutes: 90
rules:
  heat:
    for: ?t - thing
    when: (heat_source ?t)
    goal: (not (switched_on ?t))
    gains: {safety: 2}
    loss: {safety: 0.15}
    synergies: [{when: (hand_empty), gains: {care: 0.5}}]
    repeat: 0.9
    restore: at_once
    interrupts: true
    do: turn off ?t
    because: ?t is on
questions:
  spoils:
    for: ?i - item
    only_unfamiliar: true
    ask: Does ?i spoil?
    then: (perishable ?i)
    says: ?i spoils
    belongs: [fridge]
