stop_words: [aber, alle, als, am, an, auch, auf, aus, bei, bin, bitte, da, das, dass, dem, den, der, des, die,
  diese, dieser, dieses, du, ein, eine, einem, einen, einer, eines, er, es, für, gibt, habe, haben, hat, ich, ihr,
  im, in, ist, kann, man, mein, meine, mich, mir, mit, nach, nicht, oder, ohne, sie, sind, über, um, und, uns, unter,
  viel, viele, vom, von, vor, wann, war, waren, warum, was, welche, welchem, welchen, welcher, welches, wem, wen,
  wer, wie, wir, wird, wo, woraus, wurde, zu, zum, zur]
cues: [zeig, zeige, suche, finde, brauche, möchte, will, nenne, gib, liste]
articles: [der, die, das, ein, eine]
openers: [wer, wen, wem, was, wann, wo, woraus, warum, wie, welche, welcher, welches, welchen, ist, sind, war, gibt,
  hat, haben, kann, ich, bitte, zeig, zeige, finde, nenne, gib]
verbs: [ist, sind, war, waren, hat, haben, gibt, kann, wird, wurde, mir, suche, brauche, möchte, will]
# The last rule also gives an adjective its commonest ending, as in "rot" and "rote".
plurals: {ung: ungen, heit: heiten, keit: keiten, er: er, el: el, en: en, e: en, a: as, o: os, "y": ys, "": e}
numbers: {"null": 0, eins: 1, zwei: 2, drei: 3, vier: 4, funf: 5, sechs: 6, sieben: 7, acht: 8, neun: 9, zehn: 10,
  elf: 11, zwolf: 12, zwanzig: 20, dreissig: 30, vierzig: 40, funfzig: 50, hundert: 100, tausend: 1000, ii: 2, iii: 3}
signs: {und: "&"}
digraphs: {ae: ä, oe: ö, ue: ü}
inflections: [e, em, en, er, es, "n", s]
compound_links: ["", e, en, er, es, "n", s]
carriers: [zeig mir, zeige, finde, suche, ich suche, ich brauche, ich möchte, gib mir, gibt es, wo finde ich]
lists: ["{}", "{}", "alle {}", "eine liste mit {}", "die {}"]
about: ["{}", "{}", "informationen zu {}", "infos über {}", "details zu {}"]
asking: ["{noun} von {}", "{noun} für {}", "{} {noun}", "was ist die {noun} von {}", "was ist der {noun} von {}",
  "welche {noun} hat {}", "welches {noun} hat {}"]
stating: ["mit {noun} {}", "mit der {noun} {}", "{noun} {}"]
naming: ["{noun} {}", "{} {noun}", "das {noun} {}", "die {noun} {}"]
questions:
  fillers: [alle, als, am, an, auf, aus, bei, bitte, brauche, das, dem, den, der, des, details, die, ein, eine, einem,
    einen, einer, eines, es, etwas, finde, für, gib, gibt, haben, hat, ich, im, in, informationen, infos, ist, liste,
    mir, mit, möchte, nenne, sind, suche, über, vom, von, war, waren, was, welche, welchem, welchen, welcher, welches,
    will, wird, wurde, wurden, zeig, zeige, zu, zum, zur]
  naming: [namens]
  endings: [e, em, en, er, es, "n", s, t, te]
  pointers: [wer, wen, wem, wann, wo, woraus, wie, viel]
  yes_no: [ist, sind, war, waren, hat, haben]
  counting: [wie viele, anzahl der]
  negations: [nicht, kein, keine, keinen, ohne, außer, weder, aber nicht, aber kein, aber keine, aber ohne]
  either: [oder, noch]
  both: [und, "&"]
  before: ["vor {}"]
  until: ["bis {}"]
  after: ["nach {}"]
  since: ["seit {}", "ab {}"]
  between: ["zwischen {} und {}", "{} bis {}"]
