"""The lesson shows what its text says."""

from arise_core.lessons.own_suggestion import STORIES, try_themes


def test_noise_becomes_significant_until_the_list_is_split_and_a_real_theme_survives():
    few, many = STORIES[0], STORIES[-2]
    assert try_themes(few, False, False).passed <= 3
    assert try_themes(many, False, False).passed >= 90
    assert try_themes(many, True, False).passed <= 3
    assert try_themes(many, True, True).passed >= 90
