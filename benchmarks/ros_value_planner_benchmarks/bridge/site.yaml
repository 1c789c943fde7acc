version: 1
rooms:
  lounge: [[0, 0], [4, 4]]
  kitchen: [[4, 0], [8, 4]]
poses:
  lounge: {x: 2, y: 2}
  kitchen: {x: 6, y: 2}
