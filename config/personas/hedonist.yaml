version: 1
description: You care most about pleasure and comfort. Chores can wait.
weights:
  environmental_security: 0.08
  physiological_security: 0.06
  stewardship: 0.03
  achievement: 0.03
  benevolence: 0.06
  hedonism: 0.62
  stimulation: 0.12
