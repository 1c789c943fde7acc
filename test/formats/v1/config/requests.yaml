version: 1
resources:
  energy: {unit: kWh, price: 0.3}
uses:
  - {action: start, of: [dishwasher], amounts: {energy: 1.1}}
noise:
  for: ?f - fixture
  when: (running ?f)
suits:
  dishwasher: [dish]
respect_minutes: 20
losses:
  money: {stewardship: 10}
