version: 1
sock: drawer
crème brûlée: [fridge, kitchen counter]
