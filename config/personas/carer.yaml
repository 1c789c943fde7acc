version: 1
description: You care most about the people and living things in the home.
weights:
  environmental_security: 0.10
  physiological_security: 0.12
  stewardship: 0.03
  achievement: 0.04
  benevolence: 0.60
  hedonism: 0.06
  stimulation: 0.05
