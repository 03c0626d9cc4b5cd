"""A catalog with twins, so that listings are in doubt whatever the model."""

from matching import Product
from tests.installation import PRODUCTS

PHONE, KETTLE = "Ovelia Lumo 8 128GB", "Brandvik EK170 kettle"
CATALOG = [
    *PRODUCTS,
    Product("lumo-black", f"{PHONE} Black", category="Phones", price=549.0),
    Product("lumo-blue", f"{PHONE} Blue", category="Phones", price=549.0),
    Product("ek-red", f"{KETTLE} red", category="Kitchen"),
    Product("ek-white", f"{KETTLE} white", category="Kitchen"),
]
