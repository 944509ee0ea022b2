# Lesson 2: cases to try ideas on. Model-written; docs/cases.md has the format.

- name: "count: pools in Paris"
  say: "How many hotels in Paris have pools?"
  answer: {number: 18}
  source: {compute: count, where: {city: Paris, has: [Swimming Pool]}}

- name: "count: free parking in Tokyo"
  say: "We're driving. How many of your Tokyo hotels have free parking?"
  answer: {number: 10}
  source: {compute: count, where: {city: Tokyo, has: [Parking]}}

- name: "count: New York City"
  say: "how many places do you list in New York City?"
  answer: {number: 16}
  source: {compute: count, where: {city: New York}}

- name: "count: gym and spa"
  say: "Across everything you've got, how many hotels have both a gym and a spa?"
  answer: {number: 31}
  source: {compute: count, where: {has: [Gym, Spa]}}

- name: "count: cheap doubles in Paris"
  say: "Money's tight. How many Paris hotels do a double for under $120?"
  answer: {number: 15}
  source: {compute: count, where: {city: Paris, under: [Double, 120]}}

- name: "average: rating in Berlin"
  say: "What's the average guest rating of the Berlin hotels, to two decimals?"
  answer: {number: 3.706, within: 0.01}
  source: {compute: average, of: rating, where: {city: Berlin}}

- name: "average: double in Lisbon"
  say: "What does a double room cost on average in Lisbon? I'd like the exact figure for my budget."
  answer: {number: 158.824, within: 0.5}
  source: {compute: average, of: Double, where: {city: Lisbon}}

- name: "average: suites with a spa"
  say: "Mean nightly price of a suite at hotels with a spa, please."
  answer: {number: 353.415, within: 0.5}
  source: {compute: average, of: Suite, where: {has: [Spa]}}

- name: "sum: every double in Sydney"
  say: "I review hotels for a living. If I spent a night in a double at every hotel in Sydney, what's the total bill?"
  answer: {number: 1725}
  source: {compute: sum, of: Double, where: {city: Sydney}}

- name: "highest: best in Cairo"
  say: "Which hotel has the top rating in Cairo?"
  answer: {names: [Azure Garden Suites]}
  source: {compute: highest, of: rating, where: {city: Cairo}}

- name: "highest: tie in Rome"
  say: "Best-rated hotel in Rome? If it's a draw give me all of them."
  answer: {names: [Juniper Compass House, Little Fig Guesthouse]}
  source: {compute: highest, of: rating, where: {city: Rome}}

- name: "lowest: cheapest double in Madrid"
  say: "Where's the cheapest double room in Madrid? Name every hotel at that price."
  answer: {names: [Ivory Tower House, Linden Tower Hotel]}
  source: {compute: lowest, of: Double, where: {city: Madrid}}

- name: "lowest: worst in London"
  say: "Which London hotel has the worst score? I want to steer clear."
  answer: {names: [Ivory Anchor Hotel]}
  source: {compute: lowest, of: rating, where: {city: London}}

- name: "list: rooftop bars in Berlin"
  say: "Give me all the Berlin hotels with rooftop bars."
  answer: {names: [Copper Falcon Suites, Silver Lark House, Silver Vine Suites, Willow Sparrow Suites]}
  source: {compute: list, where: {city: Berlin, has: [Rooftop Bar]}}

- name: "list: dogs and pools in Miami"
  say: "Taking the dog to Miami and the kids want to swim. Which hotels allow pets and have a pool?"
  answer: {names: [Copper Meadow Inn, Ivory Vine Inn, Velvet Sparrow Suites]}
  source: {compute: list, where: {city: Miami, has: [Pet Friendly, Swimming Pool]}}

- name: "group: hotels by Spanish city"
  say: "Break down your hotels in Spain by city. How many in each?"
  answer: {groups: {Barcelona: 16, Madrid: 20}}
  source: {compute: count, by: city, where: {country: Spain}}

- name: "group: city with most top scores"
  say: "Which city has the most hotels rated over 4.4 that have a gym?"
  answer: {names: [Barcelona, Madrid]}
  source: {compute: most, by: city, where: {has: [Gym], over: [rating, 4.4]}}

- name: "multi-hop: gyms in France"
  say: "How many hotels in France have a fitness centre?"
  answer: {number: 31}
  source: {compute: count, where: {country: France, has: [Gym]}}

- name: "multi-hop: best pool in the US"
  say: "Top-rated hotel with a swimming pool anywhere in the USA?"
  answer: {names: [Copper Meadow Inn, Ivory Fountain Inn]}
  source: {compute: highest, of: rating, where: {country: United States, has: [Swimming Pool]}}

- name: "multi-hop: same city as Misty Lark House"
  say: "How many hotels serve breakfast in the city where Misty Lark House is? Count it too."
  answer: {number: 10}
  source: {compute: count, where: {same_city_as: Misty Lark House, has: [Breakfast]}}

- name: "zero: cheap Lisbon doubles"
  say: "How many Lisbon hotels have a double under 80 dollars?"
  answer: {number: 0}
  source: {compute: count, where: {city: Lisbon, under: [Double, 80]}}

- name: "zero: New York above 4.7"
  say: "How many hotels in New York are rated higher than 4.7?"
  answer: {number: 0}
  source: {compute: count, where: {city: New York, over: [rating, 4.7]}}

- name: "no answer: Antarctica"
  say: "What's the best hotel you have in Antarctica?"
  answer: {unknown: true}
  source: {compute: unknown, where: {city: Antarctica}}

- name: "no answer: year built"
  say: "What year was the Grand Hotel built?"
  answer: {unknown: true}
  source: {compute: unknown, of: year built}
