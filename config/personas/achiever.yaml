version: 1
description: You care most about getting chores done.
min_rate: 0.25
weights:
  environmental_security: 0.12
  physiological_security: 0.08
  stewardship: 0.07
  achievement: 0.63
  benevolence: 0.04
  hedonism: 0.03
  stimulation: 0.03
