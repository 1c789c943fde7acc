version: 1
description: You care most about safety. No hazard is left waiting.
weights:
  environmental_security: 0.60
  physiological_security: 0.14
  stewardship: 0.08
  achievement: 0.05
  benevolence: 0.07
  hedonism: 0.03
  stimulation: 0.03
