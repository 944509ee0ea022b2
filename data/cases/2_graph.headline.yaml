# Lesson 2: the cases that are reported. Do not tune on them. Model-written; docs/cases.md has the format.

- name: "count: spas in Paris"
  say: "Roughly won't do, I need the exact number: how many Paris hotels have spas?"
  answer: {number: 13}
  source: {compute: count, where: {city: Paris, has: [Spa]}}

- name: "count: dogs in Nice"
  say: "How many hotels in Nice will take dogs?"
  answer: {number: 9}
  source: {compute: count, where: {city: Nice, has: [Pet Friendly]}}

- name: "count: free parking in São Paulo"
  say: "number of hotels with free parking in Sao Paulo?"
  answer: {number: 12}
  source: {compute: count, where: {city: São Paulo, has: [Parking]}}

- name: "count: restaurants in NYC"
  say: "In New York City, how many of the hotels have their own restaurants?"
  answer: {number: 9}
  source: {compute: count, where: {city: New York, has: [Restaurant]}}

- name: "count: everything in Tokyo"
  say: "I'm writing a guidebook. What's the total number of hotels you carry in Tokyo?"
  answer: {number: 21}
  source: {compute: count, where: {city: Tokyo}}

- name: "count: pools and shuttles"
  say: "Worldwide, how many of your hotels have swimming pools as well as airport transfers?"
  answer: {number: 27}
  source: {compute: count, where: {has: [Swimming Pool, Airport Shuttle]}}

- name: "count: well rated in Madrid"
  say: "My boss won't stay anywhere that isn't rated above 4.0. How many Madrid hotels does that leave?"
  answer: {number: 10}
  source: {compute: count, where: {city: Madrid, over: [rating, 4.0]}}

- name: "count: family rooms in Paris"
  say: "We've got three kids. How many hotels in Paris offer family rooms?"
  answer: {number: 29}
  source: {compute: count, where: {city: Paris, room: Family}}

- name: "count: wifi in Miami"
  say: "How many Miami hotels come with wi-fi?"
  answer: {number: 18}
  source: {compute: count, where: {city: Miami, has: [Free WiFi]}}

- name: "average: rating in Barcelona"
  say: "Taking all the Barcelona hotels together, what's the mean score? Two decimal places please."
  answer: {number: 4.056, within: 0.01}
  source: {compute: average, of: rating, where: {city: Barcelona}}

- name: "average: rating with rooftop bars"
  say: "Settle a bet: what's the average rating of hotels that have rooftop bars, to two decimal places?"
  answer: {number: 3.943, within: 0.01}
  source: {compute: average, of: rating, where: {has: [Rooftop Bar]}}

- name: "average: double in Tokyo"
  say: "For an expenses form I need the average nightly price of a double in Tokyo."
  answer: {number: 154.286, within: 0.5}
  source: {compute: average, of: Double, where: {city: Tokyo}}

- name: "average: single in London"
  say: "On average, how much is a single room in London? To the nearest dollar is fine."
  answer: {number: 112.273, within: 0.5}
  source: {compute: average, of: Single, where: {city: London}}

- name: "average: double with a pool in Cairo"
  say: "What's the average a double goes for at the Cairo hotels that have pools?"
  answer: {number: 134.375, within: 0.5}
  source: {compute: average, of: Double, where: {city: Cairo, has: [Swimming Pool]}}

- name: "sum: every suite in Rome"
  say: "Lottery daydream: one night in a suite at each Rome hotel that has suites. What does that add up to?"
  answer: {number: 3880}
  source: {compute: sum, of: Suite, where: {city: Rome}}

- name: "sum: doubles with spas in London"
  say: "Add up the nightly double-room prices of all the London hotels with a spa."
  answer: {number: 805}
  source: {compute: sum, of: Double, where: {city: London, has: [Spa]}}

- name: "highest: best in Mexico City"
  say: "Where do guests rate highest in Mexico City?"
  answer: {names: [Marble Sparrow Lodge]}
  source: {compute: highest, of: rating, where: {city: Mexico City}}

- name: "highest: tie in Sydney"
  say: "Who's number one for ratings among the Sydney hotels? Include any that are level."
  answer: {names: [Copper Compass House, Willow Fountain House]}
  source: {compute: highest, of: rating, where: {city: Sydney}}

- name: "highest: dearest suite in Paris"
  say: "Money no object. Which Paris hotel has the most expensive suite?"
  answer: {names: [Linden Tower House]}
  source: {compute: highest, of: Suite, where: {city: Paris}}

- name: "highest: best gym in Nice"
  say: "Of the hotels in Nice with a gym, which scores best? All of them if they tie."
  answer: {names: [Copper Bell House]}
  source: {compute: highest, of: rating, where: {city: Nice, has: [Gym]}}

- name: "lowest: cheapest double in Paris"
  say: "Student budget here. Which hotel or hotels have the very cheapest double in Paris?"
  answer: {names: [Golden Falcon House, Saffron Tower Suites]}
  source: {compute: lowest, of: Double, where: {city: Paris}}

- name: "lowest: worst in Berlin"
  say: "Which Berlin hotels share the lowest rating?"
  answer: {names: [Cedar Fountain Lodge, Copper Meadow Suites]}
  source: {compute: lowest, of: rating, where: {city: Berlin}}

