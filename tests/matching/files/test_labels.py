import pytest

from matching import Catalog, InputError, Product
from matching.files import read_labels

CATALOG = Catalog([Product("1", "Cup"), Product("2", "Mug")])
OFFERS = "1,cup red,5,10,Cup,2612,Kitchen\n2,a cup,6,10,Cup,2612,Kitchen\n3,tv 55,5,11,TV,2614,Screens\n"


def summary(labelled):
    def titles(ids):
        return sorted(labelled.catalog[product_id].title for product_id in ids)

    return [(x.listing.title, titles(x.right), titles(x.wrong), x.complete) for x in labelled.labels]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "title,Product ID\na,1.0\nb,1 | 2\nc,\n"),
        ("a.jsonl", '{"title":"a","product_id":1}\n{"title":"b","product_id":["1","2"]}\n{"title":"c"}\n'),
    ],
)
def test_labelled_listings(saved, name, content):
    assert summary(read_labels(saved(name, content), CATALOG)) == [
        ("a", ["Cup"], [], True),
        ("b", ["Cup", "Mug"], [], True),
        ("c", [], [], True),
    ]


@pytest.mark.parametrize(
    ("content", "catalog"),
    [
        ("product_id,listing_id,label\n1,x,1\n2,x,0\n2,y,0\n", CATALOG),
        ("title,product_id,match\na,1,yes\na,2,no\nb,2,no\n", CATALOG),
        ("external_name,internal_name,category_label,match\na,Cup,K,1\na,Mug,K,0\nb,Mug,k,0\n", None),
        ("external_name,internal_name,match\na,Cup,1\na,Mug,0\nb,Mug,0\n", CATALOG),
    ],
)
def test_pairs_say_nothing_about_other_products(saved, content, catalog):
    labelled = read_labels(saved("a.csv", content), catalog, listings=saved("l.csv", "id,title\nx,a\ny,b\n"))
    assert summary(labelled) == [("a", ["Cup"], ["Mug"], False), ("b", [], ["Mug"], False)]


@pytest.mark.parametrize(
    "header",
    [
        "",
        "Offers, January\n\n",
        "Product ID,Product Title, Merchant ID, Cluster ID, Cluster Label, Category ID, Category Label\n",
    ],
)
def test_clustered_offers_bring_their_own_catalog(saved, header):
    labelled = read_labels(saved("a.csv", header + OFFERS))
    assert list(labelled.catalog) == [
        Product("10", "Cup", category="Kitchen"),
        Product("11", "TV", category="Screens"),
    ]
    assert [(x.listing.seller, x.listing.category, *x.right) for x in labelled.labels] == [
        ("5", "Kitchen", "10"),
        ("6", "Kitchen", "10"),
        ("5", "Screens", "11"),
    ]


@pytest.mark.parametrize(
    ("content", "catalog", "message"),
    [
        ("title,product_id\na,9\n", CATALOG, "row 2: product '9' is not in the catalog"),
        ("title,product_id\na,1\n", None, "--catalog"),
        ("title,product_id\n", CATALOG, "no labels"),
        ("id,title\n1,a\n", CATALOG, "no column for `product_id`"),
        ("product_id,listing_id,label\n1,x,1\n", CATALOG, "--listings"),
        ("title,product_id,match\na,1,maybe\n", CATALOG, "row 2: the label is 'maybe'"),
    ],
)
def test_unusable_labels_are_refused(saved, content, catalog, message):
    with pytest.raises(InputError, match=message):
        read_labels(saved("a.csv", content), catalog)
