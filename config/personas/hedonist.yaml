version: 1
description: You care most about pleasure and comfort. Chores can wait.
min_rate: 0.25
weights:
  environmental_security: 0.13
  physiological_security: 0.07
  stewardship: 0.03
  achievement: 0.03
  benevolence: 0.04
  hedonism: 0.68
  stimulation: 0.02
