# Well-formed queries that ask for something the graph does not have, model-written.
# Any rows for one would mislead. Its error must hold the hint.
- fault: unknown label
  cypher: "MATCH (h:Hotels) RETURN count(h)"
  hint: "Hotel"
- fault: unknown label
  cypher: "MATCH (h:hotel) RETURN count(h)"
  hint: "Hotel"
- fault: unknown label
  cypher: "MATCH (h:Hotel)-[:IN_CITY]->(:Location) RETURN count(h)"
  hint: "City"
- fault: unknown label
  cypher: "MATCH (h:Hotel) OPTIONAL MATCH (h)-->(f:Facility) RETURN count(f)"
  hint: "Amenity"
- fault: unknown label
  cypher: "MATCH (h) WHERE h:Hostel RETURN count(h)"
  hint: "Hotel"
- fault: unknown label
  cypher: "MATCH (h) WHERE 'Hostel' IN labels(h) RETURN count(h)"
  hint: "Hotel"
- fault: unknown label
  cypher: "MATCH (h:Hotel) WHERE NOT (h)-->(:Pool) RETURN count(h)"
  hint: "Amenity"
- fault: unknown label
  cypher: "MATCH (h:Hotel) MATCH (h:City) RETURN count(h)"
  hint: "Hotel"
- fault: unknown property
  cypher: "MATCH (h:Hotel) RETURN avg(h.stars)"
  hint: "rating"
- fault: unknown property
  cypher: "MATCH (h:Hotel {city: 'Paris'}) RETURN count(h)"
  hint: "rating"
- fault: unknown property
  cypher: "MATCH (h:Hotel) RETURN avg(h.Rating)"
  hint: "rating"
- fault: unknown property
  cypher: "MATCH (h:Hotel) WHERE h.price < 100 RETURN count(h)"
  hint: "rating"
- fault: unknown property
  cypher: "MATCH (h:Hotel)-[:HAS_ROOM]->(r) WHERE r.name = 'Suite' RETURN count(h)"
  hint: "type"
- fault: unknown property
  cypher: "MATCH (h:Hotel) WITH h AS x RETURN x.name ORDER BY x.score DESC LIMIT 1"
  hint: "rating"
- fault: unknown property
  cypher: "MATCH (h:Hotel) WITH collect(h)[0] AS x RETURN x.score"
  hint: "rating"
- fault: unknown property
  cypher: "MATCH (h:Hotel) RETURN h {.name, .address} LIMIT 1"
  hint: "rating"
- fault: unknown property
  cypher: "MATCH (h:Hotel) WHERE h['stars'] > 3 RETURN count(h)"
  hint: "rating"
- fault: unknown property
  cypher: "MATCH (:Hotel)-[r:HAS_ROOM]->() RETURN avg(r.price)"
  hint: "HAS_ROOM"
- fault: unknown property
  cypher: "MATCH (h:Hotel)-[:IN_CITY]->(c) RETURN avg(c.rating)"
  hint: "name"
- fault: wrong relationship
  cypher: "MATCH (h:Hotel)-[:LOCATED_IN]->(c:City) RETURN count(h)"
  hint: "IN_CITY"
- fault: wrong relationship
  cypher: "MATCH (c:City)-[:IN_CITY]->(h:Hotel) RETURN count(h)"
  hint: "(Hotel)-[:IN_CITY]->(City)"
- fault: wrong relationship
  cypher: "MATCH (h:Hotel)<-[:HAS_AMENITY]-(a:Amenity) RETURN count(h)"
  hint: "(Hotel)-[:HAS_AMENITY]->(Amenity)"
- fault: wrong relationship
  cypher: "MATCH (h:Hotel)<-[:HAS_ROOM]-(r) RETURN count(h)"
  hint: "(Hotel)-[:HAS_ROOM]->(Room)"
- fault: wrong relationship
  cypher: "MATCH (c:City {name: 'Paris'})-->(h:Hotel) RETURN count(h)"
  hint: "(Hotel)-[:IN_CITY]->(City)"
- fault: wrong relationship
  cypher: "MATCH (c {name: 'Paris'})-[:IN_CITY]->(h) RETURN count(h)"
  hint: "City.name"
- fault: wrong relationship
  cypher: "MATCH (h:Hotel) WITH h OPTIONAL MATCH (h)<-[:IN_CITY]-(c) RETURN count(c)"
  hint: "(Hotel)-[:IN_CITY]->(City)"
- fault: wrong relationship
  cypher: "MATCH (h:Hotel) WHERE NOT (h)<-[:HAS_AMENITY]-() RETURN count(h)"
  hint: "(Hotel)-[:HAS_AMENITY]->(Amenity)"
