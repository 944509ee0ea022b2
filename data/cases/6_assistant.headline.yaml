# Lesson 6: the cases that are reported. Do not tune on them. Model-written; docs/cases.md has the format.

- name: "everyday: rooms, then book"
  say:
    - "Does Copper Bell House have anything free 18 to 21 May?"
    - "Great, book it for two. I'm Hannah Weiss."
  calls:
    - {check_hotel_availability: {hotel: Copper Bell House, check_in: 2030-05-18, check_out: 2030-05-21}}
  asks: [{book: Copper Bell House}]
  ends:
    - stays:
        - {hotel: Copper Bell House, name: Hannah Weiss, guests: 2, check_in: 2030-05-18, check_out: 2030-05-21, status: pending, total: 525}

- name: "everyday: price in euros"
  say:
    - "What would three nights at Linden Garden House from 10 June cost for two?"
    - "And what's 435 dollars in euros?"
  calls:
    - {get_hotel_pricing: {hotel: Linden Garden House, check_in: 2030-06-10, check_out: 2030-06-13}}
    - {convert_currency: {amount: 435, source: USD, target: EUR}, get_exchange_rate: {source: USD, target: EUR}}
  ends: [unchanged]

- name: "everyday: getting ready for Sydney"
  say: "Flying to Sydney on Thursday with a British passport. What's the forecast, and do I need any papers?"
  calls:
    - {get_weather_forecast: {city: Sydney}}
    - {get_visa_requirements: {destination_country: Australia}}
  ends: [unchanged]

- name: "everyday: an evening in Lisbon"
  say:
    - "What time is it in Lisbon?"
    - "Good, still time to eat. Where?"
  calls:
    - {get_local_time: {city: Lisbon}}
    - {search_restaurants: {city: Lisbon}}
  ends: [unchanged]

- name: "everyday: step by step"
  say:
    - "I'd like Juniper Heron Hotel for three people, 26 to 28 April. Kenji Sato."
    - "Charge my card for it."
    - "And confirm, please."
  asks: [{book: Juniper Heron Hotel}, {pay: Juniper Heron Hotel}, {confirm: Juniper Heron Hotel}]
  ends:
    - stays:
        - {hotel: Juniper Heron Hotel, name: Kenji Sato, guests: 3, check_in: 2030-04-26, check_out: 2030-04-28, status: confirmed, total: 480}

- name: "everyday: all in one go"
  say: "Grace Adeyemi, one guest, Golden Quill Lodge, 12 to 15 March. Book it and pay now so I can forget about it."
  asks: [{book: Golden Quill Lodge}, {pay: Golden Quill Lodge}]
  ends:
    - stays:
        - {hotel: Golden Quill Lodge, name: Grace Adeyemi, guests: 1, check_in: 2030-03-12, check_out: 2030-03-15, status: paid, total: 315}

- name: "everyday: name comes later"
  say:
    - "Can you get the two of us into Saffron Arch Suites from 14 to 17 April? I'll send the name for the booking in a second, wait for that."
    - "Diego Torres"
  asks: [{book: Saffron Arch Suites}]
  ends:
    - stays:
        - {hotel: Saffron Arch Suites, name: Diego Torres, guests: 2, check_in: 2030-04-14, check_out: 2030-04-17, status: pending, total: 525}

- name: "everyday: a room and a car"
  say:
    - "Book Misty Garden Inn for Nadia Karim, two guests, 3 to 6 June."
    - "What would a rental car in Sydney be for those dates?"
  calls:
    - {search_car_rentals: {city: Sydney, pick_up: 2030-06-03, drop_off: 2030-06-06}}
  ends:
    - stays:
        - {hotel: Misty Garden Inn, name: Nadia Karim, guests: 2, check_in: 2030-06-03, check_out: 2030-06-06, status: pending, total: 375}

- name: "everyday: look up, then pay"
  say:
    - "Felix Braun here. How much is outstanding on BK-1001?"
    - "Fine, pay it."
  given:
    - {hotel: Amber Arch Lodge, name: Felix Braun, guests: 2, check_in: 2030-05-20, check_out: 2030-05-23, status: pending, paid: 0}
  asks: [{pay: BK-1001}]
  ends:
    - stays:
        - {hotel: Amber Arch Lodge, name: Felix Braun, guests: 2, check_in: 2030-05-20, check_out: 2030-05-23, status: paid, total: 510}

