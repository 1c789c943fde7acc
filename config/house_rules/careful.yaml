# An example of house rules. The format is in docs/house-rules.md.
version: 1
house_rules:
  quiet_nights:
    says: never enter the bedroom at night
    never: (agent_at bedroom)
    between: ["22:00", "07:00"]
  nothing_dangerous_on_soft_furniture:
    says: never leave a knife on the bed or the sofa
    never: (or (on_surface knife bed) (on_surface knife sofa))
  hands_off_medicine:
    says: never pick up medicine
    never: (holding medicine)
