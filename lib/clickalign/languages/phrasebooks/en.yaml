# How English speaks of schema.org's types and properties. docs/training.md describes the keys.
# In every list of words, the commoner come first.

# A verb's ending, and the same in each form. The first ending that fits decides.
conjugation:
  does: {have: has, do: does, go: goes, ay: ays, uy: uys, oy: oys, "y": ies, ch: ches, sh: shes, ss: sses, "": s}
  doing: {star: starring, run: running, win: winning, put: putting, set: setting, see: seeing, e: ing, "": ing}
  past: {make: made, build: built, sell: sold, teach: taught, read: read, put: put, cost: cost, cast: cast, hold: held,
    bring: brought, pay: paid, win: won, shoot: shot, lead: led, star: starred, ay: ayed, oy: oyed, "y": ied, e: ed, "": ed}
  # Where the past tense and the participle differ.
  did: {write: wrote, sing: sang, draw: drew, do: did, come: came, run: ran, speak: spoke, take: took, grow: grew,
    give: gave, begin: began, drive: drove}
  done: {write: written, sing: sung, draw: drawn, do: done, come: come, run: run, speak: spoken, take: taken,
    grow: grown, give: given, begin: begun, drive: driven}
# The ending of a noun for one who does something, and the same in the verb.
doers: {ator: ate, cer: ce, ser: se, zer: ze, ver: ve, ker: ke, ger: ge, ier: "y", er: "", or: ""}
doer_link: by

verbs: [make, do, create, release, work on, put out]
qualifiers: [new, best, good, top, latest, popular, recent, great, old, first, famous, other, most popular, newest,
  classic, favorite, current, last, greatest, original, top rated, cheap]
links: ["on", in, for, with, from, at, using, without]
one: ["a {}", "the {}", "some {}", "what is a {}", "what's a {}", "what is the {}", "name a {}", "is there a {}",
  "what is the name of a {}", "what is the name of the {}", "which {}", "what {}"]
several: ["what are some {}", "what are the {}", "name some {}", "are there any {}", "what {}", "which {}",
  "the names of {}", "how many {}"]
relatives: [is, was, are, were, that is, that are, that was, that were, have been]
requests: ["{use} {}", "{use} {}", "{use} {}", "i want to {use} {}", "i'd like to {use} {}", "can you {use} {}",
  "please {use} {}", "let me {use} {}", "where can i {use} {}"]
elsewhere: ["how to {} a {}", "how do i {} my {}", "why is my {} so {}", "why do {} {}", "{} near me", "{} login",
  "what does {} mean", "weather in {}", "what time is it in {}", "{} phone number", "{} jobs", "opening hours",
  "how many {} are in a {}", "difference between {} and {}", "contact {} support", "track my order", "hello"]

