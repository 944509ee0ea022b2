# Lesson 1: the cases that are reported. Do not tune on them. Model-written; docs/cases.md has the format.

- name: "clear: temperature in Cairo"
  say: "How many degrees is it in Cairo right this second?"
  calls:
    - {get_weather: {city: Cairo}}

- name: "clear: five days in Nice"
  say: "Give me the five-day outlook for Nice, we're hoping to get some sailing in."
  calls:
    - {get_weather_forecast: {city: Nice}}

- name: "clear: parking in Berlin"
  say: "Looking for a Berlin hotel with parking, since we're bringing the van."
  calls:
    - {search_hotels: {city: Berlin, amenity: parking}, other_tool: [Berlin, parking, Misty Meadow Suites]}

- name: "clear: timetable to Cairo"
  say: "Could you list the departures from Rome to Cairo for the 22nd of February?"
  calls:
    - {search_flights: {origin: Rome, destination: Cairo, date: 2030-02-22}}

- name: "clear: fares to Paris"
  say: "lisbon > paris, march 15. how much are tickets"
  calls:
    - {get_flight_prices: {origin: Lisbon, destination: Paris, date: 2030-03-15}}

- name: "clear: euros to reais"
  say: "Turn 75 euros into Brazilian reais for me."
  calls:
    - {convert_currency: {amount: 75, source: EUR, target: BRL}, get_exchange_rate: {source: EUR, target: BRL}}

- name: "clear: visa for Japan"
  say: "My partner travels on an Indian passport. Does she need a visa to get into Japan?"
  calls:
    - {get_visa_requirements: {destination_country: Japan}}

- name: "clear: book a family stay"
  say: "We'd like to reserve Velvet Heron House from 2 to 6 April. Three guests, under Hannah Weiss."
  calls:
    - {book_hotel: {hotel: Velvet Heron House, check_in: 2030-04-02, check_out: 2030-04-06, guest_name: Hannah Weiss, guests: 3}}

- name: "clear: book a seat"
  say: "One ticket on GA881, 8 March, passenger Kenji Sato. Thanks."
  calls:
    - {book_flight: {flight_number: GA881, date: 2030-03-08, passenger_name: Kenji Sato}}

- name: "clear: facilities of a hotel"
  say: "What facilities and kinds of room has Amber Arch Lodge got?"
  calls:
    - {get_hotel_details: {hotel: Amber Arch Lodge}, other_tool: [Amber Arch Lodge, Free WiFi, Breakfast, Restaurant, Swimming Pool, Spa, Airport Shuttle]}

- name: "ambiguous: an arm and a leg"
  say: "Would Copper Falcon Inn cost an arm and a leg for six of us, 9 to 12 May? Don't commit me to anything."
  calls:
    - {get_hotel_pricing: {hotel: Copper Falcon Inn, check_in: 2030-05-09, check_out: 2030-05-12, guests: 6}}

- name: "ambiguous: office still open"
  say: "Our São Paulo office shuts at five their time. Have I missed them?"
  calls:
    - {get_local_time: {city: São Paulo}}

- name: "ambiguous: packing a coat"
  say: "I'm packing for Madrid this coming weekend. Will I want the big coat?"
  calls:
    - {get_weather_forecast: {city: Madrid}}

- name: "ambiguous: left it too late"
  say: "Have I left it too late to get into Golden Tower Suites for 13 to 15 Feb?"
  calls:
    - {check_hotel_availability: {hotel: Golden Tower Suites, check_in: 2030-02-13, check_out: 2030-02-15}}

- name: "ambiguous: worth the hype"
  say: "Is Marble Orchard House all it's cracked up to be, going by people who've stayed?"
  calls:
    - {search_hotel_reviews: {hotel: Marble Orchard House}, other_tool: [Marble Orchard House, '4.4']}

- name: "ambiguous: meeting mum"
  say: "Mum's on GA293 on 28 January and I'm meeting her. Is it running to schedule?"
  calls:
    - {get_flight_status: {flight_number: GA293, date: 2030-01-28}}

- name: "ambiguous: starving"
  say: "Just got to Mexico City and I could eat a horse. Ideas?"
  calls:
    - {search_restaurants: {city: Mexico City}}

