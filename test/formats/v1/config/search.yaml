version: 1
things: item
also_placed_by: [holding]
places:
  - for: ?f - fixture ?r - room
    when: (and (in_room ?f ?r) (receptacle ?f))
    at: (in_receptacle ?thing ?f)
    seen_when: (and (agent_at ?r) (not (closed ?f)))
    afterwards: (closed ?f)
    do: look in ?f
hints:
  - {for: "?f - fixture", when: "(belongs_in ?thing ?f)", at: "(in_receptacle ?thing ?f)", times: 20}