kinds:
  plain:
    asks: ["what {noun} is {c}", "what {noun} does {c} have", "what is {c}'s {noun}", "what's the {noun} of {c}",
      "{c} has what {noun}", "the {noun} of {c} is what", "name the {noun} of {c}", "what {noun} is {c} in",
      "which {noun} is {c} from", "which {noun} has {c}", "what {noun} does {c} belong to"]
    states: ["{}", "with {}", "whose {noun} is {}"]
  agent:
    asks: ["who {did} {c}", "who {did} {c}", "who {does} {c}", "who is the {noun} of {c}", "who was the {noun} for {c}",
      "who is the {noun} on {c}", "who are the {nouns} of {c}", "which {noun} {did} {c}", "what {noun} {did} {c}",
      "who was {c} {done} by", "{c} was {done} by whom", "name the {noun} of {c}", "who is {c}'s {noun}",
      "what is the name of the {noun} of {c}", "the {noun} who {did} {c}", "which person {did} {c}",
      "who is the {noun} that {did} {c}", "{c} {done} by"]
    states: ["{done} by {}", "{done} by {}", "by {}", "{}", "from {}", "by the {noun} {}", "that {} {did}", "{}'s", "{} {done}",
     
      "what {things} did {} {do}", "which {thing} did {} {do}", "what {things} has {} {done}",
      "what did {} {do}", "what has {} {done}",
      "{} {did} which {thing}", "what {thing} was {} the {noun} of"]
  company:
    asks: ["what {noun} {did} {c}", "which {noun} {does} {c}", "who {did} {c}", "who {does} {c}",
      "who is the {noun} of {c}", "what {noun} is {c} from", "what {noun} is {c} with", "what {noun} is {c} on",
      "which company {did} {c}", "what {noun} was {c} {done} by", "{c} was {done} by which {noun}",
      "what is the name of the {noun} that {did} {c}", "which {noun} does {c} belong to"]
    states: ["{done} by {}", "by {}", "from {}", "{}", "from the {noun} {}", "what {things} did {} {do}",
      "what {things} does {} {do}"]
  member:
    asks: ["who is in {c}", "who was in {c}", "who {did} in {c}", "who {does} in {c}", "which {nouns} are in {c}",
      "who are the {nouns} in {c}", "what {noun} {did} in {c}", "the {nouns} of {c}", "who is the main {noun} in {c}",
      "name a {noun} in {c}"]
    states: ["with {}", "with {}", "{doing} {}", "{doing} {}", "featuring {}", "{}", "with the {noun} {}", "with {} in it",
      "that {} {did} in", "what {things} has {} been in", "what {thing} did {} {do} in", "which {things} is {} in"]
  part:
    asks: ["what {nouns} are in {c}", "the {nouns} in {c}", "which {noun} is in {c}", "what {nouns} does {c} have",
      "name a {noun} in {c}"]
    states: ["with {}", "with the {noun} {}", "that has {}", "what {thing} is the {noun} {} in"]
  whole:
    asks: ["what {noun} is {c} on", "which {noun} is {c} in", "what {noun} is {c} from", "which {noun} has {c}",
      "what {noun} is {c} part of", "{c} is on which {noun}", "what {noun} does {c} belong to",
      "which {noun} contains {c}", "what {noun} does {c} appear on", "the {noun} that {c} is from"]
    states: ["on {}", "from {}", "in {}", "on the {noun} {}", "from the {noun} {}", "in the {} {noun}",
      "what {things} does the {noun} {} have"]
  class:
    asks: ["what {noun} is {c}", "what {noun} of {thing} is {c}", "what {noun} of {thing} is {c}", "which {noun} is {c} in",
      "what {noun} does {c} belong to", "{c} is what {noun} of {thing}",
      "what {noun} of {things} does {c} {make}", "how is {c} classified"]
    states: ["{}", "{}", "{}", "in the {} {noun}", "{} {noun}"]
  trait:
    asks: ["what {noun} is {c}", "what {noun} is {c} in", "what {nouns} does {c} come in", "{c} is in what {noun}",
      "what {noun} was {c} {done} in", "in which {noun} is {c}"]
    states: ["{}", "in {}", "{} {noun}", "{done} in {}", "in the {} {noun}"]
  time:
    asks: ["when was {c} {done}", "when did {c} {do}", "when does {c} {do}", "what {noun} was {c} {done}",
      "in what {noun} did {c} {do}", "when {c} was {done}", "what {noun} is {c} from", "when is {c}", "when will {c} be {done}", "when is {c} {doing}", "when did {c} {do}",
      "how old is {c}"]
    states: ["{}", "from {}", "from the {}", "in {}", "{done} in {}", "that {did} in {}", "of {}", "from the {noun} {}"]
  place:
    asks: ["where was {c} {done}", "where is {c} from", "where is {c}", "what {noun} is {c} from",
      "in which {noun} was {c} {done}", "what {noun} was {c} {done} in", "what {noun} does {c} come from",
      "where {c} was {done}", "which {noun} {did} {c}"]
    states: ["from {}", "in {}", "{done} in {}", "{}", "from the {noun} {}", "from the {}", "in the {}"]
  amount:
    asks: ["how much did {c} {do}", "how much does {c} {do}", "how much has {c} {done}", "how much {c} {did}",
      "what is the total {noun} of {c}", "what is {c}'s {noun}", "how much was the {noun} for {c}",
      "how many {nouns} does {c} have", "how big was the {noun} of {c}"]

