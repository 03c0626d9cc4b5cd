"""The usual names of each field's column, most telling first. Case, spaces and punctuation do not count."""

_SHARED = {
    "title": "product_title product_name item_title item_name name",
    "brand": "product_brand brand_name manufacturer make",
    "category": "product_category category_name category_label product_type",
    "gtin": "gtin13 ean ean13 ean_code gtin14 gtin12 upc upc_code gtin8 barcode isbn13 isbn",
    "mpn": "manufacturer_part_number part_number model_number model_no",
    "price": "product_price current_price preis prix precio prezzo preço prijs cena цена 价格",
    "currency": "price_currency currency_code",
    "description": "product_description",
}

PRODUCT_NAMES = {"id": "product_id sku item_id article_number", **_SHARED}

# `product_id` is no name for a listing's id: in labels it holds the answer.
LISTING_NAMES = {
    "id": "listing_id offer_id item_id sku asin",
    **_SHARED,
    "url": "product_url link",
    "seller": "seller_name shop store merchant retailer competitor merchant_id vendor_id",
    "condition": "item_condition zustand état condición condizione conditie состояние",
    "availability": "in_stock stock_status",
    "scraped_at": "crawled_at",
}

LABEL_NAMES = {
    **LISTING_NAMES,
    "product_id": "",
    "match": "label is_match",
    "external_name": "",
    "internal_name": "",
    "cluster_id": "",
    "cluster_label": "",
}

ALL_FIELDS = tuple(LABEL_NAMES)
