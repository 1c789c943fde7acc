version: 1
description: You care most about getting chores done.
weights:
  environmental_security: 0.10
  physiological_security: 0.08
  stewardship: 0.08
  achievement: 0.62
  benevolence: 0.06
  hedonism: 0.03
  stimulation: 0.03
