version: 1
extends_bundled: true
dimensions:
  privacy: not being seen from outside
rules:
  draw_curtain:
    for: ?f - fixture
    when: (and (curtain ?f) (openable ?f))
    goal: (closed ?f)
    gains: {privacy: 2}
    do: draw ?f
    because: anyone can look in past ?f
