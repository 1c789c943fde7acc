"""What the tests of the pages share."""

from playwright.sync_api import expect

TOKEN = "a-token-of-some-length"
LAPTOP = {"width": 1366, "height": 768}
PHONE = {"width": 375, "height": 700}
expect.set_options(timeout=60_000)


def assert_fits_a_phone(page):
    page.set_viewport_size(PHONE)
    assert page.locator("html").bounding_box()["width"] == PHONE["width"]
    assert page.locator("html").evaluate("root => root.scrollWidth") == PHONE["width"]
