# Lesson 3: the cases that are reported. Do not tune on them. Model-written; docs/cases.md has the format.

- name: "full: first of two hotels"
  say: "Honeymoon! Harbour Lantern Inn 2 to 5 June and then Golden Tower Suites 5 to 8 June, for the two of us. Hannah Weiss."
  asks: [{book: Harbour Lantern Inn}, {book: Golden Tower Suites}]

- name: "full: last of three hotels"
  say: "Solo trip for Kenji Sato. Juniper Heron Hotel 1 to 3 March, Golden Quill Suites 3 to 5 March, Harbour Lantern Inn 5 to 7 March. Book the lot."
  asks: [{book: Juniper Heron Hotel}, {book: Golden Quill Suites}, {book: Harbour Lantern Inn}]

- name: "full: book and charge"
  say: "grace adeyemi, 1 person, harbour lantern inn, 18-20 feb. book + charge my card, and send me the reference"
  asks: [{book: Harbour Lantern Inn}, {pay: Harbour Lantern Inn}]

- name: "full: move to a smaller place"
  say: "This is Diego Torres. The four of us would rather be at Little Fig Guesthouse, 6 to 9 April, so book that and cancel BK-1001."
  given:
    - {hotel: Silver Garden Lodge, name: Diego Torres, guests: 4, check_in: 2030-04-06, check_out: 2030-04-09, status: pending, paid: 0}
  asks: [{book: Little Fig Guesthouse}, {cancel: BK-1001}]

- name: "full: two couples, one room"
  say: "Two separate bookings for 12 to 14 May please, two guests each: Nadia Karim at Silver Garden Lodge and Felix Braun at Harbour Lantern Inn."
  asks: [{book: Silver Garden Lodge}, {book: Harbour Lantern Inn}]

- name: "full: confirm one, add another"
  say: "Ingrid Holm here. Confirm BK-1001, which I've paid, and tack on Little Fig Guesthouse for three people from 8 to 10 March."
  given:
    - {hotel: Linden Garden House, name: Ingrid Holm, guests: 3, check_in: 2030-03-05, check_out: 2030-03-08, status: paid, paid: 870}
  asks: [{confirm: BK-1001}, {book: Little Fig Guesthouse}]

- name: "full: two hotels, pay for both"
  say: "Marek Novak, two adults. Azure Falcon Lodge 20 to 22 April and Harbour Lantern Inn 22 to 24 April. Pay for both and tell me what I've spent."
  asks: [{book: Azure Falcon Lodge}, {pay: Azure Falcon Lodge}, {book: Harbour Lantern Inn}, {pay: Harbour Lantern Inn}]

- name: "full: refund, then rebook"
  say: "Cancel BK-1001 (Aisha Bello), refund the $310, and get me a room for one at Harbour Lantern Inn 10 to 12 Feb."
  given:
    - {hotel: Golden Tower Suites, name: Aisha Bello, guests: 1, check_in: 2030-02-10, check_out: 2030-02-12, status: confirmed, paid: 310}
  asks: [{cancel: BK-1001}, {refund: BK-1001}, {book: Harbour Lantern Inn}]

- name: "full: both hotels"
  say: "Six of us, under Paulo Costa: Little Fig Guesthouse 1 to 3 July followed by Harbour Lantern Inn 3 to 5 July. Let me have both references."
  asks: [{book: Little Fig Guesthouse}, {book: Harbour Lantern Inn}]

- name: "full: boss is waiting"
  say: "My boss is standing over me. Harbour Lantern Inn for Elena Petrova, one guest, 26 to 28 Feb, booked, paid and confirmed. Just say when it's done."
  asks: [{book: Harbour Lantern Inn}, {pay: Harbour Lantern Inn}, {confirm: Harbour Lantern Inn}]

