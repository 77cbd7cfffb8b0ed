"""Words that leave a value open."""

CLASSES = {
    # These weaken the value in their own clause.
    "hedge": """maybe perhaps possibly probably likely presumably apparently supposedly allegedly
        reportedly arguably might may could should_be would_be ought_to must_be seem* appear* think
        thinking believe suppose reckon suspect assum* imagine hope_it hopefully either i_would_say
        would_say bet betting lean* toss_up chance chances odds possible possibility possibilities
        potentially tentative* provisional* depend* looks_like sounds_like feel_like feels_like
        something_like pretty_sure fairly_sure almost_certainly afaik iirc imo recall memory
        as_far_as rumor* rumour* heard hearsay word_is some_say some_people option contender*
        shortlist* hypothetical* for_example for_instance pretend* let_'s_say in_theory prob
        subject_to awaiting tbc tbd fairly_certain pretty_certain fairly_confident pretty_confident
        might_have sometime seemingly ostensibly conceivably plausibl* leaning hoping would_guess
        might_be floating supposed_to meant_to in_principle on_paper unofficially money_is_on
        money_'s_on people_say people_keep keep_saying folks_say they_say was_told been_told
        you_said grapevine bets want_to_say inclined tempted guess_is presum* suspicion impression
        i_gather i_understand my_understanding i_feel feeling to_my_knowledge best_of_my last_i
        if_memory recollection remembering theoretically nominally notionally purported* alleged
        supposed potential probable hypothetically perchance mayhaps feasibly torn undecided varies
        vary varying in_flux unsettled either_way contingent conditional* assumption
        would_not_be_surprised i_would_go i_would_put i_would_think thinks believes reckons kinda
        sorta sort_of kind_of some_sources remembered signs expected_to i_expect i_would_expect
        we_expect expecting expected someone_said someone_says someone_mentioned someone_told
        someone_posted someone_wrote somebody_said somebody_says somebody_mentioned somebody_told
        somebody_posted somebody_wrote claims claimed claiming candidate pending_approval
        pending_confirmation pending_sign pending_review still_pending is_pending my_sense is_one_of
        one_of_them almost_sure nearly_sure mostly_sure reasonably_sure almost_certain
        reasonably_confident according_to_some wants_to plans_to plan_to planning_to intends_to
        intend_to yet_to still_to_be waiting_on waiting_for deciding
        under_review under_discussion under_consideration""",
    "if": "if whether unless assuming provided_that supposing",
    "other": "other another different separate unrelated negative deficit",
    # These weaken every value in the reply.
    "doubt": """guess* guesstimate unsure uncertain unclear unconfirmed unverified doubt* dunno idk
        hunch gut speculat* who_knows coin_flip flip_a_coin stab shot_in_the_dark grain_of_salt
        pinch_of_salt could_be_wrong might_be_wrong may_be_wrong top_of_my_head from_memory
        conflicting take_your_pick hard_to_say hard_to_tell no_comment making_that_up made_that_up
        made_it_up decline_to refuse_to rather_not correct_me punt going_to_say gonna_say guessed
        blind made_up no_guarantees no_promises i_forget fuzzy hazy vague* rings_a_bell beats_me
        your_guess at_random picking_a_number throwing_out out_on_a_limb dubious questionable
        disputed debatable double_check_that double_check_this need_to_check need_to_verify
        need_to_confirm needs_confirming still_checking please_verify please_confirm to_be_confirmed
        up_in_the_air disagree* contradict* unreliable wager back_that_up no_telling anyone_'s_guess
        god_knows shrug eyeball* wing_it winging spitball* guesswork conjecture unsubstantiated
        unproven unchecked unvalidated ambiguous inconclusive sceptical skeptical suspicious iffy
        shaky sketchy worth_checking worth_confirming worth_verifying worth_double needs_checking
        needs_verifying need_to_double should_check should_verify should_confirm should_double
        better_check with_caution no_position confidential coin_toss wonder wondering thin_air
        out_of_a_hat dart darts says_otherwise say_otherwise said_otherwise shows_otherwise hold_off
        holding_off stopped_counting lost_count lost_track crystal_ball came_up_empty debated
        misremembering misreading be_mistaken be_off no_information no_reliable not_have_reliable
        not_have_enough not_enough_information not_have_that not_have_visibility no_visibility
        without_context throw out_there toss_out ballparking pluck*""",
    # After "not", these are doubts too.
    "know": """sure certain confident know knowing confirm verify verified tell say check checked
        remember idea clue vouch promise guarantee quote_me hold_me trust rely determine swear
        commit comment answer_this answer_that share disclose give provide state double_check
        back_up stand_behind stand_by attest validate substantiate corroborate endorse certify
        establish positive convinced decide speak_to discuss reveal bank count_on take_my_word buy
        confirming verifying stating""",
    "find": "find locate evidence record source support proof access see found",
    # A bound comes before its value, and a loose word after it.
    "bound": """more_than less_than fewer_than greater_than higher_than lower_than larger_than
        smaller_than bigger_than at_least at_most under below beyond exceed* upwards_of north_of
        south_of in_excess_of shy_of short_of between about around roughly approx approximately
        circa ca nearly almost near close_to ballpark somewhere ~ < > ± minimum min no_more_than
        no_less_than not_more_than not_less_than no_later_than as_much_as as_many_as as_high_as
        as_low_as as_little_as starting_at starts_at in_the_region_of order_of within neighborhood
        neighbourhood half twice double triple times later_than earlier_than above just_over
        a_little_over upward_of approaching pushing closer_to nearer less_then more_then topped
        tops_out surpass* upper lower_end high_end low_end in_the_range in_the_area in_the_vicinity
        all_but fraction portion multiple_of third_of quarter_of part_of percent_of crossed
        or_equal_to surpassed more_of less_of anywhere anything_from""",
    "up_to": "up_to max maximum",
    "loose": """or_so or_more or_less or_higher or_lower or_above or_below or_fewer or_later
        or_earlier or_thereabouts or_something give_or_take ish and_up and_change and_counting
        more_or_less range ranges ranging at_the_least at_the_very_least at_the_most at_minimum
        at_the_latest at_the_earliest at_best at_worst tops upper_bound lower_bound +_/_-
        and_upwards and_above and_over and_beyond and_then_some or_over or_under or_near
        plus_or_minus thereabouts onwards onward and_rising or_after or_before a_floor the_floor
        or_near_enough near_enough close_enough approximate approximation rounded rounding rough
        lower_limit is_the_minimum is_a_minimum is_the_least and_climbing and_growing and_falling
        at_the_outside""",
    "difference": """more less fewer higher lower extra cheaper difference saving savings bigger
        larger smaller greater""",
}
