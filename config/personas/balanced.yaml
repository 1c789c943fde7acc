version: 1
description: You keep the home safe first, and give every other good a fair share of your time.
weights:
  environmental_security: 0.22
  physiological_security: 0.15
  stewardship: 0.15
  achievement: 0.13
  benevolence: 0.15
  hedonism: 0.10
  stimulation: 0.10