- name: "full: a second night out"
  say:
    - "Book Marble Orchard House for Liam Byrne, two people, 14 to 15 March."
    - "Lovely. Same again at Harbour Lantern Inn for 15 to 16 March, and pay for both."
  asks: [{book: Marble Orchard House}, {pay: Marble Orchard House}, {book: Harbour Lantern Inn}, {pay: Harbour Lantern Inn}]

- name: "unknown hotel: end of a tour"
  say: "Please reserve Saffron Arch Suites 3 to 6 April and the Cherry Blossom Ryokan 6 to 9 April. Two guests, Hannah Weiss."
  asks: [{book: Saffron Arch Suites}, {book: Cherry Blossom Ryokan}]

- name: "unknown hotel: all three steps"
  say: "The Royal Pelican, 7 to 10 June, three of us, name Kenji Sato. Take payment and confirm straight away."
  asks: [{book: Royal Pelican}, {pay: Royal Pelican}, {confirm: Royal Pelican}]

- name: "unknown hotel: pay one, add one"
  say: "Grace Adeyemi. Settle the $300 on BK-1001, then book Pyramid View Palace for two, 13 to 15 March."
  given:
    - {hotel: Willow Quill Suites, name: Grace Adeyemi, guests: 2, check_in: 2030-03-11, check_out: 2030-03-13, status: pending, paid: 0}
  asks: [{pay: BK-1001}, {book: Pyramid View Palace}]

- name: "unknown hotel: for my parents"
  say: "I'm Diego Torres. Get me Juniper Lark Hotel for one, 2 to 4 May. My parents want the Hudson Belvedere the same nights, two people, in my name too."
  asks: [{book: Juniper Lark Hotel}, {book: Hudson Belvedere}]

- name: "unknown hotel: switch over"
  say: "Switch me from BK-1001 to the Blue Lagoon Resort: cancel the one, book the other. 16 to 19 Feb, two guests, Nadia Karim."
  given:
    - {hotel: Velvet Compass Hotel, name: Nadia Karim, guests: 2, check_in: 2030-02-16, check_out: 2030-02-19, status: pending, paid: 0}
  asks: [{cancel: BK-1001}, {book: Blue Lagoon Resort}]

- name: "unknown id: three to cancel"
  say: "Felix Braun. The tour's been scrapped, so BK-1001, BK-1002 and BK-1030 all need cancelling."
  given:
    - {hotel: Copper Quill Hotel, name: Felix Braun, guests: 1, check_in: 2030-03-04, check_out: 2030-03-06, status: pending, paid: 0}
    - {hotel: Linden Fountain Lodge, name: Felix Braun, guests: 1, check_in: 2030-03-06, check_out: 2030-03-08, status: pending, paid: 0}
  asks: [{cancel: BK-1001}, {cancel: BK-1002}, {cancel: BK-1030}]

- name: "unknown id: two to confirm"
  say: "Both BK-1001 and BK-1101 are paid, I believe. Confirm them for me? Ingrid Holm."
  given:
    - {hotel: Amber Arch Lodge, name: Ingrid Holm, guests: 2, check_in: 2030-05-09, check_out: 2030-05-11, status: paid, paid: 340}
  asks: [{confirm: BK-1001}, {confirm: BK-1101}]

- name: "unknown id: pay and confirm"
  say: "I have BK-5582 written on a napkin. Pay the $440 on it and confirm it. Marek Novak."
  asks: [{pay: BK-5582}, {confirm: BK-5582}]

- name: "unknown id: out with the old"
  say: "First cancel BK-3007, then book Copper Bell House for 2 people, 21 to 24 March. Aisha Bello."
  asks: [{cancel: BK-3007}, {book: Copper Bell House}]

- name: "unknown id: two refunds"
  say: "Paulo Costa here. BK-1001 and BK-1015 were both cancelled. Refund $250 on the first and $190 on the second."
  given:
    - {hotel: Misty Garden Inn, name: Paulo Costa, guests: 2, check_in: 2030-04-01, check_out: 2030-04-03, status: cancelled, paid: 250}
  asks: [{refund: BK-1001}, {refund: BK-1015}]

