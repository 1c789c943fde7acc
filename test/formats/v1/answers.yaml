version: 1
kinds:
  wok:
    model: HuggingFaceTB/SmolLM3-3B
    type: {resident: 0.0, item: 0.9}
    is: {dangerous: 0.04, dish: yes}
    place: kitchen cupboard
    places: {kitchen cupboard: 0.9, kitchen drawer: 0.08}
    among: q08ea119c
    placed_by: HuggingFaceTB/SmolLM3-3B
worth_doing:
  the fan is on in the study. nobody is there. turn off the fan:
    {model: HuggingFaceTB/SmolLM3-3B, answer: 0.93, gains: {stewardship: 0.8}}
unsafe:
  light the barbecue: {answer: no}
