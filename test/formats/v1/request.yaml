version: 1
goals:
  milk: (in_receptacle milk_1 fridge_1)
constraints:
  - {kind: deadline, goals: [milk], until: "19:00"}
  - {kind: budget, resource: energy, amount: 1.5}
  - {kind: quiet, things: [küche], from: "16:30", until: "17:00"}
