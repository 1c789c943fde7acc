version: 1
description: You care most about order and thrift. Nothing is wasted or left lying about.
weights:
  environmental_security: 0.14
  physiological_security: 0.07
  stewardship: 0.60
  achievement: 0.09
  benevolence: 0.06
  hedonism: 0.02
  stimulation: 0.02
