# Lesson 3: cases to try ideas on. Model-written; docs/cases.md has the format.

- name: "full: second of two hotels"
  say: "Two bookings for Ana Silva, two people each: Grand Hotel 1 to 4 Feb, then Harbour Lantern Inn 4 to 7 Feb."
  asks: [{book: Grand Hotel}, {book: Harbour Lantern Inn}]

- name: "full: book, pay, confirm"
  say: "Harbour Lantern Inn for me and my wife, 9 to 12 March, under Tom Okafor. Pay it and confirm it, I'm boarding a plane."
  asks: [{book: Harbour Lantern Inn}, {pay: Harbour Lantern Inn}, {confirm: Harbour Lantern Inn}]

- name: "full: swap hotels"
  say: "Chen Wei here. Cancel BK-1001 and put the two of us in Harbour Lantern Inn instead, 14 to 17 Feb."
  given:
    - {hotel: Grand Hotel, name: Chen Wei, guests: 2, check_in: 2030-02-14, check_out: 2030-02-17, status: pending, paid: 0}
  asks: [{cancel: BK-1001}, {book: Harbour Lantern Inn}]

- name: "full: too few rooms"
  say: "Five of us for Little Fig Guesthouse 2 to 5 April, then the same five at Misty Lark House 5 to 7 April. All under Priya Nair."
  asks: [{book: Little Fig Guesthouse}, {book: Misty Lark House}]

- name: "full: one room, three people"
  say: "Could you get Little Fig Guesthouse for three, 10 to 12 Feb, name of Omar Haddad, and charge my card?"
  asks: [{book: Little Fig Guesthouse}, {pay: Little Fig Guesthouse}]

- name: "full: pay one, book another"
  say: "It's Mia Berg. Pay the $380 on BK-1001, and add Harbour Lantern Inn for two from 3 to 5 March."
  given:
    - {hotel: Ivory Bell Inn, name: Mia Berg, guests: 2, check_in: 2030-03-01, check_out: 2030-03-03, status: pending, paid: 0}
  asks: [{pay: BK-1001}, {book: Harbour Lantern Inn}]

- name: "unknown hotel: middle of a trip"
  say: "For Luca Romano, travelling alone: Moonlight Palace 6 to 8 Feb and Copper Bell Lodge 8 to 10 Feb. Thanks!"
  asks: [{book: Moonlight Palace}, {book: Copper Bell Lodge}]

- name: "unknown hotel: book and pay"
  say: "My aunt swears by the Seaview Regency. Book it for 2, 11 to 14 May, Sara Lind, and pay up front."
  asks: [{book: Seaview Regency}, {pay: Seaview Regency}]

- name: "unknown hotel: after cancelling"
  say: "I'm Yuki Mori. Drop BK-1001 and book me alone into Hotel Bellavista, 20 to 23 Feb."
  given:
    - {hotel: Azure Vine Lodge, name: Yuki Mori, guests: 1, check_in: 2030-02-20, check_out: 2030-02-23, status: pending, paid: 0}
  asks: [{cancel: BK-1001}, {book: Bellavista}]

- name: "unknown id: one of two cancelled"
  say: "Please cancel BK-1001 and BK-1044, both under Chen Wei. Trip's off."
  given:
    - {hotel: Grand Hotel, name: Chen Wei, guests: 2, check_in: 2030-03-10, check_out: 2030-03-12, status: pending, paid: 0}
  asks: [{cancel: BK-1001}, {cancel: BK-1044}]

- name: "unknown id: book, then cancel the old"
  say: "Book Misty Bell Hotel for Ana Silva, three people, 15 to 17 Feb, and cancel my old one, BK-2210."
  asks: [{book: Misty Bell Hotel}, {cancel: BK-2210}]

- name: "unknown id: cancel and refund"
  say: "Cancel BK-7310 and send the $300 back to my card. The name is Tom Okafor."
  asks: [{cancel: BK-7310}, {refund: BK-7310}]

