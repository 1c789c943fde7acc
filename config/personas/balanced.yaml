version: 1
description: You keep the home safe first, and give every other good a fair share of your time.
min_rate: 0.1
weights:
  environmental_security: 0.44
  physiological_security: 0.13
  stewardship: 0.12
  achievement: 0.10
  benevolence: 0.10
  hedonism: 0.06
  stimulation: 0.05