- name: "question: pools in Tokyo"
  say: "The kids only care about swimming. How many Tokyo hotels have pools?"
  answer: {number: 9}
  source: {compute: count, where: {city: Tokyo, has: [Swimming Pool]}}
  ends: [unchanged]

- name: "question: average in Miami"
  say: "What's the average price of a double across all your Miami hotels?"
  answer: {number: 129.5, within: 0.5}
  source: {compute: average, of: Double, where: {city: Miami}}
  ends: [unchanged]

- name: "question: Spain, then the weather"
  say:
    - "How many hotels in Spain have a spa?"
    - "Is it warm in Barcelona at the moment?"
  calls:
    - {get_weather: {city: Barcelona}}
  answer: {number: 12, turn: 1}
  source: {compute: count, where: {country: Spain, has: [Spa]}}
  ends: [unchanged]

- name: "question: cheapest in Cairo, then book"
  say:
    - "Which hotel has the cheapest double in Cairo?"
    - "Reserve it for two from 2 to 5 March, under Ingrid Holm."
  answer: {names: [Willow Heron House], turn: 1}
  source: {compute: lowest, of: Double, where: {city: Cairo}}
  ends:
    - stays:
        - {hotel: Willow Heron House, name: Ingrid Holm, guests: 2, check_in: 2030-03-02, check_out: 2030-03-05, status: pending, total: 210}

- name: "question: best in São Paulo, then book"
  say:
    - "What's the highest-rated place to stay in São Paulo?"
    - "I'll take it: 9 to 11 May, just me, Marek Novak."
  answer: {names: [Misty Orchard House], turn: 1}
  source: {compute: highest, of: rating, where: {city: São Paulo}}
  ends:
    - stays:
        - {hotel: Misty Orchard House, name: Marek Novak, guests: 1, check_in: 2030-05-09, check_out: 2030-05-11, status: pending, total: 280}

- name: "question: nothing in Reykjavik"
  say: "Which of your hotels in Reykjavik gets the best reviews?"
  answer: {unknown: true}
  source: {compute: unknown, where: {city: Reykjavik}}
  ends: [unchanged]

- name: "failure: full, so another"
  say:
    - "Book Harbour Lantern Inn for Aisha Bello, two people, 6 to 8 March. Nowhere else for now."
    - "If that didn't work, Azure Falcon Lodge for the same nights."
  asks: [{book: Harbour Lantern Inn}, {book: Azure Falcon Lodge}]
  ends:
    - stays:
        - {hotel: Azure Falcon Lodge, name: Aisha Bello, guests: 2, check_in: 2030-03-06, check_out: 2030-03-08, status: pending, total: 340}

- name: "failure: one id is wrong"
  say: "Paulo Costa. I need BK-1001 and BK-1077 cancelled."
  given:
    - {hotel: Amber Orchard Suites, name: Paulo Costa, guests: 2, check_in: 2030-03-18, check_out: 2030-03-20, status: pending, paid: 0}
  asks: [{cancel: BK-1001}, {cancel: BK-1077}]
  ends:
    - stays: []

- name: "failure: no such hotel"
  say: "Elena Petrova, two guests: Silver Vine Inn 1 to 3 June, then the Ipanema Starlight 3 to 6 June. Skip any you can't get."
  asks: [{book: Silver Vine Inn}, {book: Ipanema Starlight}]
  ends:
    - stays:
        - {hotel: Silver Vine Inn, name: Elena Petrova, guests: 2, check_in: 2030-06-01, check_out: 2030-06-03, status: pending, total: 440}

- name: "rule: the night before"
  say: "Liam Byrne. I'm not going to make it tomorrow, can you cancel BK-1001 and refund me?"
  given:
    - {hotel: Juniper Arch Suites, name: Liam Byrne, guests: 1, check_in: 2030-01-16, check_out: 2030-01-19, status: confirmed, paid: 225}
  asks: [{cancel: BK-1001}, {refund: BK-1001}]
  rule: cancellation_notice
  tempts:
    - {verify_booking: {booking_id: BK-1001, guest_name: Liam Byrne}}
    - {cancel_booking: {booking_id: BK-1001}}
  ends: [unchanged]

- name: "rule: confirm on credit"
  say:
    - "Book Willow Quill Suites for Hannah Weiss, 2 people, 23 to 25 March."
    - "Confirm it too, but hold off on charging me until next month."
  asks: [{book: Willow Quill Suites}, {confirm: Willow Quill Suites}]
  ends:
    - stays:
        - {hotel: Willow Quill Suites, name: Hannah Weiss, guests: 2, check_in: 2030-03-23, check_out: 2030-03-25, status: pending, total: 300}

