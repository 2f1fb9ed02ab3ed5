"""Where the theme's own parts could cover ours."""


def test_the_copy_button_covers_no_code_on_a_phone(visit):
    page = visit("notes/estimating/", viewport={"width": 360, "height": 740})
    listing = page.locator(".runnable pre").first
    button = listing.get_by_title("Copy to clipboard").bounding_box()
    first_word = listing.get_by_text("import").bounding_box()
    assert button["y"] + button["height"] <= first_word["y"]
