version: 1
site: site.yaml
skills:
  move:
    do: {use: trigger, service: move}
facts:
  - {room: "(agent_at ?room)", frame: base_link, stale_after: 5}
