version: 1
site: site.yaml
radius: 0.3
reach: {lowest: 0.3, highest: 1.2, radius: 0.9}
payload: 1.5
calls:
  beep:
    topic: beeper
    type: std_msgs/msg/Float64
    send: {data: =2 * 220}
skills:
  move:
    do:
      - beep
      - {use: navigate_to_pose, with: {to: "=pose(?to)"}}
    within: 8
  pick:
    do: {ask: "Please give me ?i."}
    assumes: [holding, hand_empty]
    lifts: ?i
facts:
  - {room: "(agent_at ?room)", frame: base_link, stale_after: 5}
  - topic: lid
    fact: (closed fridge_1)
    when: not data
detections:
  cameras: {topic: detections, range: 2.5}
  classes: {carton: milk}
  on: on_surface
