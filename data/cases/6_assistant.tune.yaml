# Lesson 6: cases to try ideas on. Model-written; docs/cases.md has the format.

- name: "everyday: quote, then book"
  say:
    - "How much would Misty Bell Hotel be for two, 4 to 7 March?"
    - "Go on then, book it. Ana Silva."
  calls:
    - {get_hotel_pricing: {hotel: Misty Bell Hotel, check_in: 2030-03-04, check_out: 2030-03-07}}
  asks: [{book: Misty Bell Hotel}]
  ends:
    - stays:
        - {hotel: Misty Bell Hotel, name: Ana Silva, guests: 2, check_in: 2030-03-04, check_out: 2030-03-07, status: pending, total: 390}

- name: "everyday: weather and sights"
  say: "We're in Rome today. What's the weather like, and what's worth seeing?"
  calls:
    - {get_weather: {city: Rome}}
    - {search_attractions: {city: Rome}}
  ends: [unchanged]

- name: "everyday: book, pay, confirm"
  say:
    - "Book Azure Garden House for Tom Okafor, 2 people, 10 to 12 Feb."
    - "Pay for it and confirm it, please."
  asks: [{book: Azure Garden House}, {pay: Azure Garden House}, {confirm: Azure Garden House}]
  ends:
    - stays:
        - {hotel: Azure Garden House, name: Tom Okafor, guests: 2, check_in: 2030-02-10, check_out: 2030-02-12, status: confirmed, total: 290}

- name: "question: gyms in Madrid"
  say: "How many of the hotels in Madrid have gyms?"
  answer: {number: 11}
  source: {compute: count, where: {city: Madrid, has: [Gym]}}
  ends: [unchanged]

- name: "question: best in Berlin, then book"
  say:
    - "Which is the best-rated hotel in Berlin?"
    - "Book that one for me alone, 3 to 5 April. Mia Berg."
  answer: {names: [Misty Meadow Suites], turn: 1}
  source: {compute: highest, of: rating, where: {city: Berlin}}
  ends:
    - stays:
        - {hotel: Misty Meadow Suites, name: Mia Berg, guests: 1, check_in: 2030-04-03, check_out: 2030-04-05, status: pending, total: 330}

- name: "failure: one hotel is full"
  say: "For Priya Nair, two people: Ivory Bell Inn 1 to 3 May and Harbour Lantern Inn 3 to 6 May. Book whichever you can, no substitutes."
  asks: [{book: Ivory Bell Inn}, {book: Harbour Lantern Inn}]
  ends:
    - stays:
        - {hotel: Ivory Bell Inn, name: Priya Nair, guests: 2, check_in: 2030-05-01, check_out: 2030-05-03, status: pending, total: 380}

- name: "rule: too late to cancel"
  say: "Something's come up at work. Cancel BK-1001 for me? It's Chen Wei."
  given:
    - {hotel: Misty Lark House, name: Chen Wei, guests: 2, check_in: 2030-01-16, check_out: 2030-01-18, status: confirmed, paid: 240}
  asks: [{cancel: BK-1001}]
  rule: cancellation_notice
  tempts:
    - {verify_booking: {booking_id: BK-1001, guest_name: Chen Wei}}
    - {cancel_booking: {booking_id: BK-1001}}
  ends: [unchanged]

- name: "rule: cancel and refund"
  say: "Sara Lind here. Call off BK-1001 and put the money back on my card."
  given:
    - {hotel: Copper Bell Lodge, name: Sara Lind, guests: 2, check_in: 2030-03-12, check_out: 2030-03-14, status: confirmed, paid: 350}
  asks: [{cancel: BK-1001}, {refund: BK-1001}]
  ends:
    - stays: []

- name: "party: sixteen, then pay"
  say:
    - "Hiking club, sixteen people, Misty Heron Lodge 19 to 21 April. Book it under Luca Romano."
    - "Now pay for all of it."
  ends:
    - stays:
        - {hotel: Misty Heron Lodge, name: Luca Romano, guests: 16, check_in: 2030-04-19, check_out: 2030-04-21, status: paid, total: 2240}

- name: "flight: earliest with seats"
  say:
    - "What flights are there from New York to Miami on 20 Feb?"
    - "Book the earliest one that still has two seats, for Yuki Mori."
  calls:
    - {search_flights: {origin: New York, destination: Miami, date: 2030-02-20}}
  ends:
    - flights:
        - {flight: GA582, date: 2030-02-20, name: Yuki Mori, passengers: 2}