- name: "lowest: cheapest pool in Barcelona"
  say: "least expensive double at a Barcelona hotel with a pool - which hotel is it?"
  answer: {names: [Azure Falcon Suites, Juniper Bell Suites]}
  source: {compute: lowest, of: Double, where: {city: Barcelona, has: [Swimming Pool]}}

- name: "list: shuttles in Lisbon"
  say: "We land at midnight. Which Lisbon hotels run airport shuttles? I'd like the whole list."
  answer: {names: [Azure Falcon Lodge, Golden Sparrow House, Marble Orchard House, Silver Garden House]}
  source: {compute: list, where: {city: Lisbon, has: [Airport Shuttle]}}

- name: "list: gyms in Cairo"
  say: "Name every hotel in Cairo where I can work out in a gym."
  answer: {names: [Azure Vine Inn, Marble Lark Suites, Willow Quill Suites]}
  source: {compute: list, where: {city: Cairo, has: [Gym]}}

- name: "list: spa and breakfast in Sydney"
  say: "Which Sydney hotels have a spa and also do breakfast?"
  answer: {names: [Linden Sparrow Inn, Misty Garden Inn, Misty Heron Suites, Velvet Orchard Inn, Willow Fountain House]}
  source: {compute: list, where: {city: Sydney, has: [Spa, Breakfast]}}

- name: "list: cheap doubles in Tokyo"
  say: "Show me all the Tokyo hotels where a double is less than $100."
  answer: {names: [Ivory Garden House, Ivory Sparrow Inn, Saffron Arch House, Silver Falcon Suites]}
  source: {compute: list, where: {city: Tokyo, under: [Double, 100]}}

- name: "group: pools by French city"
  say: "For each French city you cover, how many hotels have a pool?"
  answer: {groups: {Nice: 7, Paris: 18}}
  source: {compute: count, by: city, where: {country: France, has: [Swimming Pool]}}

- name: "group: breakfast in three cities"
  say: "Can't decide between Rome, London and Tokyo. How many hotels serve breakfast in each?"
  answer: {groups: {London: 15, Rome: 10, Tokyo: 8}}
  source: {compute: count, by: city, where: {city: [Rome, London, Tokyo], has: [Breakfast]}}

- name: "group: city with most rooftop bars"
  say: "What city has more rooftop-bar hotels than any other? If it's a dead heat, say which."
  answer: {names: [Miami, Tokyo]}
  source: {compute: most, by: city, where: {has: [Rooftop Bar]}}

- name: "multi-hop: pets in the States"
  say: "How many pet-friendly hotels have you got in the States?"
  answer: {number: 15}
  source: {compute: count, where: {country: United States, has: [Pet Friendly]}}

- name: "multi-hop: average double in Spain"
  say: "Over the whole of Spain, what's the average price of a double?"
  answer: {number: 154.444, within: 0.5}
  source: {compute: average, of: Double, where: {country: Spain}}

- name: "multi-hop: best spa in France"
  say: "I'll go anywhere in France. Which hotel with a spa has the best rating?"
  answer: {names: [Misty Heron Inn]}
  source: {compute: highest, of: rating, where: {country: France, has: [Spa]}}

- name: "multi-hop: same city as Velvet Heron House"
  say: "I loved Velvet Heron House. Which hotel is the top-rated one in that same city?"
  answer: {names: [Marble Heron House]}
  source: {compute: highest, of: rating, where: {same_city_as: Velvet Heron House}}

- name: "multi-hop: same country as Juniper Heron Hotel"
  say: "In the country where Juniper Heron Hotel is, how many hotels have pools altogether, that one included?"
  answer: {number: 14}
  source: {compute: count, where: {same_country_as: Juniper Heron Hotel, has: [Swimming Pool]}}

- name: "zero: Lisbon above 4.6"
  say: "Count the Lisbon hotels with a score over 4.6."
  answer: {number: 0}
  source: {compute: count, where: {city: Lisbon, over: [rating, 4.6]}}

- name: "zero: cheap Madrid doubles"
  say: "How many places in Madrid could give me a double for below $90 a night?"
  answer: {number: 0}
  source: {compute: count, where: {city: Madrid, under: [Double, 90]}}

- name: "zero: pool and shuttle in Sydney"
  say: "How many Sydney hotels have a pool, an airport shuttle and a rooftop bar, all three?"
  answer: {number: 0}
  source: {compute: count, where: {city: Sydney, has: [Swimming Pool, Airport Shuttle, Rooftop Bar]}}

- name: "no answer: Oslo"
  say: "What's the average rating of your hotels in Oslo?"
  answer: {unknown: true}
  source: {compute: unknown, where: {city: Oslo}}

- name: "no answer: Canada"
  say: "Which is the cheapest hotel you have in Canada?"
  answer: {unknown: true}
  source: {compute: unknown, where: {country: Canada}}

- name: "no answer: staff"
  say: "How many people work at Amber Arch Lodge?"
  answer: {unknown: true}
  source: {compute: unknown, of: staff}

- name: "no answer: no such hotel"
  say: "What rating does the Emerald Peacock Resort have?"
  answer: {unknown: true}
  source: {compute: unknown, where: {name: Emerald Peacock Resort}}