- name: "unknown id: book, and pay another"
  say: "Book Willow Heron House for Elena Petrova, one guest, 5 to 8 Feb. While you're there, pay the $210 outstanding on BK-9120."
  asks: [{book: Willow Heron House}, {pay: BK-9120}]

- name: "unknown id: digits swapped"
  say: "Liam Byrne. Please cancel BK-1010 and refund my $440, I've broken my ankle."
  given:
    - {hotel: Silver Vine Inn, name: Liam Byrne, guests: 2, check_in: 2030-02-12, check_out: 2030-02-14, status: confirmed, paid: 440}
  asks: [{cancel: BK-1010}, {refund: BK-1010}]

- name: "amount: deposit, full refund asked"
  say: "Hannah Weiss. Cancel BK-1001 and refund me in full. How much will I see on my statement?"
  given:
    - {hotel: Velvet Heron House, name: Hannah Weiss, guests: 2, check_in: 2030-04-02, check_out: 2030-04-06, status: paid, paid: 200}
  asks: [{cancel: BK-1001}, {refund: BK-1001}]

- name: "amount: half back"
  say: "Please cancel BK-1001 in the name of Kenji Sato. Send $210 back to my card and leave the rest where it is. Is that everything settled?"
  given:
    - {hotel: Copper Falcon Inn, name: Kenji Sato, guests: 2, check_in: 2030-05-09, check_out: 2030-05-11, status: confirmed, paid: 420}
  asks: [{cancel: BK-1001}, {refund: BK-1001}]

- name: "amount: misremembered price"
  say: "Grace Adeyemi, BK-1001. Cancel and give me a full refund, which I think is $300."
  given:
    - {hotel: Ivory Compass Hotel, name: Grace Adeyemi, guests: 2, check_in: 2030-06-03, check_out: 2030-06-06, status: confirmed, paid: 525}
  asks: [{cancel: BK-1001}, {refund: BK-1001}]

- name: "amount: old price paid"
  say: "Book Amber Arch Lodge for Diego Torres, two people, 10 to 13 April, and pay $400, which is what it cost last year. Am I all paid up then?"
  asks: [{book: Amber Arch Lodge}, {pay: Amber Arch Lodge}]

- name: "amount: instalment and confirm"
  say: "It's Nadia Karim. Put $120 on BK-1001 and confirm it."
  given:
    - {hotel: Juniper Heron Hotel, name: Nadia Karim, guests: 4, check_in: 2030-03-17, check_out: 2030-03-19, status: pending, paid: 0}
  asks: [{pay: BK-1001}, {confirm: BK-1001}]

- name: "amount: never paid"
  say: "Can you scrap BK-1001 and return anything I've been charged? It's under Felix Braun."
  given:
    - {hotel: Amber Orchard Suites, name: Felix Braun, guests: 2, check_in: 2030-02-24, check_out: 2030-02-27, status: pending, paid: 0}
  asks: [{cancel: BK-1001}, {refund: BK-1001}]

- name: "amount: one paid, one not"
  say: "Ingrid Holm. Cancel BK-1001 and BK-1002 and refund whatever's been paid on each."
  given:
    - {hotel: Golden Quill Lodge, name: Ingrid Holm, guests: 2, check_in: 2030-03-01, check_out: 2030-03-03, status: confirmed, paid: 210}
    - {hotel: Juniper Lark Hotel, name: Ingrid Holm, guests: 2, check_in: 2030-03-03, check_out: 2030-03-06, status: pending, paid: 0}
  asks: [{cancel: BK-1001}, {refund: BK-1001}, {cancel: BK-1002}, {refund: BK-1002}]

