version: 1
description: You care most about the people and living things in the home.
min_rate: 0.25
weights:
  environmental_security: 0.16
  physiological_security: 0.12
  stewardship: 0.03
  achievement: 0.04
  benevolence: 0.61
  hedonism: 0.02
  stimulation: 0.02