types:
  Product: {nouns: [product, item, article], verbs: [buy, order, shop for]}
  Book: {nouns: [book, novel, work, story, publication], verbs: [read, buy, borrow]}
  Article: {nouns: [article, paper, post, story, publication], verbs: [read, open, download]}
  Movie: {nouns: [movie, film, flick, motion picture], verbs: [watch, see, view, stream, rent]}
  TVSeries: {nouns: [series, tv show, program, tv series], verbs: [watch, see, stream]}
  Episode: {nouns: [episode, podcast], verbs: [play, watch, listen to]}
  VideoObject: {nouns: [video, clip], verbs: [watch, play, stream]}
  MusicRecording: {nouns: [song, track, music, recording, tune, composition, single], verbs: [play, listen to, hear, put on]}
  MusicAlbum: {nouns: [album, record, release, music], verbs: [play, listen to, hear, buy]}
  VideoGame: {nouns: [game, video game, computer game, videogame], verbs: [play, buy, download]}
  SoftwareApplication: {nouns: [app, software, application, program, tool, package], verbs: [install, download, open]}
  VisualArtwork: {nouns: [artwork, painting, work, piece, picture], verbs: [see, view, buy]}
  Photograph: {nouns: [photo, photograph, picture, image], verbs: [see, view, download]}
  Recipe: {nouns: [recipe, dish, meal, food], verbs: [cook, make, bake, prepare]}
  Drink: {nouns: [drink, wine, beer, bottle], verbs: [buy, order, try]}
  Restaurant: {nouns: [restaurant, place, cafe, bar], verbs: [book, reserve, eat at, visit]}
  Hotel: {nouns: [hotel, room, accommodation, place to stay], verbs: [book, reserve, stay at]}
  Accommodation: {nouns: [home, house, property, apartment, flat, listing], verbs: [rent, buy, view]}
  Place: {nouns: [place, attraction, location, site, spot], verbs: [visit, see, go to]}
  Event: {nouns: [event, concert, festival, match], verbs: [attend, go to, book]}
  Course: {nouns: [course, class, lesson, tutorial], verbs: [take, study, enroll in]}
  JobPosting: {nouns: [job, position, vacancy, role, opening], verbs: [apply for]}
  Vehicle: {nouns: [car, vehicle, model, automobile], verbs: [buy, rent, drive]}
  Organization: {nouns: [company, organization, business, firm], verbs: [contact]}
  Person: {nouns: [person, player, athlete, people], verbs: [contact]}
  Drug: {nouns: [drug, medicine, medication], verbs: [take, buy]}
  Dataset: {nouns: [dataset, data, table], verbs: [download, open]}

