# First phrases for the relations that many catalogs have, by language and by the last word of the name.
# "{center}" stands for the central type.
en:
  price cost: ["how much is {center}", "how much does {center} cost", price, cost]
  brand manufacturer vendor maker make: ["{}", "by {}", "from {}", "who makes {center}", brand]
  color colour: ["{}", "in {}", "what colors does {center} come in", color, colour]
  material fabric: ["{}", "made of {}", "in {}", "what is {center} made of"]
  size: ["size {}", "in {}", "{}", "what sizes does {center} come in"]
  gender audience: ["{}", "for {}", "who is {center} for"]
  author *writer: ["by {}", "written by {}", "{}", "who wrote {center}"]
  artist: ["by {}", "{}", "who is {center} by"]
  city location region: ["in {}", "near {}", "{}", "where is {center}"]
  weight: ["how heavy is {center}", "how much does {center} weigh", weight]
de:
  preis: ["was kostet {center}", "wie teuer ist {center}", kosten]
  marke hersteller: ["{}", "von {}", "wer stellt {center} her"]
  farbe: ["{}", "in {}", "in welchen farben gibt es {center}"]
  material: ["{}", "aus {}", "woraus ist {center}"]
  autor: ["von {}", "{}", "wer schrieb {center}"]
