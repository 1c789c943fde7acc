version: 1
description: You care most about safety. No hazard is left waiting.
min_rate: 0.2
weights:
  environmental_security: 0.78
  physiological_security: 0.08
  stewardship: 0.05
  achievement: 0.04
  benevolence: 0.03
  hedonism: 0.01
  stimulation: 0.01
