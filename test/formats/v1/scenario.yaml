version: 1
disturbances:
  - {at: 20, knock: any}
  - {at: 60.5, move: milk_1, to: table_1}
  - {at: 120, block: [hall, küche], seconds: 15}
