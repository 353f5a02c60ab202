# How German speaks of schema.org's types and properties. docs/training.md describes the keys.
qualifiers: [neue, beste, gute, günstige, aktuelle, beliebte]
links: [für, mit, in, bei, ohne]
one: ["ein {}", "eine {}"]
several: ["welche {}", "welche {} gibt es"]
requests: ["{} {use}", "ich möchte {} {use}", "wo kann ich {} {use}"]
elsewhere: ["wie kann ich {} {}", "warum ist mein {} so {}", "{} in der nähe", "{} login", "was bedeutet {}",
  "wetter in {}", "{} telefonnummer", öffnungszeiten, hallo]

kinds:
  plain:
    asks: ["welche {noun} hat {c}"]
    states: ["{}", "mit {}"]
  agent:
    asks: ["wer ist der {noun} von {c}", "von wem ist {c}", "welcher {noun} steht hinter {c}"]
    states: ["von {}", "{}", "vom {noun} {}"]
  class:
    asks: ["zu welcher {noun} gehört {c}", "was für ein {thing} ist {c}"]
    states: ["{}"]
  trait:
    asks: ["in welcher {noun} gibt es {c}", "in welchen {nouns} gibt es {c}"]
    states: ["{}", "in {}"]
  time:
    asks: ["wann erschien {c}", "von wann ist {c}", "wann kam {c} heraus"]
    states: ["{}", "von {}", "aus dem jahr {}"]
  place:
    asks: ["woher kommt {c}", "wo ist {c}"]
    states: ["aus {}", "in {}"]
  amount:
    asks: ["wie hoch ist der {noun} von {c}"]

types:
  Product: {nouns: [produkt, artikel], verbs: [kaufen, bestellen]}
  Book: {nouns: [buch, bücher, roman], verbs: [lesen, kaufen]}
  Movie: {nouns: [film, spielfilm], verbs: [sehen, streamen]}
  MusicRecording: {nouns: [lied, song, titel], verbs: [hören, abspielen]}
  VideoGame: {nouns: [spiel, videospiel], verbs: [spielen, kaufen]}
  Recipe: {nouns: [rezept, gericht], verbs: [kochen, backen]}
  Hotel: {nouns: [hotel, unterkunft], verbs: [buchen]}
  JobPosting: {nouns: [stelle, job]}

properties:
  author: {kind: agent, nouns: [autor, autorin, verfasser], phrases: ["wer schrieb {center}", "wer hat {center} geschrieben"]}
  director: {kind: agent, nouns: [regisseur, regie], phrases: ["wer führte bei {center} regie"]}
  byArtist: {kind: agent, nouns: [künstler, interpret, sänger], phrases: ["wer singt {center}"]}
  brand: {kind: agent, nouns: [marke, hersteller], phrases: ["wer stellt {center} her"]}
  publisher: {kind: agent, nouns: [verlag, herausgeber]}
  genre: {kind: class, nouns: [genre, art]}
  category: {kind: class, head: true, nouns: [kategorie, typ, art, produkttyp, warengruppe]}
  color: {kind: trait, nouns: [farbe]}
  size: {kind: trait, nouns: [größe], phrases: ["größe {}"]}
  material: {kind: trait, nouns: [material, stoff], phrases: ["aus {}", "woraus ist {center}"]}
  inLanguage: {kind: trait, nouns: [sprache], phrases: ["auf {}"]}
  datePublished: {kind: time, nouns: [jahr, erscheinungsjahr, datum]}
  countryOfOrigin: {kind: place, nouns: [land, herkunft]}
  location: {kind: place, nouns: [ort, stadt, region]}
  price: {kind: amount, nouns: [preis, kosten], phrases: ["was kostet {center}", "wie teuer ist {center}"]}
  weight: {kind: amount, nouns: [gewicht], phrases: ["wie schwer ist {center}", "was wiegt {center}"]}
