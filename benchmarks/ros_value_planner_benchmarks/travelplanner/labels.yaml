# The constraints of TravelPlanner's training queries, which the data gives only in words.
# Model-labelled from the query texts, after the planner's reader was frozen and without it.
# Only the scorer reads this.
items:
  train-1: {origin: St. Petersburg, destination: Rockford, start: 2022-03-16,
    days: 3, cities: 1, people: 1, budget: 1700}
  train-2: {origin: Kansas City, destination: Pensacola, start: 2022-03-27,
    days: 3, cities: 1, people: 1, budget: 900}
  train-3: {origin: Las Vegas, destination: Stockton, start: 2022-03-03,
    days: 3, cities: 1, people: 1, budget: 1400}
  train-4: {origin: New Orleans, destination: Louisville, start: 2022-03-12,
    days: 3, cities: 1, people: 1, budget: 1900}
  train-5: {origin: Las Vegas, destination: Denver, start: 2022-03-12,
    days: 3, cities: 1, people: 1, budget: 1600}
  train-6: {origin: Orlando, destination: Texas, start: 2022-03-10,
    days: 5, cities: 2, people: 1, budget: 3100}
  train-7: {origin: Santa Ana, destination: Montana, start: 2022-03-06,
    days: 5, cities: 2, people: 1, budget: 3600}
  train-8: {origin: Baton Rouge, destination: Texas, start: 2022-03-01,
    days: 5, cities: 2, people: 1, budget: 2300}
  train-9: {origin: Memphis, destination: Pennsylvania, start: 2022-03-22,
    days: 5, cities: 2, people: 1, budget: 1400}
  train-10: {origin: Greer, destination: Pennsylvania, start: 2022-03-05,
    days: 5, cities: 2, people: 1, budget: 3400}
  train-11: {origin: Houston, destination: Utah, start: 2022-03-23,
    days: 7, cities: 3, people: 1, budget: 7700}
  train-12: {origin: Oklahoma City, destination: Colorado, start: 2022-03-01,
    days: 7, cities: 3, people: 1, budget: 3000}
  train-13: {origin: Gulfport, destination: Texas, start: 2022-03-24,
    days: 7, cities: 3, people: 1, budget: 4200}
  train-14: {origin: Daytona Beach, destination: Texas, start: 2022-03-18,
    days: 7, cities: 3, people: 1, budget: 3600}
  train-15: {origin: Punta Gorda, destination: Wisconsin, start: 2022-03-16,
    days: 7, cities: 3, people: 1, budget: 5700}
  train-16: {origin: Fort Lauderdale, destination: Norfolk, start: 2022-03-16,
    days: 3, cities: 1, people: 2, budget: 2300,
    cuisines: [American, French]}
  train-17: {origin: Sacramento, destination: Atlanta, start: 2022-03-14,
    days: 3, cities: 1, people: 2, budget: 4700,
    house_rule: parties}
  train-18: {origin: Asheville, destination: Baltimore, start: 2022-03-20,
    days: 3, cities: 1, people: 8, budget: 6500,
    house_rule: children under 10}
  train-19: {origin: Washington, destination: Orlando, start: 2022-03-15,
    days: 3, cities: 1, people: 2, budget: 2000,
    room: private}
  train-20: {origin: Fort Lauderdale, destination: Milwaukee, start: 2022-03-08,
    days: 3, cities: 1, people: 2, budget: 1100,
    cuisines: [American, Chinese]}
  train-24: {origin: Asheville, destination: New York, start: 2022-03-13,
    days: 5, cities: 2, people: 2, budget: 4700,
    cuisines: [Mexican, Chinese]}
  train-27: {origin: Sault Ste. Marie, destination: Michigan, start: 2022-03-15,
    days: 7, cities: 3, people: 5, budget: 12700,
    room: entire}
  train-28: {origin: St. Louis, destination: California, start: 2022-03-17,
    days: 7, cities: 3, people: 2, budget: 9500,
    cuisines: [American, Chinese]}
  train-30: {origin: Oakland, destination: Oregon, start: 2022-03-12,
    days: 7, cities: 3, people: 2, budget: 4500,
    cuisines: [Italian, Mediterranean]}
  train-31: {origin: Houston, destination: Fayetteville, start: 2022-03-20,
    days: 3, cities: 1, people: 2, budget: 1500,
    house_rule: children under 10, without: self-driving,
    cuisines: [American, Mediterranean, French, Chinese]}
  train-32: {origin: Bangor, destination: Washington, start: 2022-03-21,
    days: 3, cities: 1, people: 3, budget: 3100,
    house_rule: pets, room: entire, without: self-driving}
  train-33: {origin: Grand Forks, destination: Minneapolis, start: 2022-03-17,
    days: 3, cities: 1, people: 2, budget: 1300,
    house_rule: parties, room: entire, without: flight}
  train-34: {origin: Provo, destination: Phoenix, start: 2022-03-24,
    days: 3, cities: 1, people: 2, budget: 1400,
    house_rule: pets, room: private, cuisines: [Indian, American, French, Italian]}
  train-35: {origin: Atlanta, destination: Chattanooga, start: 2022-03-07,
    days: 3, cities: 1, people: 5, budget: 3600,
    room: entire, without: self-driving, cuisines: [French, Mediterranean, Indian, Chinese]}
  train-37: {origin: Richmond, destination: Florida, start: 2022-03-09,
    days: 5, cities: 2, people: 7, budget: 8500,
    house_rule: visitors, room: entire, cuisines: [French, American, Mediterranean, Italian]}
  train-38: {origin: Sacramento, destination: Washington, start: 2022-03-22,
    days: 5, cities: 2, people: 3, budget: 3600,
    room: entire, without: flight, cuisines: [American, Mediterranean, Italian, French]}
  train-40: {origin: Denver, destination: Texas, start: 2022-03-08,
    days: 5, cities: 2, people: 5, budget: 7100,
    house_rule: smoking, without: flight, cuisines: [American, French, Mediterranean, Italian]}
  train-41: {origin: Indianapolis, destination: Colorado, start: 2022-03-11,
    days: 7, cities: 3, people: 5, budget: 15100,
    house_rule: pets, room: entire, cuisines: [Mexican, Italian, Mediterranean, Indian]}
  train-43: {origin: Greensboro, destination: New York, start: 2022-03-20,
    days: 7, cities: 3, people: 2, budget: 3800,
    room: entire, without: flight, cuisines: [Chinese, French, American, Indian]}
  train-44: {origin: Moline, destination: Texas, start: 2022-03-19,
    days: 7, cities: 3, people: 2, budget: 5500,
    room: entire, without: flight, cuisines: [American, Chinese, Mexican, French]}
  train-45: {origin: Minneapolis, destination: Ohio, start: 2022-03-17,
    days: 7, cities: 3, people: 2, budget: 5100,
    house_rule: pets, without: flight, cuisines: [American, Mediterranean, Chinese, Italian]}
