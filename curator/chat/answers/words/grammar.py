"""Words that give a sentence its shape."""

CLASSES = {
    # What parts one clause from the next.
    "stop": ". ! ;",
    "question": "?",
    "comma": ",",
    "colon": ": |",
    "dash": "— -",
    "slash": "/",
    "open": "( [ {",
    "close": ") ] }",
    "but": "but however though although whereas except_that despite",
    "and": "and &",
    "so": "so therefore thus hence",
    "because": "because since after following once_the as_it as_the now_that while whilst",
    "with": "with",
    # The value after these is the loser.
    "instead": """instead_of rather_than as_opposed_to in_place_of replaces replacing supersedes
        superseding overrides overriding vs versus compared_to compared_with unlike beat beats
        beating beat_out won_over took_over_from takes_over_from taking_over_from taken_over_from
        succeeds succeeded down_from up_from inherited_it_from ahead_of edged_out against
        over_from""",
    # The value after these is the winner.
    "successor": """replaced_by replaced_with superseded_by overridden_by overtaken_by lost_to
        lost_out_to in_favor_of in_favour_of gave_way_to beaten_by succeeded_by swapped_for
        dropped_for taken_over_by became -> => handed_over_to handed_off_to""",
    # Function words.
    "determiner": "the our your their my his her its",
    "article": "a an some any",
    "anaphor": "that this it which those these she he they the_above",
    "person": "i we",
    "you": "you",
    "possessive": "'s",
    "is": "is be been being equals remains stays stands sits that_would_be that_will_be",
    "verb": """are am has have do does will can did get gets got go goes is_off_to should must
        has_since have_since having""",
    "was": "was were had ran i_said i_wrote i_quoted",
    "preposition": "at on in for as",
    "of": "of",
    "to": "to",
    "from": "from",
    "by": "by",
    "or": "or nor alternatively",
    "plus": "+ plus",
    "over": "over",
    "wh": "why who when where how what",
    "adverb": """just really even quite entirely completely totally very all ever yet definitely
        certainly exactly fully able able_to way_of way_to going_to please honestly simply clearly
        absolutely personally independently unfortunately sadly there here""",
    "also": "also too as_well equally both",
    "only": "only merely",
    "before": "before prior_to",
    "until": "until till up_until",
    # Phrases that hold another class's word without its meaning.
    "": """earlier_today earlier_this sorry_for sorry_about sorry_to apologies_for the_wait
        asked_about question_about asking_about as_requested you_requested as_expected
        as_mentioned_earlier as_i_said_earlier mentioned_earlier approved_earlier posted_earlier
        if_you if_anything if_anyone if_needed if_that_helps if_it_helps if_there if_useful
        might_want may_want do_not_forget do_not_hesitate not_only no_doubt without_a_doubt
        without_doubt believe_it_or_not no_more_no_less no_more_,_no_less not_a_penny_more
        not_a_cent_more not_a_dollar_more up_to_date follow_up once_again in_may of_may your_request
        this_time_around double_checked not_wait you_may you_might may_have_seen might_have_seen
        you_could other_questions among_other each_other were_wondering you_wondering if_something
        let_you_know so_you_know in_the_past_week in_the_past_month in_the_past_few pre_approved
        pre_tax as_discussed as_we_discussed as_previously as_noted_earlier as_originally_planned
        requested_figure requested_total requested_number requested_information you_asked_for
        you_wanted min_ago do_not_tell""",
}
