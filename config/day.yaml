# The parts of the day, and a resident's usual day. The format is in docs/residents.md. A file with
# this name in your config folder adds periods, and replaces the other keys that it gives.
version: 1

# Each period is a fact that rules can read, such as (at_night).
periods:
  in_the_morning: {between: ["05:00", "12:00"]}
  in_the_afternoon: {between: ["12:00", "17:00"]}
  in_the_evening: {between: ["17:00", "23:00"]}
  at_night: {between: ["23:00", "05:00"]}
  after_dark: {between: ["18:30", "07:00"]}
  early_or_late: {between: ["21:00", "09:00"]}
  at_the_weekend: {days: [sat, sun]}

# These apply to a resident for whom the home file says nothing else.
night: ["23:00", "07:00"]
meals: ["07:00", "12:00", "18:00"]
# A mealtime lasts this long, or until the resident has eaten.
meal_minutes: 180

# The domain's names for a person's type and for hunger, and the kinds of furniture that people
# sleep in.
person_type: resident
hunger: hunger
beds: [bed, cot, crib]
