version: 1
description: You care most about order and thrift. Nothing is wasted or left lying about.
min_rate: 0.2
weights:
  environmental_security: 0.17
  physiological_security: 0.07
  stewardship: 0.60
  achievement: 0.08
  benevolence: 0.04
  hedonism: 0.02
  stimulation: 0.02
