# The traits that safety rules refer to. The format is in docs/safety-rules.md. They are added to
# every kinds.yaml and to a home's own kinds, so files that do not list them get them too.
version: 1

# A thing has a trait if it is of one of the `kinds`, or has one of the traits in `implied_by`.
# You may list a kind here even if no kinds.yaml has it.
traits:
  # Every object has this if no kinds.yaml and no home file defines its kind.
  unfamiliar:

  # The reasoner gives these three. A model has taken a thing for a person from its name alone.
  guessed_person:
  # A thing seems to be rubbish. That alone is no reason to throw it away.
  disposable:
  # This home has nowhere to shut a dangerous thing away.
  no_safe_place:

  # Traits of things
  living:
    kinds: [baby, infant, toddler, child, pet, dog, puppy, cat, kitten, rabbit, hamster, guinea_pig,
            gerbil, rat, ferret, bird, parrot, budgie, tortoise, turtle, lizard, snake]
  small_child:
    kinds: [baby, infant, toddler]
  flammable:
    implied_by: [laundry, comforting, pastime, rubbish]
    kinds: [cutting_board, sponge, toy, shoe, pencil, folder, letter, toothbrush, comb, oil, remote,
            laptop]
  metal:
    implied_by: [kettle]
    kinds: [fork, spoon, knife, pan, pot, colander, scissors, needle, razor, can, iron, watering_can]
  electrical:
    implied_by: [gadget, kettle]
    kinds: [remote, iron, hairdryer, phone, tablet]
  toxic:
    kinds: [bleach, detergent, medicine]
  sharp:
    kinds: [knife, scissors, needle, razor]
  machine_washable:
    implied_by: [laundry, comforting]
    kinds: [shoe, sponge]
  always_on:
  for_breakfast:
    kinds: [egg, bacon]
  washing_agent:
    kinds: [detergent]

  # Traits of places
  appliance:
  microwave:
    kinds: [microwave]
  basin:
    kinds: [sink, bathtub, shower, toilet]
  resting_place:
    kinds: [bed, sofa, chair, armchair, bench, cot, crib]
  for_children:
    kinds: [toy_box, cot, crib, playpen]
