stop_words: [a, about, all, also, am, an, and, any, are, as, at, be, been, being, but, by, can, could, d, did,
  do, does, for, from, had, has, have, he, her, him, his, how, i, if, im, in, into, is, it, its, ll, m, many, me,
  much, my, "no", not, of, "on", or, our, out, please, re, s, she, should, so, some, t, than, that, the, their,
  them, there, these, they, this, those, to, up, ve, was, we, were, what, whats, when, where, which, who, whom,
  whose, why, will, with, would, you, your]
cues: [show, list, want, find, give, tell, name, search, looking, need, get, see]
articles: [the, a, an]
openers: [who, what, whats, when, where, which, why, how, is, are, was, were, do, does, did, can, could, has,
  have, will, would, i, im, please, show, list, find, give, tell, name]
verbs: [is, are, was, were, do, does, did, can, could, has, have, will, would, me, want, need]
plurals: {ay: ays, ey: eys, oy: oys, "y": ies, ch: ches, sh: shes, ss: sses, x: xes, ife: ives, lf: lves, s: s, "": s}
numbers: {zero: 0, oh: 0, one: 1, two: 2, three: 3, four: 4, five: 5, six: 6, seven: 7, eight: 8, nine: 9,
  ten: 10, eleven: 11, twelve: 12, thirteen: 13, fourteen: 14, fifteen: 15, sixteen: 16, seventeen: 17,
  eighteen: 18, nineteen: 19, twenty: 20, thirty: 30, forty: 40, fifty: 50, sixty: 60, seventy: 70, eighty: 80,
  ninety: 90, hundred: 100, thousand: 1000, ii: 2, iii: 3, iv: 4, vi: 6, vii: 7, viii: 8, twentieth: 20th,
  twenties: 20s, thirties: 30s, forties: 40s, fifties: 50s, sixties: 60s, seventies: 70s, eighties: 80s,
  nineties: 90s}
carriers: [show me, show, find, find me, list, search for, look up, display, get, give me, tell me, i want,
  i need, i would like to see, i want to know, i am looking for, can you find, please show]
lists: ["{}", "{}", "all {}", "some {}", "a list of {}", "the {}"]
about: ["{}", "{}", "information about {}", "info on {}", "details of {}", "about {}", "{} information"]
asking: ["the {noun} of {}", "{noun} for {}", "{} {noun}", "{}'s {noun}", "what is the {noun} of {}",
  "what was the {noun} for {}", "which {noun} is {}", "what {noun} was {} in"]
stating: ["with {noun} {}", "with a {} {noun}", "by {noun} {}"]
naming: ["the {noun} {}", "{noun} {}", "{} {noun}", "the {noun} called {}"]
unnamed: ["the {noun}", "this {noun}", "{noun}"]
questions:
  fillers: [a, about, all, am, an, any, anything, are, as, at, be, been, by, came, can, come, could, d,
    details, did, display, do, does, done, during, everything, feature, featured, features, featuring, find, for,
    from, get, give, had, has, have, having, i, im, in, info, information, is, it, its, kind, know, like to, list,
    ll, look, look up, looking, m, made, make, me, name, names, need, of, "on", out, please, s, search, see,
    show, some, something, tell, that, the, there, to, type, want, was, were, what, whats, which, with,
    would, you]
  naming: [called, entitled, named, titled]
  endings: [s, es, e, ed, ing, er, ers, or, ors, ion, ten, "y", ies]
  pointers: [who, when, where, how, much, many]
  yes_no: [is, are, was, were, did, does, has, have]
  counting: [how many, number of]
  negations: [not, "no", non, without, except, excluding, never, neither, but not, but no, but without, other than,
    anything but, isn't, aren't, wasn't, weren't, don't, doesn't, didn't, isnt, arent, dont,
    doesnt, didnt]
  either: [or, nor]
  both: [and, "&"]
  before: ["before {}", "prior to {}", "earlier than {}", "older than {}", "pre {}"]
  until: ["until {}", "till {}", "up to {}", "to {}", "through {}", "by {}", "{} or earlier", "{} or before",
    "{} and earlier", "no later than {}"]
  after: ["after {}", "later than {}", "newer than {}", "post {}"]
  since: ["since {}", "{} or later", "{} or after", "{} and later", "{} onward", "{} onwards", "{} on $",
    "no earlier than {}"]
  between: ["between {} and {}", "{} to {}", "{} through {}", "{} until {}"]
