import pytest

from matching import InputError, Matcher, Rules


def test_a_category_comes_before_the_top_of_the_file(answer):
    rules = {"match_threshold": 1, "category": {"PANTRY": {"match_threshold": 0.5}}}
    assert answer("Solano Olive Oil 750 ml", rules).status == "matched"
    assert answer("Calder Air Fryer 4 l", rules).status == "review"


def test_only_primary_attributes_veto(answer):
    title, gtin = "Okuma Vista 50mm Lens", "5901234123457"
    assert answer(title, gtin=gtin).reason == "conflict"
    assert answer(title, {"category": {"Photo": {"primary": ["colour"]}}}, gtin=gtin).product_id == "lens"


def test_a_categorys_synonyms_reach_listings_without_a_category(answer):
    words = {"synonyms": {"Solano": ["Huerta Vieja"]}}
    title = "Huerta Vieja Olive Oil 750 ml"
    assert answer(title).product_id is None
    assert answer(title, words).product_id == "oil"
    assert answer(title, {"category": {"Pantry": words}}).product_id == "oil"
    assert answer(title, {"category": {"Tools": words}}).product_id is None


def test_ignored_words_do_not_count(answer):
    title = "Mirel Slate 11 Lite 64GB Blue"
    assert answer(title, {"ignore": ["lite"]}).product_id == "tab"


def test_the_vocabulary_can_be_extended(answer):
    rules = {"vocabulary": {"units": {"volume": {"fifth": {"factor": 750, "words": ["fifths"]}}}}}
    assert answer("Solano Olive Oil 2 fifths", rules).related.pack_factor == 2


def test_a_category_can_be_declared_not_consumable(answer):
    assert answer("Solano Olive Oil 1.5 l", {"category": {"Pantry": {"consumable": False}}}).related is None


def test_rules_change_the_version(catalog, matcher):
    assert Matcher(catalog, rules=Rules({"ignore": ["x"]})).version != matcher.version
    assert Matcher(catalog, rules=Rules({})).version == matcher.version


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("match_treshold = 0.9", "match_treshold is not known"),
        ("match_threshold = 90", "match_threshold: Expected `float` <= 1"),
        ("match_threshold = 0.5\nreview_threshold = 0.6", "review_threshold"),
        ('[category.Shoes]\nprimary = ["color"]', 'category."Shoes".primary: color is not known'),
        ('[category.Shoes]\nignore = "new"', 'category."Shoes".ignore: Expected `array`'),
        ('[synonyms]\ntv = "telly"', "synonyms.tv: Expected `array`"),
        ("[vocabulary.units.mass]\nstone.factor = 0", "vocabulary.units.mass.stone.factor"),
        ("[vocabulary.choices.shape]", "vocabulary.choices.shape is not known"),
        ("[category.a]\n[category.A]", "two sections"),
        ("format = 2", "upgrade"),
        ("ignore = [", "rules.toml"),
    ],
)
def test_a_mistake_is_reported_with_its_key(tmp_path, text, named):
    (path := tmp_path / "rules.toml").write_text(text)
    with pytest.raises(InputError) as raised:
        Rules.load(path)
    assert named in str(raised.value)