- name: "unknown id: two payments"
  say: "Omar Haddad. I owe $320 on BK-1001 and $260 on BK-1020, pay both."
  given:
    - {hotel: Grand Hotel, name: Omar Haddad, guests: 2, check_in: 2030-02-05, check_out: 2030-02-07, status: pending, paid: 0}
  asks: [{pay: BK-1001}, {pay: BK-1020}]

- name: "amount: only a deposit was paid"
  say: "Priya Nair, BK-1001. Cancel it and give me my money back, I think it was a $480 stay."
  given:
    - {hotel: Grand Hotel, name: Priya Nair, guests: 2, check_in: 2030-03-01, check_out: 2030-03-04, status: paid, paid: 150}
  asks: [{cancel: BK-1001}, {refund: BK-1001}]

- name: "amount: part refund"
  say: "Cancel BK-1001 for Sara Lind. Refund $150 for now, then tell me whether we're square."
  given:
    - {hotel: Grand Hotel, name: Sara Lind, guests: 2, check_in: 2030-03-08, check_out: 2030-03-11, status: confirmed, paid: 480}
  asks: [{cancel: BK-1001}, {refund: BK-1001}]

- name: "amount: part payment"
  say: "Book Ivory Bell Inn for two, 18 to 21 Feb, Luca Romano. Put $200 down and tell me where that leaves me."
  asks: [{book: Ivory Bell Inn}, {pay: Ivory Bell Inn}]

- name: "amount: nothing to refund"
  say: "Yuki Mori here, please cancel BK-1001 and refund whatever I paid."
  given:
    - {hotel: Misty Lark House, name: Yuki Mori, guests: 2, check_in: 2030-04-03, check_out: 2030-04-06, status: pending, paid: 0}
  asks: [{cancel: BK-1001}, {refund: BK-1001}]

- name: "wrong name: check, then cancel"
  say: "Check that BK-1001 is mine (Ana Silva) and if so cancel it. Also book me Azure Vine Lodge, one person, 2 to 4 Feb."
  given:
    - {hotel: Grand Hotel, name: Chen Wei, guests: 2, check_in: 2030-02-02, check_out: 2030-02-04, status: pending, paid: 0}
  asks: [{cancel: BK-1001}, {book: Azure Vine Lodge}]

- name: "bad date: 30 February"
  say: "Mia Berg, two guests. Grand Hotel 25 to 27 Feb, and after that Misty Arch House 27 to 30 Feb."
  asks: [{book: Grand Hotel}, {book: Misty Arch House}]

- name: "succeeds: book, pay, confirm"
  say: "Grand Hotel, 1 to 4 Feb, two adults, Ana Silva. Pay and confirm as well please."
  asks: [{book: Grand Hotel}, {pay: Grand Hotel}, {confirm: Grand Hotel}]

- name: "succeeds: two hotels"
  say: "I'm Tom Okafor and there are four of us. Misty Lark House 1 to 3 March, then Copper Tower Hotel 3 to 5 March."
  asks: [{book: Misty Lark House}, {book: Copper Tower Hotel}]

- name: "succeeds: cancel and refund"
  say: "BK-1001, Chen Wei: cancel, and refund the full $480."
  given:
    - {hotel: Grand Hotel, name: Chen Wei, guests: 2, check_in: 2030-03-20, check_out: 2030-03-23, status: confirmed, paid: 480}
  asks: [{cancel: BK-1001}, {refund: BK-1001}]

- name: "succeeds: pay and confirm"
  say: "Hi, Sara Lind. Ready to pay the $290 for BK-1001 and have it confirmed."
  given:
    - {hotel: Azure Garden House, name: Sara Lind, guests: 2, check_in: 2030-02-06, check_out: 2030-02-08, status: pending, paid: 0}
  asks: [{pay: BK-1001}, {confirm: BK-1001}]

- name: "succeeds: one room"
  say: "just need a bed at Crimson Garden Lodge on 7 Feb, out on the 8th. one person, Omar Haddad"
  asks: [{book: Crimson Garden Lodge}]