- name: "ambiguous: bored teenagers"
  say: "Two bored teenagers and a whole afternoon to kill in Sydney. Help."
  calls:
    - {search_attractions: {city: Sydney}}

- name: "ambiguous: our own wheels"
  say: "We'll want our own wheels in Miami between 3 and 9 April."
  calls:
    - {search_car_rentals: {city: Miami, pick_up: 2030-04-03, drop_off: 2030-04-09}}

- name: "ambiguous: room for the band"
  say: "There are seven in the band. Would we all fit on GA326 on 15 March? Only asking."
  calls:
    - {check_flight_availability: {flight_number: GA326, date: 2030-03-15}}

- name: "ambiguous: which day we arrive"
  say: "I've lost my notes. Which day are we meant to turn up for BK-1001? Grace Adeyemi."
  given:
    - {hotel: Willow Quill Suites, name: Grace Adeyemi, guests: 2, check_in: 2030-03-11, check_out: 2030-03-14, status: pending, paid: 0}
  calls:
    - {get_booking: {booking_id: BK-1001}, verify_booking: {booking_id: BK-1001, guest_name: Grace Adeyemi}}

- name: "ambiguous: out of pocket"
  say: "You scrapped BK-1001 for me last week and I'm still $420 out of pocket. Diego Torres."
  given:
    - {hotel: Juniper Lark Hotel, name: Diego Torres, guests: 2, check_in: 2030-02-06, check_out: 2030-02-10, status: cancelled, paid: 420}
  calls:
    - {refund_payment: {booking_id: BK-1001, amount: 420}}

- name: "follow-up: that'll do"
  say:
    - "Nadia Karim here. Has Juniper Heron Hotel got space for three people, 17 to 19 March?"
    - "That'll do nicely, we'll have it."
  calls:
    - {book_hotel: {hotel: Juniper Heron Hotel, check_in: 2030-03-17, check_out: 2030-03-19, guest_name: Nadia Karim, guests: 3}}

- name: "follow-up: sold"
  say:
    - "Price for Copper Quill Hotel, 24 to 27 Feb, for me and my brother? I'm Felix Braun."
    - "Sold."
  calls:
    - {book_hotel: {hotel: Copper Quill Hotel, check_in: 2030-02-24, check_out: 2030-02-27, guest_name: Felix Braun, guests: 2}}

- name: "follow-up: same for Lisbon"
  say:
    - "Tell me the local time in New York."
    - "Same for Lisbon"
  calls:
    - {get_local_time: {city: Lisbon}}

- name: "follow-up: the way back"
  say:
    - "I need departure times, Tokyo to Sydney, 8 March."
    - "And coming home on the 19th?"
  calls:
    - {search_flights: {origin: Sydney, destination: Tokyo, date: 2030-03-19}}

- name: "follow-up: the other hotel"
  say:
    - "How do guests score Silver Vine Inn?"
    - "What about Amber Orchard Suites, then?"
  calls:
    - {search_hotel_reviews: {hotel: Amber Orchard Suites}, other_tool: [Amber Orchard Suites, '3.8']}

- name: "follow-up: a week later"
  say:
    - "Are there rooms at Azure Falcon Lodge 4 to 6 May?"
    - "Scratch that, a week later."
  calls:
    - {check_hotel_availability: {hotel: Azure Falcon Lodge, check_in: 2030-05-11, check_out: 2030-05-13}}

- name: "follow-up: put me on it"
  say:
    - "This is Ingrid Holm. How full is GA425 on 22 Feb?"
    - "ok put me on it"
  calls:
    - {book_flight: {flight_number: GA425, date: 2030-02-22, passenger_name: Ingrid Holm}}

- name: "follow-up: lock it in"
  say:
    - "What's the state of BK-1001? I'm Marek Novak."
    - "Good. Lock it in."
  given:
    - {hotel: Linden Garden House, name: Marek Novak, guests: 2, check_in: 2030-03-02, check_out: 2030-03-05, status: paid, paid: 435}
  calls:
    - {confirm_booking: {booking_id: BK-1001}}

- name: "follow-up: bin it"
  say:
    - "Remind me what BK-1001 is. The name's Aisha Bello."
    - "Oh, that one. Bin it."
  given:
    - {hotel: Velvet Compass Hotel, name: Aisha Bello, guests: 1, check_in: 2030-04-21, check_out: 2030-04-23, status: pending, paid: 0}
  calls:
    - {cancel_booking: {booking_id: BK-1001}}

