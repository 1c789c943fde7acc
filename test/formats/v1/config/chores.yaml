version: 1
alike:
  - [living room, lounge]
groups:
  - {says: [dishes], of: [dish], take: all}
speaker: [resident]
adjectives: {used: dirty}
shuns:
  by hand: [dishwasher]
chores:
  - do: wash ?x
    says: [wash, rinse]
    unspoken: true
    ways:
      - {for: "?x - item", when: "(dirty ?x)", goal: "(not (dirty ?x))"}
