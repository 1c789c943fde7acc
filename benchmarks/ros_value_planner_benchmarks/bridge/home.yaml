version: 1
robot: {room: lounge}
rooms: {lounge: , kitchen: }
passages:
  - {between: [lounge, kitchen], seconds: 10}