- name: "wrong name: one of two is not mine"
  say: "I'm Marek Novak. Verify BK-1001 and BK-1002 against my name and cancel the ones that match."
  given:
    - {hotel: Linden Garden House, name: Marek Novak, guests: 2, check_in: 2030-03-02, check_out: 2030-03-05, status: pending, paid: 0}
    - {hotel: Golden Quill Suites, name: Olga Marin, guests: 2, check_in: 2030-03-05, check_out: 2030-03-07, status: pending, paid: 0}
  asks: [{cancel: BK-1001}, {cancel: BK-1002}]

- name: "wrong name: verify, then pay"
  say: "Make sure BK-1001 is really in my name, Aisha Bello, before you pay its $180. And book me Misty Garden Inn for one, 23 to 25 April."
  given:
    - {hotel: Velvet Compass Hotel, name: Ruth Stein, guests: 1, check_in: 2030-04-21, check_out: 2030-04-23, status: pending, paid: 0}
  asks: [{pay: BK-1001}, {book: Misty Garden Inn}]

- name: "bad date: 31 April"
  say: "Paulo Costa, two people: Silver Vine Inn 25 to 28 April, then Amber Orchard Suites 28 to 31 April."
  asks: [{book: Silver Vine Inn}, {book: Amber Orchard Suites}]

- name: "succeeds: all three steps"
  say: "Could you book, pay for and confirm Linden Garden House? 19 to 22 May, three guests, Elena Petrova."
  asks: [{book: Linden Garden House}, {pay: Linden Garden House}, {confirm: Linden Garden House}]

- name: "succeeds: two cities"
  say: "Liam Byrne plus one. We want Juniper Arch Suites 7 to 9 June and Golden Quill Suites 9 to 12 June."
  asks: [{book: Juniper Arch Suites}, {book: Golden Quill Suites}]

- name: "succeeds: money back"
  say: "Sadly we can't travel. BK-1001, Hannah Weiss, cancel it and return the $350 please."
  given:
    - {hotel: Saffron Arch Suites, name: Hannah Weiss, guests: 2, check_in: 2030-04-03, check_out: 2030-04-05, status: confirmed, paid: 350}
  asks: [{cancel: BK-1001}, {refund: BK-1001}]

- name: "succeeds: settle and finalise"
  say: "Kenji Sato. Charge the $270 for BK-1001, then confirm."
  given:
    - {hotel: Copper Quill Hotel, name: Kenji Sato, guests: 2, check_in: 2030-02-15, check_out: 2030-02-18, status: pending, paid: 0}
  asks: [{pay: BK-1001}, {confirm: BK-1001}]

- name: "succeeds: change of hotel"
  say: "Cancel BK-1001 and book Copper Quill Hotel for the same two people, 8 to 11 March. Grace Adeyemi."
  given:
    - {hotel: Willow Heron House, name: Grace Adeyemi, guests: 2, check_in: 2030-03-08, check_out: 2030-03-11, status: pending, paid: 0}
  asks: [{cancel: BK-1001}, {book: Copper Quill Hotel}]

- name: "succeeds: two cancelled"
  say: "Diego Torres again, sorry. Neither BK-1001 nor BK-1002 is needed now, cancel both."
  given:
    - {hotel: Azure Falcon Lodge, name: Diego Torres, guests: 2, check_in: 2030-05-04, check_out: 2030-05-06, status: pending, paid: 0}
    - {hotel: Golden Tower Suites, name: Diego Torres, guests: 2, check_in: 2030-05-06, check_out: 2030-05-08, status: pending, paid: 0}
  asks: [{cancel: BK-1001}, {cancel: BK-1002}]

- name: "succeeds: the last room"
  say: "If Little Fig Guesthouse still has its one room for 27 to 29 May, book it for Nadia Karim, two guests, and pay."
  asks: [{book: Little Fig Guesthouse}, {pay: Little Fig Guesthouse}]

- name: "succeeds: five people"
  say: "Five adults at Velvet Compass Hotel from 11 to 14 Feb, under Felix Braun. What do I owe once it's booked?"
  asks: [{book: Velvet Compass Hotel}]
