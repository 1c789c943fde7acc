# Where a missing thing may be, and how to look there. The format is in docs/memory.md.
version: 1

things: item
# A thing is missing unless one of these predicates, or the `at` of a place, says where it is.
also_placed_by: [holding, served, in_room]

places:
  - for: ?f - fixture ?r - room
    when: (and (in_room ?f ?r) (or (surface ?f) (floor ?f)))
    at: (on_surface ?thing ?f)
    seen_when: (agent_at ?r)
    do: look round ?r
  - for: ?f - fixture ?r - room
    when: (and (in_room ?f ?r) (receptacle ?f))
    at: (in_receptacle ?thing ?f)
    seen_when: (and (agent_at ?r) (not (closed ?f)))
    afterwards: (closed ?f)
    do: look in ?f

# Likely places. Each place starts with a weight of 1, and each hint that is true multiplies the
# weight.
hints:
  - {for: "?f - fixture", when: "(belongs_in ?thing ?f)", at: "(in_receptacle ?thing ?f)", times: 20}
  - {for: "?f - fixture", when: "(belongs_on ?thing ?f)", at: "(on_surface ?thing ?f)", times: 20}
  - for: ?f - fixture
    when: (and (chills ?f) (not (edible ?thing)))
    at: (in_receptacle ?thing ?f)
    times: 0.1
  - for: ?f - fixture
    when: (and (laundry_machine ?f) (not (laundry ?thing)))
    at: (in_receptacle ?thing ?f)
    times: 0.1
  - for: ?f - fixture
    when: (and (dishwasher ?f) (not (dish ?thing)))
    at: (in_receptacle ?thing ?f)
    times: 0.1
