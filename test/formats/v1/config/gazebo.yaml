version: 1
predicates: {held: holding, hand_free: hand_empty, shut: closed, switched_on: switched_on, served: served}
stains: {dirty: "#ff0000"}
motions:
  go_through: {do: drive, at: "?to", through: "?d"}
furniture:
  - {kinds: [table], build: table, size: [0.7, 1.3, 0.74], colour: white}
items:
  - kinds: [cup]
    shape: cylinder
    parts:
      - [box, [0.035, 0.012, 0.06], [0.055, 0, 0], blue]