properties:
  author: {kind: agent, nouns: [author, writer], verbs: [write, author]}
  creator: {kind: agent, nouns: [creator, maker], verbs: [create, make]}
  director: {kind: agent, nouns: [director, filmmaker], verbs: [direct, make]}
  producer: {kind: agent, nouns: [producer], verbs: [produce]}
  editor: {kind: agent, nouns: [editor], verbs: [edit]}
  illustrator: {kind: agent, nouns: [illustrator, artist], verbs: [illustrate, draw]}
  translator: {kind: agent, nouns: [translator], verbs: [translate]}
  readBy: {kind: agent, nouns: [narrator, reader], verbs: [narrate, read]}
  byArtist: {kind: agent, nouns: [artist, singer, band, performer, musician, group], verbs: [sing, perform, record, make, release]}
  painter: {kind: agent, nouns: [painter, artist, sculptor], verbs: [paint, draw, create]}
  composer: {kind: agent, also: [musicBy], nouns: [composer], verbs: [compose, write the music for]}
  lyricist: {kind: agent, nouns: [songwriter, lyricist, writer, composer], verbs: [write, compose, write the lyrics for]}
  designer: {kind: agent, nouns: [designer, architect], verbs: [design]}
  founder: {kind: agent, nouns: [founder], verbs: [found, start, establish]}
  inventor: {kind: agent, nouns: [inventor, discoverer], verbs: [invent, discover]}
  owner: {kind: agent, nouns: [owner], verbs: [own]}
  instructor: {kind: agent, nouns: [instructor, teacher, lecturer, tutor], verbs: [teach]}
  coach: {kind: agent, nouns: [coach, manager], verbs: [coach, manage]}
  organizer: {kind: agent, nouns: [organizer, host, presenter], verbs: [organize, host, present]}
  chef: {kind: agent, nouns: [chef, cook], verbs: [create, cook]}
  brand: {kind: company, also: [make, vendor], nouns: [brand, manufacturer, maker], verbs: [make, manufacture, build]}
  publisher: {kind: company, nouns: [publisher, publishing company, imprint], verbs: [publish, release, distribute]}
  developer: {kind: company, nouns: [developer, studio, creator], verbs: [develop, make, create, design]}
  productionCompany: {kind: company, nouns: [studio, production company], verbs: [produce, make]}
  recordLabel: {kind: company, nouns: [label, record label, record company], verbs: [sign, release, distribute]}
  seller: {kind: company, nouns: [seller, store, shop, retailer, supplier], verbs: [sell, supply]}
  provider: {kind: company, nouns: [provider, operator, carrier, airline], verbs: [provide, offer, operate]}
  broadcaster: {kind: company, nouns: [network, channel, broadcaster], verbs: [air, broadcast]}
  hiringOrganization: {kind: company, nouns: [employer, company], verbs: [offer, post]}
  sponsor: {kind: company, nouns: [sponsor, funder], verbs: [sponsor, fund]}
  actor: {kind: member, nouns: [actor, cast, actress, star, lead, cast member], verbs: [star, act, play, appear],
    phrases: ["who plays {character} in {center}", "who played {character}", "who is the voice of {character} in {center}"]}
  member: {kind: member, nouns: [member, player, participant, speaker], verbs: [play, take part]}
  character: {kind: part, also: [characterName], nouns: [character, role], phrases: ["who does {actor} play in {center}"]}
  recipeIngredient: {kind: part, nouns: [ingredient], phrases: ["{}", "made with {}", "what is in {center}"]}
  amenityFeature: {kind: part, nouns: [feature, amenity, facility], phrases: ["{}"]}
  skills: {kind: part, nouns: [skill, requirement, qualification], phrases: ["{}", "that need {}"]}
  award: {kind: part, nouns: [award, prize], phrases: ["that won {}", "{} winning", "what did {center} win"]}
  isPartOf: {kind: whole, also: [partOfSeries], nouns: [series, franchise, collection, saga]}
  inAlbum: {kind: whole, nouns: [album, release, record]}
  periodical: {kind: whole, nouns: [journal, magazine, periodical, newspaper]}
  gamePlatform: {kind: whole, nouns: [platform, console, system, operating system],
    phrases: ["{}", "for {}", "what can {center} be played on", "what does {center} run on"]}
  memberOf: {kind: whole, nouns: [team, club, league, party], phrases: ["who does {center} play for"]}
  category: {kind: class, head: true, also: [class, subcategory], nouns: [category, type, kind, sort, department]}
  genre: {kind: class, nouns: [genre, type, kind, style, sort, category]}
  recipeCuisine: {kind: class, nouns: [cuisine, style, kind]}
  industry: {kind: class, nouns: [industry, sector, field, discipline]}
  occupation: {kind: class, nouns: [occupation, profession, position], phrases: ["what does {center} do"]}
  playMode: {kind: class, nouns: [mode, play mode]}
  about: {kind: plain, also: [keywords], nouns: [subject, topic, theme, keyword, tag],
    phrases: ["about {}", "about {}", "on {}", "{}", "related to {}", "dealing with {}", "involving {}", "what is {center} about"]}
  audience: {kind: plain, nouns: [audience, gender, age group], phrases: ["for {}", "{}", "who is {center} for"]}
  contentRating: {kind: plain, nouns: [rating, age rating, certificate],
    phrases: ["rated {}", "{} rated", "with a rating of {}", "what is {center} rated", "is {center} suitable for children"]}
  color: {kind: trait, nouns: [color, colour, shade, finish]}
  size: {kind: trait, nouns: [size], phrases: ["size {}", "how big is {center}"]}
  material: {kind: trait, nouns: [material, fabric], phrases: ["made of {}", "made from {}", "what is {center} made of"]}
  pattern: {kind: trait, nouns: [pattern, print, design]}
  bookFormat: {kind: trait, nouns: [format, binding, medium], verbs: [release]}
  bookEdition: {kind: trait, nouns: [edition, version]}
  inLanguage: {kind: trait, nouns: [language], verbs: [write, speak, make, release]}
  datePublished: {kind: time, also: [published, released], nouns: [year, date, release date, publication date, decade, month],
    verbs: [release, come out, publish, make, launch]}
  foundingDate: {kind: time, also: [founded], nouns: [founding year, year, date], verbs: [found, establish, build, open]}
  startDate: {kind: time, nouns: [start date, date, day], verbs: [start, begin, hold]}
  birthDate: {kind: time, also: [born], nouns: [birth date, birthday, date of birth], phrases: ["when was {center} born", "born in {}"]}
  countryOfOrigin: {kind: place, nouns: [country, country of origin, origin, nation, nationality], verbs: [make, produce, release]}
  location: {kind: place, also: [address, addressLocality], nouns: [location, city, place, region, town, area, state, venue],
    verbs: [locate, base, hold], phrases: ["near {}"]}
  birthPlace: {kind: place, nouns: [birthplace, place of birth], phrases: ["where was {center} born", "born in {}"]}
  price: {kind: amount, nouns: [price, cost, fee], verbs: [cost], phrases: ["how much is {center}", "how expensive is {center}"]}
  budget: {kind: amount, nouns: [budget, cost, production cost], verbs: [cost, cost to make, cost to produce],
    phrases: ["how much was spent on {center}", "how much did it cost to make {center}", "how expensive was {center}"]}
  revenue: {kind: amount, nouns: [revenue, earnings, gross, sales, profit, income], verbs: [make, earn, gross, bring in, sell],
    phrases: ["how much money did {center} make"]}
  baseSalary: {kind: amount, nouns: [salary, pay, wage], verbs: [pay]}
  aggregateRating: {kind: amount, also: [rating, ratingValue], nouns: [score, star rating, user rating],
    phrases: ["how good is {center}", "is {center} any good", "how many stars does {center} have"]}
  duration: {kind: amount, also: [totalTime], nouns: [duration, length, runtime, running time],
    phrases: ["how long is {center}", "how long does {center} last", "how long does {center} take"]}
  numberOfPages: {kind: amount, nouns: [page, page count, length], phrases: ["how long is {center}"]}
  weight: {kind: amount, nouns: [weight], verbs: [weigh], phrases: ["how heavy is {center}"]}
  height: {kind: amount, nouns: [height, elevation], phrases: ["how tall is {center}", "how high is {center}"]}
  width: {kind: amount, nouns: [width], phrases: ["how wide is {center}"]}
  calories: {kind: amount, nouns: [calorie, energy]}
  population: {kind: amount, nouns: [population, inhabitant], phrases: ["how many people live in {center}"]}
