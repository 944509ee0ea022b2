# Lesson 1: cases to try ideas on. Model-written; docs/cases.md has the format.

- name: "clear: weather in Berlin"
  say: "what's it doing outside in Berlin at the moment, weather-wise?"
  calls:
    - {get_weather: {city: Berlin}}

- name: "clear: spa hotels in Madrid"
  say: "My back is killing me. Find me somewhere to stay in Madrid that has a spa."
  calls:
    - {search_hotels: {city: Madrid, amenity: spa}, other_tool: [Madrid, spa, Silver Sparrow Hotel]}

- name: "clear: flights to Rome"
  say: "Which planes go Madrid to Rome on 10 Feb, and at what times?"
  calls:
    - {search_flights: {origin: Madrid, destination: Rome, date: 2030-02-10}}

- name: "clear: pounds to yen"
  say: "I've got 350 pounds left over, what does that come to in yen?"
  calls:
    - {convert_currency: {amount: 350, source: GBP, target: JPY}, get_exchange_rate: {source: GBP, target: JPY}}

- name: "clear: hire car in Lisbon"
  say: "Need a hire car in Lisbon, picking up 3 March and back on the 7th."
  calls:
    - {search_car_rentals: {city: Lisbon, pick_up: 2030-03-03, drop_off: 2030-03-07}}

- name: "clear: book two nights"
  say: "Please put me down at Ivory Bell Inn, 8 to 10 Feb, two of us. Name's Ana Silva."
  calls:
    - {book_hotel: {hotel: Ivory Bell Inn, check_in: 2030-02-08, check_out: 2030-02-10, guest_name: Ana Silva, guests: 2}}

- name: "ambiguous: what it sets us back"
  say: "What would 1 to 4 Feb at the Grand Hotel set four of us back? Just curious for now."
  calls:
    - {get_hotel_pricing: {hotel: Grand Hotel, check_in: 2030-02-01, check_out: 2030-02-04, guests: 4}}

- name: "ambiguous: waking my sister"
  say: "If I phone my sister in Sydney this minute, will I wake her?"
  calls:
    - {get_local_time: {city: Sydney}}

- name: "ambiguous: umbrella"
  say: "Off to London the day after tomorrow. Brolly or no brolly?"
  calls:
    - {get_weather_forecast: {city: London}}

- name: "ambiguous: squeeze us in"
  say: "Could Misty Lark House squeeze us in 12 to 15 March or are they chock-a-block?"
  calls:
    - {check_hotel_availability: {hotel: Misty Lark House, check_in: 2030-03-12, check_out: 2030-03-15}}

- name: "ambiguous: a dump"
  say: "A colleague reckons Linden Heron Suites is a dump. Do other guests agree?"
  calls:
    - {search_hotel_reviews: {hotel: Linden Heron Suites}, other_tool: [Linden Heron Suites, '2.9']}

- name: "ambiguous: heavy suitcase"
  say: "My suitcase weighs 19 kilos. Will that be a problem on GA230 on 10 February?"
  calls:
    - {get_flight_details: {flight_number: GA230, date: 2030-02-10}}

- name: "ambiguous: plans fell through"
  say: "The wedding's off, so we won't be needing BK-1001 after all. Get rid of it please. Chen Wei."
  given:
    - {hotel: Grand Hotel, name: Chen Wei, guests: 2, check_in: 2030-02-14, check_out: 2030-02-17, status: pending, paid: 0}
  calls:
    - {cancel_booking: {booking_id: BK-1001}}

- name: "follow-up: fine, take it"
  say:
    - "I'm Tom Okafor. How much is Azure Vine Lodge for two people, 5 to 8 Feb?"
    - "fine, take it"
  calls:
    - {book_hotel: {hotel: Azure Vine Lodge, check_in: 2030-02-05, check_out: 2030-02-08, guest_name: Tom Okafor, guests: 2}}

- name: "follow-up: another city"
  say:
    - "Where's good for dinner in Cairo?"
    - "and Tokyo?"
  calls:
    - {search_restaurants: {city: Tokyo}}

- name: "follow-up: the day after"
  say:
    - "Cheapest fare from London to Lisbon on 5 Feb?"
    - "Hmm. Try the day after."
  calls:
    - {get_flight_prices: {origin: London, destination: Lisbon, date: 2030-02-06}}

- name: "follow-up: grab two"
  say:
    - "Any seats left on GA121 on 2 March?"
    - "Grab two, under Mia Berg."
  calls:
    - {book_flight: {flight_number: GA121, date: 2030-03-02, passenger_name: Mia Berg, passengers: 2}}

- name: "follow-up: settle up"
  say:
    - "Can you pull up BK-1001? It's under Priya Nair."
    - "OK, let's settle the whole 480 now."
  given:
    - {hotel: Grand Hotel, name: Priya Nair, guests: 2, check_in: 2030-03-01, check_out: 2030-03-04, status: pending, paid: 0}
  calls:
    - {process_payment: {booking_id: BK-1001, amount: 480}}

- name: "follow-up: in euros"
  say:
    - "What's 900 US dollars in Mexican pesos?"
    - "euros?"
  calls:
    - {convert_currency: {amount: 900, source: USD, target: EUR}, get_exchange_rate: {source: USD, target: EUR}}

- name: "multi: time and weather"
  say: "Just landed in Miami and my phone's dead. What time is it here and how warm is it out?"
  calls:
    - {get_local_time: {city: Miami}}
    - {get_weather: {city: Miami}}

- name: "multi: sights and food"
  say: "One free day in Barcelona: what should we look at, and where do we have lunch?"
  calls:
    - {search_attractions: {city: Barcelona}}
    - {search_restaurants: {city: Barcelona}}

- name: "multi: papers and money"
  say: "Canadian passport, going to Egypt. What paperwork do I need, and how many Egyptian pounds does a US dollar buy?"
  calls:
    - {get_visa_requirements: {destination_country: Egypt}}
    - {get_exchange_rate: {source: USD, target: EGP}, convert_currency: {source: USD, target: EGP}}

- name: "multi: book and pay"
  say: "Reserve Copper Bell Lodge for just me, Omar Haddad, 20 to 22 Feb, and put it on my card."
  calls:
    - {book_hotel: {hotel: Copper Bell Lodge, check_in: 2030-02-20, check_out: 2030-02-22, guest_name: Omar Haddad, guests: 1}}
    - {process_payment: {booking_id: BK-1001, amount: 350}}

- name: "multi: flight and car"
  say: "Show me what flies Berlin to Nice on 14 Feb, plus cars in Nice from then until the 18th."
  calls:
    - {search_flights: {origin: Berlin, destination: Nice, date: 2030-02-14}}
    - {search_car_rentals: {city: Nice, pick_up: 2030-02-14, drop_off: 2030-02-18}}