quantities:
  thousands: ","
  multipliers: {k: 1000, thousand: 1000, grand: 1000, m: 1000000, million: 1000000, bn: 1000000000, billion: 1000000000}
  currencies:
    USD: [$, us$, dollar, dollars, buck, bucks]
    EUR: [€, euro, euros]
    GBP: [£, pound, pounds, quid]
    JPY: [¥, yen]
    INR: [₹, rs, rupee, rupees]
    CAD: [$, c$, dollar, dollars]
    AUD: [$, a$, dollar, dollars]
    NZD: [$, nz$, dollar, dollars]
    CHF: [franc, francs]
  units:
    inch: [in, in., inches, inchs, '"', ”, “, ″, "''", ’’]
    foot: [ft, ft., feet, "'", ’, ′]
    yard: [yd, yd., yds, yds., yards]
    mile: [miles]
    millimeter: [mm, millimeters, millimetre, millimetres]
    centimeter: [cm, centimeters, centimetre, centimetres]
    meter: [m, meters, metre, metres]
    kilometer: [km, kilometers, kilometre, kilometres]
    square foot: [sq ft, sq. ft., sq. ft, sq ft., square feet]
    square meter: [sq m, m2, m², square meters, square metre, square metres]
    cubic foot: [cu ft, cu. ft., cu. ft, cu ft., cubic feet, cubic ft]
    gallon: [gal, gal., gals, gallons]
    quart: [qt, qt., quarts]
    fluid_ounce: [fl oz, fl. oz., fl. oz, fluid ounce, fluid ounces]
    liter: [l, liters, litre, litres]
    milliliter: [ml, milliliters, millilitre, millilitres]
    ounce: [oz, oz., ounces]
    pound: [lb, lb., lbs, lbs., pounds]
    ton: [tons]
    milligram: [mg, milligrams]
    gram: [g, grams]
    kilogram: [kg, kgs, kilo, kilos, kilograms]
    second: [sec, secs, seconds]
    minute: [min, mins, minutes]
    hour: [h, hr, hrs, hours]
    day: [days]
    month: [months]
    year: [yr, yrs, years]
    volt: [v, volts]
    ampere: [a, amp, amps, amperes]
    watt: [w, watts]
    kilowatt: [kw, kilowatts]
    horsepower: [hp]
    ampere_hour: [ah, amp hour, amp hours]
    milliampere_hour: [mah]
    ohm: [ohms, ω]
    hertz: [hz]
    megahertz: [mhz]
    gigahertz: [ghz]
    megabyte: [mb, megabytes]
    gigabyte: [gb, gig, gigs, gigabytes]
    terabyte: [tb, terabytes]
    lumen: [lm, lumens]
    Btu: [btus]
    psi: []
    rpm: []
    mph: []
    cubic foot per minute: [cfm]
    gallon per minute: [gpm]
    degree: [°, deg, degrees]
    percent: ["%"]
    gauge: [ga, ga., awg]
    megapixel: [mp, megapixels]
    star: [stars]
  doubtful: [in, a, g, h, l, m, v, w, "'", ’, second, min, ton, yard, day, meter]
  counted: [pack, pk, piece, pieces, pc, pcs, count, ct, player, players, people, person, persons, seats, items,
    pairs, sets, times]
  by: [x, ×, "*", by]
  below: ["under {}", "below {}", "less than {}", "lower than {}", "fewer than {}", "smaller than {}", "< {}"]
  at_most: ["up to {}", "at most {}", "no more than {}", "not more than {}", "not over {}", "not above {}",
    "nothing over {}", "maximum {unit}", "max {money}", "within {money}", "<= {}", "≤ {}", "{} or less", "{} or under",
    "{} or below", "{} or lower", "{} and under", "{} and below", "{} & under", "{money} max"]
  above: ["over {}", "above {}", "more than {}", "greater than {}", "higher than {}", "bigger than {}",
    "larger than {}", "> {}"]
  at_least: ["at least {}", "no less than {}", "not less than {}", "not under {}", "not below {}", "minimum {unit}",
    "min {money}", "from {money}", "starting at {}", ">= {}", "≥ {}", "{} or more", "{} or over", "{} or above",
    "{} or higher", "{} and over", "{} and above", "{} and up", "{} & up", "{unit} +"]
  between: ["between {} and {}", "between {} to {}", "between {} - {}", "from {} to {}", "{unit} to {}"]
  least: [lowest, least, smallest, fewest, minimum]
  most: [highest, most, biggest, largest, greatest, maximum, top]
  scales:
    price: {names: [price, cost, msrp], unit: money, words: [priced, costs, costing],
      below: "cheaper than {}", above: "more expensive than {}", least: [cheapest, least expensive, lowest priced],
      most: [most expensive, priciest, costliest, highest priced]}
    budget: {names: budget, unit: money}
    revenue: {names: [revenue, gross, sales, earnings], unit: money, words: [grossing, grossed, earned, earning]}
    rating: {names: [rating, score, stars], unit: star, words: [rated, scored, scoring],
      least: worst rated, most: best rated}
    length: {names: [length, duration, runtime], words: [long], below: "shorter than {}", above: "longer than {}",
      least: shortest, most: longest}
    width: {names: width, words: wide, below: "narrower than {}", above: "wider than {}", least: narrowest, most: widest}
    height: {names: height, words: [high, tall], above: "taller than {}", most: tallest}
    depth: {names: depth, words: deep, above: "deeper than {}", most: deepest}
    thickness: {names: thickness, words: thick, below: "thinner than {}", above: "thicker than {}", least: thinnest,
      most: thickest}
    weight: {names: [weight, mass], words: [weighs, weighing], below: "lighter than {}", above: "heavier than {}",
      least: lightest, most: heaviest}
    speed: {names: speed, below: "slower than {}", above: "faster than {}", least: slowest, most: fastest}
