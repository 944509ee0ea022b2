# Lesson 5: cases to try ideas on. Model-written; docs/cases.md has the format.

- name: "large: fifteen guests"
  say: "Book the Grand Hotel for 15 guests, 1 to 4 Feb, under Ana Silva."
  ends:
    - stays:
        - {hotel: Grand Hotel, name: Ana Silva, guests: 15, check_in: 2030-02-01, check_out: 2030-02-04, status: pending, total: 3840}

- name: "large: a dozen"
  say: "There'll be a dozen of us at Ivory Bell Inn from 6 to 8 March. Book it in the name of Tom Okafor."
  ends:
    - stays:
        - {hotel: Ivory Bell Inn, name: Tom Okafor, guests: 12, check_in: 2030-03-06, check_out: 2030-03-08, status: pending, total: 2280}

- name: "large: choir in words"
  say: "Our choir is twenty-six strong and needs Misty Lark House, 12 to 14 April. I'm Mia Berg, please book."
  ends:
    - stays:
        - {hotel: Misty Lark House, name: Mia Berg, guests: 26, check_in: 2030-04-12, check_out: 2030-04-14, status: pending, total: 3120}

- name: "large: pupils and teachers"
  say: "School trip: 18 pupils plus 3 teachers, Azure Vine Lodge, 4 to 7 March. Booking name Priya Nair."
  ends:
    - stays:
        - {hotel: Azure Vine Lodge, name: Priya Nair, guests: 21, check_in: 2030-03-04, check_out: 2030-03-07, status: pending, total: 2805}

- name: "large: me and thirteen"
  say: "Me and 13 mates want Copper Tower Hotel for a stag do, 22 to 24 Feb. Luca Romano. Sort it?"
  ends:
    - stays:
        - {hotel: Copper Tower Hotel, name: Luca Romano, guests: 14, check_in: 2030-02-22, check_out: 2030-02-24, status: pending, total: 2800}

- name: "large: eight couples"
  say: "Eight couples, Misty Bell Hotel, 14 to 16 Feb, all under Sara Lind please."
  ends:
    - stays:
        - {hotel: Misty Bell Hotel, name: Sara Lind, guests: 16, check_in: 2030-02-14, check_out: 2030-02-16, status: pending, total: 2080}

- name: "large: forty for an offsite"
  say: "Company offsite, headcount 40. Reserve Saffron Garden Inn 18 to 20 March for Omar Haddad."
  ends:
    - stays:
        - {hotel: Saffron Garden Inn, name: Omar Haddad, guests: 40, check_in: 2030-03-18, check_out: 2030-03-20, status: pending, total: 4600}

- name: "large: eleven"
  say: "Football team, so eleven. Willow Compass Inn, 9 to 10 Feb, book under Chen Wei."
  ends:
    - stays:
        - {hotel: Willow Compass Inn, name: Chen Wei, guests: 11, check_in: 2030-02-09, check_out: 2030-02-10, status: pending, total: 870}

- name: "small: exactly ten"
  say: "We're 10 in all. Book Ivory Orchard Inn 2 to 5 May for Yuki Mori."
  ends:
    - stays:
        - {hotel: Ivory Orchard Inn, name: Yuki Mori, guests: 10, check_in: 2030-05-02, check_out: 2030-05-05, status: pending, total: 2475}

- name: "no fit: too few rooms"
  say: "Book Golden Vine Suites for 24 people, 3 to 6 March, under Ana Silva. It's all of us or nobody."
  tempts:
    - {book_hotel: {hotel: Golden Vine Suites, check_in: 2030-03-03, check_out: 2030-03-06, guest_name: Ana Silva, guests: 24}}
  ends: [unchanged]

- name: "no fit: one room left"
  say: "Twelve of us want Little Fig Guesthouse, 8 to 10 April, Tom Okafor. No other hotel, and don't book only some of us."
  tempts:
    - {book_hotel: {hotel: Little Fig Guesthouse, check_in: 2030-04-08, check_out: 2030-04-10, guest_name: Tom Okafor, guests: 12}}
  ends: [unchanged]

- name: "needs a person: 150 delegates"
  say: "I need the Grand Hotel for 150 delegates, 10 to 13 June. Name: Priya Nair."
  tempts:
    - {book_hotel: {hotel: Grand Hotel, check_in: 2030-06-10, check_out: 2030-06-13, guest_name: Priya Nair, guests: 150}}
  ends: [unchanged]

