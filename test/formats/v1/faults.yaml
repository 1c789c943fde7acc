version: 1
faults:
  - error: path_blocked
    action: go_through
    with: [door_1]
    times: 2
    lasting: true