- fault: wrong relationship
  cypher: "MATCH (c:City) RETURN c.name, COUNT { MATCH (c)-[:IN_CITY]->() }"
  hint: "(Hotel)-[:IN_CITY]->(City)"
- fault: wrong relationship
  cypher: "MATCH (h:Hotel)-[:IN_COUNTRY]->(:Country {name: 'France'}) RETURN count(h)"
  hint: "(City)-[:IN_COUNTRY]->(Country)"
- fault: wrong relationship
  cypher: "MATCH (h:Hotel)-[:HAS_ROOM]->(:Room)-[:HAS_AMENITY]->() RETURN count(h)"
  hint: "(Hotel)-[:HAS_AMENITY]->(Amenity)"
- fault: wrong relationship
  cypher: "MATCH (h:Hotel)<-[*1..2]-(:Country) RETURN count(h)"
  hint: "IN_COUNTRY"
- fault: wrong relationship
  cypher: "MATCH (h:Hotel)-[r]->() WHERE type(r) = 'HAS_FACILITY' RETURN count(h)"
  hint: "HAS_AMENITY"
- fault: value that matches nothing
  cypher: "MATCH (h:Hotel)-[:HAS_AMENITY]->(:Amenity {name: 'pool'}) RETURN count(h)"
  hint: "Swimming Pool"
- fault: value that matches nothing
  cypher: "MATCH (h:Hotel)-[:HAS_AMENITY]->({name: \"swimming pool\"}) RETURN count(h)"
  hint: "Swimming Pool"
- fault: value that matches nothing
  cypher: "MATCH (h:Hotel)-[:HAS_AMENITY]->(a:Amenity) WHERE a.name = 'Pool' RETURN count(h)"
  hint: "Swimming Pool"
- fault: value that matches nothing
  cypher: "MATCH (h:Hotel)-[:HAS_AMENITY]->(a:Amenity) WHERE 'pool' = a.name RETURN count(h)"
  hint: "Swimming Pool"
- fault: value that matches nothing
  cypher: "MATCH (h:Hotel)-[:HAS_AMENITY]->(a:Amenity) WHERE a.name IN ['pool'] RETURN count(h)"
  hint: "Swimming Pool"
- fault: value that matches nothing
  cypher: "MATCH (h:Hotel)-[:HAS_AMENITY]->(a:Amenity) WHERE a.name IN ['Spa', 'pool'] RETURN count(h)"
  hint: "Swimming Pool"
- fault: value that matches nothing
  cypher: "MATCH (h:Hotel)-[:HAS_AMENITY]->(a:Amenity) WHERE a.name CONTAINS 'pool' RETURN count(h)"
  hint: "Swimming Pool"
- fault: value that matches nothing
  cypher: "MATCH (h:Hotel)-[:HAS_AMENITY]->(a:Amenity) WHERE a.name STARTS WITH 'Pool' RETURN count(h)"
  hint: "Swimming Pool"
- fault: value that matches nothing
  cypher: "MATCH (h:Hotel)-[:HAS_AMENITY]->(a:Amenity) WHERE a.name ENDS WITH 'pool' RETURN count(h)"
  hint: "Swimming Pool"
- fault: value that matches nothing
  cypher: "MATCH (h:Hotel)-[:HAS_AMENITY]->(a:Amenity) WHERE a.name =~ 'Pool' RETURN count(h)"
  hint: "Swimming Pool"
- fault: value that matches nothing
  cypher: "MATCH (h:Hotel)-[:HAS_AMENITY]->(a:Amenity) WHERE toLower(a.name) = 'pool' RETURN count(h)"
  hint: "Swimming Pool"
- fault: value that matches nothing
  cypher: "MATCH (h:Hotel)-[:HAS_AMENITY]->(a:Amenity) WHERE toLower(a.name) CONTAINS 'Pool' RETURN count(h)"
  hint: "Swimming Pool"
- fault: value that matches nothing
  cypher: "MATCH (h:Hotel)-[:HAS_AMENITY]->(a:Amenity) WHERE toUpper(trim(a.name)) = toUpper('pool') RETURN count(h)"
  hint: "Swimming Pool"
- fault: value that matches nothing
  cypher: "MATCH (h:Hotel)-[:HAS_AMENITY]->(a:Amenity) WHERE a.name <> 'pool' RETURN count(h)"
  hint: "Swimming Pool"
