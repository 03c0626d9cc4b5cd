from matching import Listing


def test_a_veto_is_told_with_both_values(matcher):
    explanation = matcher.explain(Listing("Nordvit Vitamin C 1000mg 60 tablets"))
    assert (
        "vitamin is ruled out: the listing's dose is 1,000 mg, and the product's is 500 mg."
        in explanation.rules
    )
    assert explanation.candidates[0].vetoes == ["dose"]


def test_the_differing_words_are_marked(matcher):
    best = matcher.explain(Listing("Orchard Lane™ Apricot Jam, 340g")).candidates[0]
    assert [span.text for span in best.listing_title if span.differs] == ["Apricot"]
    assert [span.text for span in best.product_title if span.differs] == ["Raspberry"]
    assert "".join(span.text for span in best.listing_title) == "Orchard Lane™ Apricot Jam, 340g"


def test_influences_point_the_way_the_score_went(matcher):
    right, wrong = matcher.explain(Listing("Torvald HD-4410 Hammer Drill")).candidates[:2]
    assert sum(each.effect for each in right.influences) > 0 > sum(each.effect for each in wrong.influences)


def test_another_pack_is_told(matcher):
    assert "holds 2.0 times as much" in matcher.explain(Listing("Solano Olive Oil 1.5 l")).rules[-1]
