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
