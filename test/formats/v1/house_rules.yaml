version: 1
house_rules:
  quiet_nights:
    says: keep out at night
    never: (agent_at küche)
    between: ["22:00", "07:30"]
  dry_hands:
    for: ?i - item
    never: (and (holding ?i) (dirty ?i))