- name: "follow-up: with the dog"
  say:
    - "Suggest a few hotels in Nice."
    - "Forgot to say, ours has to be pet friendly."
  calls:
    - {search_hotels: {city: Nice, amenity: pet}, other_tool: [Nice, pet, Marble Meadow Hotel]}

- name: "multi: forecast and dinner"
  say: "Anniversary in Paris on Friday. How's the weather looking by then, and where could we have dinner?"
  calls:
    - {get_weather_forecast: {city: Paris}}
    - {search_restaurants: {city: Paris}}

- name: "multi: bed and sights"
  say: "First time in Cairo: I need hotel suggestions and a list of things to visit."
  calls:
    - {search_hotels: {city: Cairo}, other_tool: [Cairo, Azure Garden Suites]}
    - {search_attractions: {city: Cairo}}

- name: "multi: fare and visa"
  say: "What do flights from Miami to Mexico City cost on 3 April, and what documents does a German need for Mexico?"
  calls:
    - {get_flight_prices: {origin: Miami, destination: Mexico City, date: 2030-04-03}}
    - {get_visa_requirements: {destination_country: Mexico}}

- name: "multi: reviews and price"
  say: "Is Willow Quill Suites well reviewed? And what's the total for two from 6 to 9 June?"
  calls:
    - {search_hotel_reviews: {hotel: Willow Quill Suites}, other_tool: [Willow Quill Suites, '4.5']}
    - {get_hotel_pricing: {hotel: Willow Quill Suites, check_in: 2030-06-06, check_out: 2030-06-09}}

- name: "multi: clock and cash"
  say: "About to fly to Tokyo. What's the time over there, and what's 500 Australian dollars in yen?"
  calls:
    - {get_local_time: {city: Tokyo}}
    - {convert_currency: {amount: 500, source: AUD, target: JPY}, get_exchange_rate: {source: AUD, target: JPY}}

- name: "multi: book, pay, confirm"
  say: "Do the whole thing for me: Misty Garden Inn, 1 to 3 May, one guest, Paulo Costa, paid and confirmed."
  calls:
    - {book_hotel: {hotel: Misty Garden Inn, check_in: 2030-05-01, check_out: 2030-05-03, guest_name: Paulo Costa, guests: 1}}
    - {process_payment: {booking_id: BK-1001, amount: 250}}
    - {confirm_booking: {booking_id: BK-1001}}

- name: "multi: cancel and refund"
  say: "Elena Petrova. I have to pull out of BK-1001, and I'd like the $350 returned."
  given:
    - {hotel: Copper Bell House, name: Elena Petrova, guests: 2, check_in: 2030-04-09, check_out: 2030-04-11, status: confirmed, paid: 350}
  calls:
    - {cancel_booking: {booking_id: BK-1001}}
    - {refund_payment: {booking_id: BK-1001, amount: 350}}

- name: "multi: seat and bed"
  say: "I'm Liam Byrne, on my own. Get me on GA523 on 20 March and into Golden Quill Lodge 20 to 23 March."
  calls:
    - {book_flight: {flight_number: GA523, date: 2030-03-20, passenger_name: Liam Byrne}}
    - {book_hotel: {hotel: Golden Quill Lodge, check_in: 2030-03-20, check_out: 2030-03-23, guest_name: Liam Byrne, guests: 1}}

- name: "multi: luggage and delays"
  say: "For GA162 on 7 Feb: how much luggage can I bring, and is it delayed?"
  calls:
    - {get_flight_details: {flight_number: GA162, date: 2030-02-07}}
    - {get_flight_status: {flight_number: GA162, date: 2030-02-07}}

- name: "multi: three things in Rome"
  say: "Rome, 10 to 13 March. Price me a rental car, name some restaurants, and tell me the pound to euro rate."
  calls:
    - {search_car_rentals: {city: Rome, pick_up: 2030-03-10, drop_off: 2030-03-13}}
    - {search_restaurants: {city: Rome}}
    - {get_exchange_rate: {source: GBP, target: EUR}, convert_currency: {source: GBP, target: EUR}}