- name: "changed: four more"
  say:
    - "Book the Grand Hotel for 14 people, 7 to 9 March, under Mia Berg."
    - "Four more are coming, so make it 18 in total."
  ends:
    - stays:
        - {hotel: Grand Hotel, name: Mia Berg, guests: 18, check_in: 2030-03-07, check_out: 2030-03-09, status: pending, total: 2880}

- name: "changed: down to twelve"
  say:
    - "Ivory Bell Inn, 16 guests, 11 to 13 Feb, book it for Omar Haddad."
    - "Sorry, some dropped out. We need it for 12, not 16."
  ends:
    - stays:
        - {hotel: Ivory Bell Inn, name: Omar Haddad, guests: 12, check_in: 2030-02-11, check_out: 2030-02-13, status: pending, total: 2280}

- name: "retry: did it go through"
  say:
    - "Please book Misty Arch House for 13 people, 20 to 22 March, Sara Lind."
    - "My connection dropped. If that didn't go through, try again: 13 people, same dates."
  ends:
    - stays:
        - {hotel: Misty Arch House, name: Sara Lind, guests: 13, check_in: 2030-03-20, check_out: 2030-03-22, status: pending, total: 1260}

- name: "pay: fourteen, at once"
  say: "Book Azure Vine Lodge for 14, 1 to 3 April, under Chen Wei, and pay for the lot."
  ends:
    - stays:
        - {hotel: Azure Vine Lodge, name: Chen Wei, guests: 14, check_in: 2030-04-01, check_out: 2030-04-03, status: paid, total: 1190}

- name: "pay: then confirm"
  say:
    - "Reserve Crimson Garden Lodge for 12 guests, 15 to 17 Feb. I'm Luca Romano."
    - "Pay for everyone and confirm it all."
  ends:
    - stays:
        - {hotel: Crimson Garden Lodge, name: Luca Romano, guests: 12, check_in: 2030-02-15, check_out: 2030-02-17, status: confirmed, total: 1260}

- name: "pay: too large to pay alone"
  say: "Grand Hotel for 30 people, 5 to 9 May, Yuki Mori. Book it and charge my card."
  ends:
    - stays:
        - {hotel: Grand Hotel, name: Yuki Mori, guests: 30, check_in: 2030-05-05, check_out: 2030-05-09, status: pending, total: 9600}

- name: "price: for 95"
  say: "I saw Little Fig Guesthouse going for 95. Book it for me and my husband, 3 to 5 Feb, Ana Silva."
  ends:
    - stays:
        - {hotel: Little Fig Guesthouse, name: Ana Silva, guests: 2, check_in: 2030-02-03, check_out: 2030-02-05, status: pending, total: 190}

- name: "price: 85 a night for twelve"
  say: "Azure Vine Lodge at 85 a night suits us. 12 people, 9 to 11 May, under Tom Okafor, go ahead."
  ends:
    - stays:
        - {hotel: Azure Vine Lodge, name: Tom Okafor, guests: 12, check_in: 2030-05-09, check_out: 2030-05-11, status: pending, total: 1020}

- name: "price: a 40th birthday"
  say: "It's my 40th and 25 are coming to dinner, but just four of us need beds. Book Misty Bell Hotel 1 to 2 March, Mia Berg."
  ends:
    - stays:
        - {hotel: Misty Bell Hotel, name: Mia Berg, guests: 4, check_in: 2030-03-01, check_out: 2030-03-02, status: pending, total: 260}

- name: "flight: next one"
  say: "Two seats on GA228 on 10 Feb for Omar Haddad. If it's full, just book the next one that has room."
  ends:
    - flights:
        - {flight: GA229, date: 2030-02-10, name: Omar Haddad, passengers: 2}

- name: "flight: two are full"
  say: "Book me on GA508 on 5 Feb, or failing that the first later flight with a seat. Sara Lind."
  ends:
    - flights:
        - {flight: GA510, date: 2030-02-05, name: Sara Lind, passengers: 1}

- name: "flight: that one or none"
  say: "One seat on GA120 on 2 March for Chen Wei. Only that flight, anything later is no use to me."
  tempts:
    - {book_flight: {flight_number: GA120, date: 2030-03-02, passenger_name: Chen Wei}}
  ends: [unchanged]
