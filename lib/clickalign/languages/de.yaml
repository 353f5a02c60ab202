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
quantities:
  thousands: .
  multipliers: {k: 1000, tausend: 1000, mio: 1000000, mio.: 1000000, million: 1000000, millionen: 1000000,
    mrd: 1000000000, milliarde: 1000000000, milliarden: 1000000000}
  currencies:
    EUR: [€, euro, euros, ",- €", ",- euro"]
    CHF: [franken, fr.]
    USD: [$, dollar]
    GBP: [£]
    JPY: [¥, yen]
  units:
    millimeter: [mm, millimetern]
    centimeter: [cm, zentimeter, zentimetern]
    meter: [m, metern]
    kilometer: [km, kilometern]
    inch: [zoll, '"', ”, “, ″, "''"]
    foot: [fuß, ft]
    square meter: [qm, m2, m², quadratmeter]
    cubic meter: [cbm, m3, m³, kubikmeter]
    liter: [l, ltr, litern]
    milliliter: [ml]
    milligram: [mg, milligramm]
    gram: [g, gr, gramm]
    kilogram: [kg, kilo, kilogramm]
    tonne: [t, tonnen]
    second: [sek, sekunde, sekunden]
    minute: [min, min., minuten]
    hour: [h, std, std., stunde, stunden]
    day: [tag, tage, tagen]
    month: [monat, monate, monaten]
    year: [jahr, jahre, jahren]
    volt: [v]
    ampere: [a]
    watt: [w]
    kilowatt: [kw]
    metric_horsepower: [ps]
    ampere_hour: [ah]
    milliampere_hour: [mah]
    ohm: [ω]
    hertz: [hz]
    megahertz: [mhz]
    gigahertz: [ghz]
    megabyte: [mb]
    gigabyte: [gb]
    terabyte: [tb]
    lumen: [lm]
    bar: []
    rpm: [u/min, umdrehungen]
    kilometer per hour: [km/h, kmh]
    degree: [°, grad]
    percent: ["%", prozent]
    megapixel: [mp]
    star: [stern, sterne, sternen]
  doubtful: [a, g, h, l, m, t, v, w, ps, tag]
  counted: [stück, stk, teile, teilig, spieler, personen, paar, mal, sitze]
  by: [x, ×, "*", mal]
  below: ["unter {}", "weniger als {}", "kleiner als {}", "niedriger als {}", "< {}"]
  at_most: ["bis {}", "bis zu {}", "bis maximal {}", "höchstens {}", "maximal {}", "max {money}", "max. {}",
    "nicht über {}", "nicht mehr als {}", "<= {}", "≤ {}", "{} oder weniger"]
  above: ["über {}", "ueber {}", "mehr als {}", "größer als {}", "> {}"]
  at_least: ["ab {unit}", "mindestens {}", "mind. {}", "wenigstens {}", "nicht unter {}", "nicht weniger als {}",
    ">= {}", "≥ {}", "{} oder mehr", "{} und mehr", "{} aufwärts", "{unit} +"]
  between: ["zwischen {} und {}", "von {} bis {}", "{} bis {}"]
  least: [niedrigste, geringste, kleinste, wenigste]
  most: [höchste, größte, meiste]
  scales:
    price: {names: [preis, price, kosten, uvp], unit: money, words: [kostet],
      below: ["billiger als {}", "günstiger als {}"], above: "teurer als {}",
      least: [billigste, günstigste, preiswerteste], most: teuerste}
    budget: {names: budget, unit: money}
    revenue: {names: [umsatz, einnahmen, revenue], unit: money}
    rating: {names: [bewertung, rating, sterne], unit: star, words: [bewertet], below: "schlechter als {}",
      above: "besser als {}", most: [bestbewertete, best bewertete, am besten bewertet]}
    length: {names: [länge, dauer, laufzeit, length, runtime], words: [lang], below: "kürzer als {}",
      above: "länger als {}", least: kürzeste, most: längste}
    width: {names: [breite, width], words: breit, below: "schmaler als {}", above: "breiter als {}", least: schmalste,
      most: breiteste}
    height: {names: [höhe, height], words: hoch, above: "höher als {}"}
    depth: {names: [tiefe, depth], words: tief, above: "tiefer als {}", most: tiefste}
    thickness: {names: [dicke, stärke], words: dick, below: "dünner als {}", above: "dicker als {}", least: dünnste,
      most: dickste}
    weight: {names: [gewicht, weight], words: [schwer, wiegt], below: "leichter als {}", above: "schwerer als {}",
      least: leichteste, most: schwerste}
    speed: {names: [geschwindigkeit, tempo], below: "langsamer als {}", above: "schneller als {}", least: langsamste,
      most: schnellste}
