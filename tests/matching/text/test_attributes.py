import pytest

from matching import Listing


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("flour 1.5kg", {"mass": ["1,500 g"]}),
        ("flour 1,500 g", {"mass": ["1,500 g"]}),
        ("flour 1.500 kg", {"mass": ["1,500 g"]}),
        ("мука 0,5 кг", {"mass": ["500 g"]}),
        ("面粉2斤", {"mass": ["1,000 g"]}),
        ("juice 6x33cl", {"pack": ["6"], "volume": ["330 ml"]}),
        ("Saft 6er Pack", {"pack": ["6"]}),
        ("jus, lot de 3", {"pack": ["3"]}),
        ("牛奶250毫升*12", {"volume": ["250 ml"], "pack": ["12"]}),
        ("RAM 2 x 8 GB", {"storage": ["16 GB"]}),
        ("SSD 2 x 1 TB", {"pack": ["2"], "storage": ["1,000 GB"]}),
        ("disk 1.5 TB", {"storage": ["1,500 GB"]}),
        ('screen 10"', {"length": ["254 mm"]}),
        ("tablets 250 mcg", {"form": ["tablets"], "dose": ["0.25 mg"]}),
        ("phone 5G", {}),
        ("oven KG34NNW30G", {"model": ["KG34NNW30G"]}),
        ("printer 3 in 1", {"model": ["3", "1"]}),
        ("camiseta mujer talla M roja", {"gender": ["mujer"], "size": ["m"], "colour": ["roja"]}),
        ("planner 2031", {"year": ["2031"]}),
        ("phone S9+ used", {"model": ["S9"], "edition": ["+"], "condition": ["used"]}),
        ("fridge A++ never used", {}),
    ],
)
def test_attributes(matcher, title, expected):
    assert matcher.explain(Listing(title)).attributes == expected
