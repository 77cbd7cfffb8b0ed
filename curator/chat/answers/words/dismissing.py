"""Words that deny a value, date it or take it back."""

CLASSES = {
    # Denial.
    "not": """not never no none nothing nobody neither unable nowhere hardly impossible no_way
        could_not""",
    "wrong": """ended wrong incorrect false untrue inaccurate invalid mistake* erroneous typo bogus
        nonsense myth lie misprint reject* declin* denied deny vetoed overruled cancel* scrap*
        scrapped dropped ditched abandon* withdrawn withdrew rescind* revok* retract* void*
        supersed* replaced overridden overturned reversed expired deprecated retired ruled_out
        turned_down shot_down struck off_the_table fell_through no_longer anymore any_more ignor*
        disregard* forget discard* lost loses pulled_out backed_out stepped_down stepped_back
        handed_off eliminated axed killed nixed shelved anything_but anyone_but except other_than
        far_from excluded refused misread misspoke mistyped mixed_up fake scratch quit resigned
        departed out_of_the_running passed_on said_no turned_it_down decided_against voted_against
        voted_down opted_against no_good outbid terminated walked_away miscounted miscalculated
        messed_up screwed_up confused mixing misremembered misquoted is_off way_off was_off left_the
        left_in has_left left_last who_left came_second came_last came_third second_place is_out
        are_out was_out is_history predates predate predated not_anymore moved_off moved_on
        moved_away got_the_boot made_up_number fiction fictional fabricated imaginary rubbish
        garbage ridiculous absurd mistaken anywhere_but everything_but everyone_but any_day_but
        nowhere_near ancient defunct unfounded baseless misleading misinformation disprov* debunk*
        refut* overrode overwritten overwrote invalidat* nullifi* annulled lapsed sunset*
        discontinu* disqualif* dismiss* binned canned junked tossed thrown_out threw_out
        knocked_back struck_down called_off backed_away bowed_out dropped_out fell_short missed_out
        lost_out pass_on passed_over stepped_away gave_up gave_it_up handed_over used_to_own glitch
        slip_of red_herring no_go non_starter rule_out steer_clear too_expensive too_high too_low
        too_much too_slow too_small too_big in_your_dreams if_only unlikely improbable doubtful
        moved_it_off yanked an_error in_error loser losers also_ran reject worst having_left
        left_behind long_gone would_have would_have_been died failed_to fail_to fails_to withheld
        cross_off crossed_off crossed_out overstat* understat* swapped traded exchanged got_the_axe
        got_the_chop was_pulled got_pulled been_pulled you_wish wish_it wish_we a_miss away_from
        mixed_it mixed_them mixed_that in_the_red is_dead was_dead shut_down switched_off
        decommissioned stop stopped ceased avoid*""",
    # Age. A bygone time dates only a value in the past tense.
    "draft": """draft* old older original initial previous prior former earlier outdated stale
        obsolete legacy preliminary proposal* propos* suggest* estimat* forecast* placeholder
        request requested requesting asked_for asking_for wanted pitched floated first_pass
        first_plan first_choice first_pick first_version first_figure first_number prev ex
        out_of_date runner_up second_choice backup fallback alternative considered historical
        projection projected opening_offer wishlist unapproved shortlisted quoted_at prelim
        unofficial mooted discussed earliest oldest first_offer first_quote first_cut
        starting_figure starting_point opening_bid was_going were_going was_planned was_meant hoped
        hoping_for aimed applied_for requested_amount original_ask pre predecessor outgoing interim
        working_figure v1 first_answer first_guess first_reply first_count first_attempt first_try
        the_ask our_ask an_ask opening_ask their_ask first_round first_invoice first_proposal
        early_quote early_figure early_version early_number early_plan early_idea past_figure
        past_budget front_runner frontrunner""",
    "former": """previously originally initially formerly used_to last_year last_quarter last_time
        at_first at_one_point back_then as_before in_the_past started_at started_as started_out
        began_at a_year_ago last_cycle last_fiscal_year thought at_the_time at_the_start
        at_the_outset to_begin_with in_the_beginning years_ago months_ago formerly_known
        started_with began_with had_been last_fy prior_year last_week_'s last_month_'s yesterday_'s
        temporarily briefly historically what_it_was what_we_had what_it_used applied_to early_on
        back_when as_of_last once_was once_had was_once""",
    "bygone": """last_week last_month yesterday ago last_sprint last_night last_spring last_summer
        back_in""",
    "change": """chang* mov* revis* cut raised lowered reduc* increas* decreas* bump* trimmed
        switch* shift* push* reschedul* updated amend* adjust* corrected grew rose fell hand* passed
        transferred reassigned upgraded downgraded escalated revert* negotiated renegotiated
        relocated migrated slipped postponed brought budged expand* extend* shrank shrunk slashed
        boosted knocked climbed jumped pared scaled reset rolled replan* rebook* converted promoted
        demoted bumped modifi* alter* reforecast topped_up swapped_to lifted upped hiked""",
    "onward": "then later back down up off went gone",
    # Second thoughts, from the plainest to the faintest.
    "retract": """scratch_that strike_that take_that_back take_it_back taking_that_back never_mind
        nevermind nvm just_kidding kidding jk joking belay_that cancel_that forget_that forget_it
        ignore_that ignore_this ignore_me disregard_that spoke_too_soon on_second_thought
        on_second_thoughts i_retract i_withdraw stand_corrected forget_i forget_what or_not psych
        yeah_right as_if delete_that undo_that take_this_back take_back took_that_back
        walk_that_back walk_it_back scrap_that scrub_that nix_that erase_that disregard_this
        disregard_my ignore_my ignore_what ignore_the_above forget_the_above retract_that retracting
        withdraw_that i_lied only_joking false_alarm scratch_this not_so_fast sike /_s
        changed_my_mind change_my_answer changing_my_answer""",
    "slip": "oops whoops my_bad my_mistake my_error wait hold_on hang_on nope nah",
    "correction": """actually correction edit update i_mean i_meant make_that rather er err erm
        in_fact turns_out correcting rechecked rechecking on_reflection on_closer closer_look
        second_look having_checked let_me_correct let_me_rephrase should_have_said should_read
        to_correct let_me_check let_me_verify let_me_confirm let_me_recheck let_me_look
        let_me_double_check or_rather checking_again looking_again looked_again checked_again
        recounted recounting recount recalculated recalculating redoing redo excuse_me upon_closer
        after_further on_further try_that_again try_again start_again""",
    "apology": "sorry apologies ugh oh ah hmm hm um uh argh",
    "misread": "looking looked reading read quoting copied grabbed gave",
}
