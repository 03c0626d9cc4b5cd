def test_a_bad_row_is_passed_over_unless_strict_which_says_what_was_sent(site, tmp_path):
    path = tmp_path / "listings.csv"
    path.write_text("id,title\n" + "".join(f"{n},Mug\n" for n in range(2001)) + "bad,\nlast,Mug\n")

    stopped = site.command("publish", path, "--strict", status=2).stderr
    assert "row 2003" in stopped and "the first 2,000 listings were sent" in stopped
    assert len(site.read(site.topics.listings)) == 2000

    assert "2,002; bad rows skipped: 1" in site.command("publish", path).stderr


def test_what_goes_unused_is_named(site, tmp_path):
    path = tmp_path / "listings.csv"
    path.write_text("id;title;Preis;Note\n1;Mug;was 30 or 20 or 10;used\n")
    said = site.command("publish", path).stderr
    assert "not used for matching: 'Note'" in said and "`price` was ambiguous or unreadable in 1" in said