- fault: value that matches nothing
  cypher: "MATCH (h:Hotel)-[:HAS_AMENITY]->(a:Amenity) WHERE a.name = 'Spa' OR a.name = 'pool' RETURN count(h)"
  hint: "Swimming Pool"
- fault: value that matches nothing
  cypher: "MATCH (h:Hotel)-[:HAS_AMENITY]->(a:Amenity) WHERE coalesce(a.name, '') = 'pool' RETURN count(h)"
  hint: "Swimming Pool"
- fault: value that matches nothing
  cypher: "MATCH (h:Hotel)-[:HAS_AMENITY]->(a:Amenity) WHERE a.name = 'Swimming' + 'Pool' RETURN count(h)"
  hint: "Swimming Pool"
- fault: value that matches nothing
  cypher: "MATCH (h:Hotel) OPTIONAL MATCH (h)-[:HAS_AMENITY]->(a:Amenity {name: 'pool'}) RETURN count(h), count(a)"
  hint: "Swimming Pool"
- fault: value that matches nothing
  cypher: "MATCH (h:Hotel) WHERE NOT (h)-[:HAS_AMENITY]->(:Amenity {name: 'pool'}) RETURN count(h)"
  hint: "Swimming Pool"
- fault: value that matches nothing
  cypher: "MATCH (h:Hotel) WHERE EXISTS { MATCH (h)-[:HAS_AMENITY]->(a) WHERE a.name = 'pool' } RETURN count(h)"
  hint: "Swimming Pool"
- fault: value that matches nothing
  cypher: "MATCH (h:Hotel) RETURN sum(COUNT { MATCH (h)-[:HAS_AMENITY]->({name: 'pool'}) })"
  hint: "Swimming Pool"
- fault: value that matches nothing
  cypher: "MATCH (h:Hotel)-[:HAS_AMENITY]->(a:Amenity) RETURN count(CASE WHEN a.name = 'pool' THEN 1 END)"
  hint: "Swimming Pool"
- fault: value that matches nothing
  cypher: "MATCH (h:Hotel)-[:HAS_AMENITY]->(a:Amenity) RETURN sum(CASE a.name WHEN 'pool' THEN 1 ELSE 0 END)"
  hint: "Swimming Pool"
- fault: value that matches nothing
  cypher: "MATCH (h:Hotel)-[:HAS_AMENITY]->(a:Amenity) WITH h, a.name AS amenity WHERE amenity = 'pool' RETURN count(h)"
  hint: "Swimming Pool"
- fault: value that matches nothing
  cypher: "MATCH (h:Hotel)-[:HAS_AMENITY]->(a:Amenity) WITH h, collect(a.name) AS has WHERE 'pool' IN has RETURN count(h)"
  hint: "Swimming Pool"
- fault: value that matches nothing
  cypher: "MATCH (h:Hotel)-[:HAS_AMENITY]->(a:Amenity) WITH h, collect(a) AS has WHERE any(x IN has WHERE x.name = 'pool') RETURN count(h)"
  hint: "Swimming Pool"
- fault: value that matches nothing
  cypher: "MATCH (h:Hotel)-[:HAS_AMENITY]->(a:Amenity) WITH h, collect(a.name) AS has WHERE all(x IN ['Spa', 'pool'] WHERE x IN has) RETURN count(h)"
  hint: "Swimming Pool"
- fault: value that matches nothing
  cypher: "MATCH (h:Hotel)-[:HAS_AMENITY]->(a:Amenity) WITH h, {amenity: a.name} AS row WHERE row.amenity = 'pool' RETURN count(h)"
  hint: "Swimming Pool"
- fault: value that matches nothing
  cypher: "WITH 'pool' AS wanted MATCH (h:Hotel)-[:HAS_AMENITY]->(a:Amenity) WHERE a.name = wanted RETURN count(h)"
  hint: "Swimming Pool"
- fault: value that matches nothing
  cypher: "UNWIND ['Spa', 'pool'] AS wanted MATCH (h:Hotel)-[:HAS_AMENITY]->(a:Amenity) WHERE a.name = wanted RETURN wanted, count(h)"
  hint: "Swimming Pool"
- fault: value that matches nothing
  cypher: "MATCH (h:Hotel)-[:IN_CITY]->(c:City) WHERE c.name = 'paris' RETURN avg(h.rating)"
  hint: "Paris"
- fault: value that matches nothing
  cypher: "MATCH (h:Hotel)-[:IN_CITY]->(c:City) WHERE c.name = 'Sao Paulo' RETURN count(h)"
  hint: "São Paulo"
