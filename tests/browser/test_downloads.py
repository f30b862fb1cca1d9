def test_a_download_is_still_there_after_other_visitors_reruns(arrive):
    asking = arrive().open("label", ready=".st-key-welcome")
    other = arrive().open("?dataset=karate&round=1")
    asking.button("Label the club").click()
    with asking.page.expect_download() as started:
        asking.page.get_by_role("button", name="Predictions").click()
    for round_number in (2, 3, 4):
        other.scrub(round_number)
    # A slow browser asks for the file only now.
    late = asking.page.request.get(started.value.url)
    assert (late.status, late.body()) == (200, started.value.path().read_bytes())
