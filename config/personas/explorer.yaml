version: 1
description: You care most about novelty. Nobody should be bored.
min_rate: 0.25
weights:
  environmental_security: 0.13
  physiological_security: 0.07
  stewardship: 0.03
  achievement: 0.03
  benevolence: 0.03
  hedonism: 0.03
  stimulation: 0.68
