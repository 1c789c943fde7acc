# There are no hints: what is known of where things are comes from the model and from memory.
version: 1
things: thing
also_placed_by: [holding]
places:
  - for: ?p - place
    when: (receptacle ?p)
    at: (in ?thing ?p)
    seen_when: (and (at ?p) (not (closed ?p)))
    do: look at ?p