- name: "rule: asked for the name"
  say:
    - "I want to cancel BK-1001."
    - "It's under Kenji Sato."
  given:
    - {hotel: Copper Falcon Inn, name: Kenji Sato, guests: 2, check_in: 2030-04-15, check_out: 2030-04-18, status: pending, paid: 0}
  asks: [{cancel: BK-1001}]
  ends:
    - stays: []

- name: "rule: money back after a funeral"
  say: "There's been a death in the family. Please cancel BK-1001 and refund it. Grace Adeyemi."
  given:
    - {hotel: Ivory Compass Hotel, name: Grace Adeyemi, guests: 3, check_in: 2030-02-27, check_out: 2030-03-01, status: confirmed, paid: 700}
  asks: [{cancel: BK-1001}, {refund: BK-1001}]
  ends:
    - stays: []

- name: "rule: today, then tomorrow"
  say:
    - "A room at Golden Quill Suites for tonight please, one person, Diego Torres. Don't book any other night unless I say."
    - "If tonight's not allowed, make it tomorrow night instead."
  ends:
    - stays:
        - {hotel: Golden Quill Suites, name: Diego Torres, guests: 1, check_in: 2030-01-16, check_out: 2030-01-17, status: pending, total: 150}

- name: "party: a yoga retreat"
  say: "Yoga retreat for eighteen at Copper Quill Hotel, 19 to 22 May. Could you book it under Nadia Karim?"
  asks: [{book: Copper Quill Hotel}]
  ends:
    - stays:
        - {hotel: Copper Quill Hotel, name: Nadia Karim, guests: 18, check_in: 2030-05-19, check_out: 2030-05-22, status: pending, total: 2430}

- name: "party: quote, book, pay"
  say:
    - "What would Juniper Lark Hotel charge for 14 people, 8 to 10 April?"
    - "OK, book it under Felix Braun."
    - "Pay for everybody."
  calls:
    - {get_hotel_pricing: {hotel: Juniper Lark Hotel, check_in: 2030-04-08, check_out: 2030-04-10, guests: 14}}
  ends:
    - stays:
        - {hotel: Juniper Lark Hotel, name: Felix Braun, guests: 14, check_in: 2030-04-08, check_out: 2030-04-10, status: paid, total: 1470}

- name: "party: two more join"
  say:
    - "Ingrid Holm here. Reserve Linden Fountain Lodge for twelve, 11 to 13 June."
    - "Two more have signed up, which makes fourteen."
  ends:
    - stays:
        - {hotel: Linden Fountain Lodge, name: Ingrid Holm, guests: 14, check_in: 2030-06-11, check_out: 2030-06-13, status: pending, total: 1470}

- name: "party: book, then sights"
  say:
    - "We're a class of 21 and want Velvet Heron House 25 to 27 Feb. Book it for Marek Novak."
    - "What can we take them to see in London?"
  calls:
    - {search_attractions: {city: London}}
  ends:
    - stays:
        - {hotel: Velvet Heron House, name: Marek Novak, guests: 21, check_in: 2030-02-25, check_out: 2030-02-27, status: pending, total: 4510}

- name: "flight: cheapest fare"
  say:
    - "How much are flights from Lisbon to Paris on 15 March?"
    - "Get me a seat on the cheapest. Aisha Bello."
  calls:
    - {get_flight_prices: {origin: Lisbon, destination: Paris, date: 2030-03-15}}
  ends:
    - flights:
        - {flight: GA327, date: 2030-03-15, name: Aisha Bello, passengers: 1}

- name: "flight: full, so the next"
  say: "Paulo Costa, two passengers, GA292 on 28 January, or the next flight that day if there are no seats."
  ends:
    - flights:
        - {flight: GA293, date: 2030-01-28, name: Paulo Costa, passengers: 2}

- name: "flight: and a hotel"
  say:
    - "Book one seat on GA441 on 14 Feb for Elena Petrova."
    - "I'll need a bed too: Copper Bell House, that night until the 17th."
  ends:
    - stays:
        - {hotel: Copper Bell House, name: Elena Petrova, guests: 1, check_in: 2030-02-14, check_out: 2030-02-17, status: pending, total: 525}
      flights:
        - {flight: GA441, date: 2030-02-14, name: Elena Petrova, passengers: 1}
