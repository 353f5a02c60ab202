from clickalign.cli import main
from clickalign.config.loading import load_config
from clickalign.text.speech import Speech
from clickalign.text.tokens import words_of


def test_a_german_export_gets_german_names_and_small_words(write, tmp_path):
    catalog = (
        "Artikelnummer;Produktname;Farbe;Preis\nA1;Alpen Läufer;Weiß;59,99\nA2;Nord Wind;Grün;1.299,00\n"
    )
    log = "Datum;Suchanfrage;Seite;Klicks\n14.03.2025;grüne jacke;A2;1.234\n"
    out = tmp_path / "laden.yaml"
    main(["init", write("artikel.csv", catalog), write("suche.csv", log), "--language=de", f"--out={out}"])
    config = load_config(out, {"language.cues": "bestelle"})
    assert config.domain.center.name == "produkt"
    assert {name: each.kind for name, each in config.domain.relations.items()} == {
        "farbe": "name",
        "preis": "number",
    }
    speech = Speech.of(config.language, config.domain)
    plain = speech.plain_words
    assert [word for word in words_of("Bestelle mir Produkte für the Läufer") if word not in plain] == [
        "the",
        "laufer",
    ]
