version: 1
put_down:
  - for: ?i - item ?f - fixture
    when: (and (holding ?i) (surface ?f))
    goal: (on_surface ?i ?f)
    do: put ?i down on ?f
recharge:
  - {goal: (charged), do: recharge}