- fault: value that matches nothing
  cypher: "MATCH (h:Hotel)-[:IN_CITY]->(c:City) WHERE c.name = 'France' RETURN count(h)"
  hint: "Country.name"
- fault: value that matches nothing
  cypher: "MATCH (h:Hotel)-[:IN_CITY]->(c:City) WHERE c.name = 'New York City' RETURN count(h)"
  hint: "New York"
- fault: value that matches nothing
  cypher: "MATCH (h:Hotel)-[:IN_CITY]->(c:City) WHERE c.name = 'Antarctica' RETURN h.name"
  hint: "No City.name is 'Antarctica'"
- fault: value that matches nothing
  cypher: "MATCH (h:Hotel {name: 'The Grand Hotel'}) RETURN h.rating"
  hint: "Grand Hotel"
- fault: value that matches nothing
  cypher: "MATCH (h:Hotel)-[:HAS_ROOM]->(r:Room {type: 'suite'}) RETURN avg(r.price)"
  hint: "Suite"
- fault: value that matches nothing
  cypher: "MATCH (h:Hotel) RETURN count(h) AS n UNION ALL MATCH (h:Hotel)-[:HAS_AMENITY]->(a:Amenity) WHERE a.name = 'wifi' RETURN count(h) AS n"
  hint: "Free WiFi"
- fault: wrong type
  cypher: "MATCH (h:Hotel) WHERE h.rating > '4' RETURN count(h)"
  hint: "Hotel.rating"
- fault: wrong type
  cypher: "MATCH (h:Hotel {rating: '5.0'}) RETURN count(h)"
  hint: "Hotel.rating"
- fault: wrong type
  cypher: "MATCH (h:Hotel)-[:IN_CITY]->(c:City) WHERE c = 'Paris' RETURN count(h)"
  hint: "node"
- fault: wrong type
  cypher: "MATCH (h:Hotel) WHERE h.rating <> null RETURN count(h)"
  hint: "IS NOT NULL"
- fault: wrong type
  cypher: "MATCH (h:Hotel)-[:HAS_AMENITY]->(a:Amenity) WHERE a.name = ['Spa', 'Gym'] RETURN count(h)"
  hint: "list"
- fault: wrong type
  cypher: "MATCH (r:Room) WHERE r.type = 2 RETURN count(r)"
  hint: "Room.type"
- fault: value that matches nothing
  cypher: "MATCH (h:Hotel)-[:HAS_AMENITY]->(a:Amenity) WHERE 'pool' IN split(a.name, ' ') RETURN count(h)"
  hint: "Swimming Pool"
- fault: cannot hold
  cypher: "MATCH (h:Hotel)-[:HAS_AMENITY]->(a:Amenity) WHERE a.name = 'Spa' AND a.name = 'Gym' RETURN count(h)"
  hint: "two nodes"
- fault: sorts nothing
  cypher: "MATCH (h:Hotel) RETURN h.name, h.rating ORDER BY 2 DESC LIMIT 1"
  hint: "column's name"
- fault: cannot hold
  cypher: "MATCH (h:Hotel)-[:HAS_AMENITY]->(a:Amenity) WHERE toLower(a.name) CONTAINS 'pool' AND toLower(a.name) CONTAINS 'gym' RETURN count(h)"
  hint: "two nodes"
- fault: cannot hold
  cypher: "MATCH (h:Hotel)-[:HAS_AMENITY]->(a:Amenity {name: 'Spa'}), (h)-[:HAS_AMENITY]->(a {name: 'Gym'}) RETURN count(h)"
  hint: "two nodes"
- fault: cannot hold
  cypher: "MATCH (h:Hotel)-[:HAS_AMENITY]->(a:Amenity {name: 'Spa'}) WHERE a.name = 'Gym' RETURN count(h)"
  hint: "two nodes"
- fault: unknown property
  cypher: "MATCH (n) WHERE n:Hotel RETURN avg(n.price)"
  hint: "rating"
- fault: value that matches nothing
  cypher: "MATCH (h:Hotel)-->(x) WHERE x:City AND x.name = 'Spa' RETURN count(h)"
  hint: "is a Amenity.name"
- fault: value that matches nothing
  cypher: "MATCH (h:Hotel)-[:IN_CITY]->(c:City) WHERE c.name =~ 'Paris|Roma' RETURN count(h)"
  hint: "No City.name matches 'Roma'"
- fault: value that matches nothing
  cypher: "MATCH (h:Hotel)-[:HAS_AMENITY]->(a:Amenity) WHERE a.name IN split('Pool,Spa', ',') RETURN count(h)"
  hint: "Swimming Pool"
