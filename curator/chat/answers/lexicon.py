"""Word classes. An underscore joins a phrase, and the longest phrase wins.

`word*` stands for the word with its regular endings.
"""

from curator.chat.answers.normalise import ITEM, VALUE

_CLASSES = {
    # What separates clauses.
    "stop": ". ! ;",
    "question": "?",
    "comma": ",",
    "colon": ": |",
    "dash": "— -",
    "open": "( [ {",
    "close": ") ] }",
    "but": "but however though although whereas except_that despite",
    "and": "and &",
    "so": "so therefore thus hence",
    "because": """because since after following once_the as_it as_the now_that while whilst
        a_while_back""",
    "instead": """instead_of rather_than as_opposed_to in_place_of replaces replacing supersedes
        superseding overrides overriding vs versus compared_to compared_with unlike beat beats
        beating beat_out won_over took_over_from takes_over_from taking_over_from taken_over_from
        succeeds succeeded down_from up_from inherited_it_from ahead_of edged_out against""",
    "successor": """replaced_by replaced_with superseded_by overridden_by overtaken_by lost_to
        lost_out_to in_favor_of in_favour_of gave_way_to beaten_by succeeded_by swapped_for
        dropped_for taken_over_by became -> =>""",
    # Grammar.
    "determiner": "the our your their my his her its",
    "article": "a an some any another",
    "anaphor": "that this it which those these she he they the_above",
    "person": "i we",
    "you": "you",
    "possessive": "'s",
    "is": """is be been being equals remains stays stands sits that_would_be it_would_be_the
        that_will_be""",
    "verb": "are am has have do does will can did get gets got go goes is_off_to",
    "was": "was were had ran",
    "preposition": "at on in for as",
    "of": "of",
    "to": "to",
    "from": "from",
    "by": "by",
    "or": "or nor alternatively",
    "plus": "+ plus",
    "over": "over",
    "wh": "why who when where how what",
    "adverb": """just really even quite entirely completely totally very also all too ever yet
        definitely certainly exactly fully able able_to way_of way_to going_to please honestly
        simply clearly absolutely personally independently unfortunately sadly there here""",
    # Stance.
    "not": """not never no none nothing nobody neither unable nowhere hardly impossible no_way
        could_not""",
    "hedge": """maybe perhaps possibly probably likely presumably apparently supposedly allegedly
        reportedly arguably might may could should_be would_be ought_to must_be seem* appear* think
        thinking believe suppose reckon suspect assum* imagine hope_it hopefully either i_would_say
        would_say bet betting lean* toss_up chance chances odds possible possibility possibilities
        potentially tentative* provisional* pending depend* looks_like sounds_like feel_like
        feels_like something_like pretty_sure fairly_sure almost_certainly afaik iirc imo recall
        memory as_far_as rumor* rumour* heard hearsay word_is someone somebody claim* some_say
        some_people candidate* option options contender* shortlist* hypothetical* for_example
        for_instance pretend* let_'s_say in_theory prob subject_to awaiting tbc tbd fairly_certain
        pretty_certain fairly_confident pretty_confident might_have sometime seemingly ostensibly
        conceivably plausibl* leaning hoping guessing_at would_guess might_be floating supposed_to
        meant_to in_principle on_paper unofficially money_is_on money_'s_on people_say people_keep
        keep_saying folks_say they_say was_told been_told you_said grapevine bets want_to_say
        inclined tempted guess_is presum* suspicion impression i_gather i_understand
        my_understanding i_feel feeling sense to_my_knowledge best_of_my last_i if_memory
        recollection remembering theoretically nominally notionally purported* alleged supposed
        potential probable hypothetically perchance mayhaps feasibly torn undecided varies vary
        varying in_flux unsettled either_way contingent conditional* assumption
        would_not_be_surprised i_would_go i_would_put i_would_think thinks believes reckons kinda
        sorta sort_of kind_of some_sources remembered signs expected_to i_expect i_would_expect
        we_expect expecting expected""",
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
        holding_off stopped_counting lost_count lost_track crystal_ball""",
    "if": "if whether unless assuming provided_that supposing",
    "bound": """more_than less_than fewer_than greater_than higher_than lower_than larger_than
        smaller_than bigger_than at_least at_most under below beyond exceed* upwards_of north_of
        south_of in_excess_of shy_of short_of between about around roughly approx approximately
        circa ca nearly almost near close_to ballpark somewhere ~ < > ± minimum min no_more_than
        no_less_than not_more_than not_less_than no_later_than as_much_as as_many_as as_high_as
        as_low_as as_little_as starting_at starts_at in_the_region_of order_of within neighborhood
        neighbourhood half twice double triple times later_than earlier_than above just_over
        a_little_over upward_of approaching pushing closer_to nearer less_then more_then topped
        tops_out surpass* upper lower_end high_end low_end in_the_range in_the_area in_the_vicinity
        or_nearer all_but as_far_down at_or fraction portion multiple_of third_of quarter_of part_of
        percent_of crossed or_equal_to surpassed more_of less_of""",
    "up_to": "up_to max maximum",
    "loose": """or_so or_more or_less or_higher or_lower or_above or_below or_fewer or_later
        or_earlier or_thereabouts or_something give_or_take ish and_up and_change and_counting
        more_or_less range ranges ranging at_the_least at_the_very_least at_the_most at_minimum
        at_the_latest at_the_earliest at_best at_worst tops upper_bound lower_bound +_/_-
        and_upwards and_above and_over and_beyond and_then_some or_over or_under or_near
        plus_or_minus thereabouts onwards onward and_rising or_after or_before a_floor the_floor
        or_near_enough near_enough close_enough approximate approximation rounded rounding rough
        lower_limit upper_limit_only is_the_minimum is_a_minimum is_the_least and_climbing
        and_growing and_falling""",
    "difference": """more less fewer higher lower extra cheaper difference saving savings bigger
        larger smaller greater""",
    "draft": """draft* old older original initial previous prior former earlier early outdated stale
        obsolete legacy preliminary proposal* propos* suggest* estimat* forecast* placeholder
        request requested requesting asked_for asking_for wanted pitched floated first_pass
        first_plan first_choice first_pick first_version first_figure first_number prev ex
        out_of_date runner_up second_choice backup fallback alternative considered historical
        projection projected opening_offer wishlist unapproved shortlisted superseded_draft
        quoted_at initial_ask prelim unofficial rough_draft mooted discussed earliest oldest
        initially_quoted first_offer first_quote first_cut starting_figure starting_point
        opening_bid was_going were_going was_planned was_meant hoped hoping_for aimed applied_for
        requested_amount original_ask pre predecessor outgoing incumbent_was interim working_figure
        v1 past first_answer first_guess first_reply first_count first_attempt first_try the_ask
        our_ask an_ask opening_ask their_ask""",
    "former": """previously originally initially formerly used_to last_year last_quarter last_time
        at_first at_one_point back_then once as_before in_the_past started_at started_as started_out
        began_at a_year_ago last_cycle last_fiscal_year thought at_the_time back_in at_the_start
        at_the_outset to_begin_with in_the_beginning years_ago months_ago formerly_known
        started_with began_with had_been no_more last_fy prior_year applied last_week_'s
        last_month_'s yesterday_'s temporarily briefly historically what_it_was what_we_had
        what_it_used""",
    "wrong": """wrong incorrect false untrue inaccurate invalid mistake* erroneous typo bogus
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
        refut* overrode overwritten overwrote invalidat* nullifi* null annulled lapsed sunset*
        discontinu* disqualif* dismiss* binned canned junked tossed thrown_out threw_out
        knocked_back struck_down called_off backed_away bowed_out dropped_out fell_short missed_out
        lost_out pass_on passed_over stepped_away gave_up gave_it_up handed_over used_to_own glitch
        slip_of red_herring no_go non_starter rule_out steer_clear too_expensive too_high too_low
        too_much too_slow too_small too_big wish in_your_dreams if_only unlikely improbable doubtful
        moved_it_off pulled yanked an_error in_error loser losers also_ran reject worst miss
        having_left left_behind is_gone long_gone would_have would_have_been died""",
    "retract": """scratch_that strike_that take_that_back take_it_back taking_that_back never_mind
        nevermind nvm just_kidding kidding jk joking belay_that cancel_that forget_that forget_it
        ignore_that ignore_this ignore_me disregard_that spoke_too_soon on_second_thought
        on_second_thoughts i_retract i_withdraw stand_corrected forget_i forget_what or_not psych
        yeah_right as_if delete_that undo_that take_this_back take_back took_that_back
        walk_that_back walk_it_back scrap_that scrub_that nix_that erase_that disregard_this
        disregard_my ignore_my ignore_what ignore_the_above forget_the_above retract_that retracting
        withdraw_that i_lied only_joking false_alarm scratch_this not_so_fast sike""",
    "slip": "oops whoops my_bad my_mistake my_error wait hold_on hang_on nope nah",
    "apology": "sorry apologies ugh oh ah hmm hm um uh argh",
    "also": "also too as_well equally both",
    "settles": """allocated allotted budgeted capped earmarked granted awarded funded priced billed
        invoiced charged fixed recorded logged counted tallied calculated computed added reached
        received collected gained attracted registered signed renewed contracted purchased ordered
        hired filled shipped delivered opened filed tracked rated classified marked tagged labelled
        labeled graded hosted located held based deployed planned slated pegged secured cleared
        okayed greenlit ratified adopted appointed named elected opted voted preferred used using
        hosting sitting standing holding showing working meeting going coming paying getting
        spending signing sticking staying keeping launching starting happening landing totaling
        costing managed handled determined established ended finished netted averaged allowed
        permitted limited reported stated documented issued reissued valued sold owed needed
        looking_at use told_me earned make makes_it count counts got_it pay paid_out charge charges
        quoted_us classed meet meets lives belongs belong heading headed equal leaving leaves means
        given choose""",
    "onward": "then later back down up off went",
    "bygone": "last_week last_month yesterday ago last_sprint last_night last_spring last_summer",
    "only": "only merely",
    "with": "with",
    "until": "until till up_until",
    "slash": "/",
    "misread": "looking looked reading read quoting copied grabbed gave",
    "other": "other another different separate unrelated negative deficit",
    "role": """own owns owned lead leads leading run runs running handles handling manages managing
        drives driving heads hosts hosting won wins takes took taking works suits looks_after
        looking_after in_charge responsible booked reserved scheduled owning tracks provides
        supplies maintains ours yours winner fine good set open on_it volunteered""",
    "correction": """actually correction edit update i_mean i_meant make_that rather er err erm
        in_fact turns_out correcting rechecked rechecking on_reflection on_closer closer_look
        second_look having_checked let_me_correct let_me_rephrase should_have_said should_read
        to_correct let_me_check let_me_verify let_me_confirm let_me_recheck let_me_look
        let_me_double_check or_rather checking_again looking_again looked_again checked_again
        recounted recounting recount recalculated recalculating redoing redo excuse_me upon_closer
        after_further on_further""",
    "change": """chang* mov* revis* cut raised lowered reduc* increas* decreas* bump* trimmed
        switch* shift* push* reschedul* updated amend* adjust* corrected grew rose fell hand* passed
        transferred reassigned upgraded downgraded escalated revert* negotiated renegotiated
        relocated migrated slipped postponed brought swapped budged expand* extend* shrank shrunk
        slashed boosted knocked climbed jumped declined_to pared scaled reset rolled replan* rebook*
        converted promoted demoted bumped modifi* alter* reforecast topped_up""",
    "now": """now currently nowadays today finally ultimately eventually in_the_end ended_up instead
        took_over takes_over taken_over settled landed went_with going_with as_of_now these_days
        since_then at_present presently went_for opted_for settled_on ended_at end_up wound_up
        going_forward from_now this_year this_quarter this_time end_up_with ended_up_with gone_with
        is_gone_with""",
    "truth": """right correct true accurate valid approved final current official confirmed latest
        actual real agreed signed_off the_case answer chosen picked selected decided applies apply
        in_force hold holds stand locked finalized finalised authorized authorised new chose
        definitive latest_approved newest live effective in_effect signed_it_off locked_in go_with
        verified_as winning standing_figure""",
    "know": """sure certain confident know knowing confirm verify verified tell say check checked
        remember idea clue vouch promise guarantee quote_me hold_me trust rely determine swear
        commit comment answer_this answer_that share disclose give provide state double_check
        back_up stand_behind stand_by attest validate substantiate corroborate endorse certify
        establish recall_that positive convinced decide speak_to discuss reveal bank count_on
        take_my_word 100 buy confirming verifying stating""",
    "find": "find locate evidence record source support proof access see found",
    "harmless": """worries worry problem problems trouble bother secret surprise surprises rush need
        catch news objection* objected complaints issues paid closed resolved answered assigned
        triaged includ* cover* strings question_about_it pinned announced posted spent touched
        forget_to mystery sweat biggie stress drama fear panic hassle hurry ambiguity question
        dispute argument debate fuss kidding_you big_deal apology_needed late delay* roll_over
        expire* shared sent published public wiki forgotten needs""",
    "steady": "unchanged still same",
    "said": """says say_it said saying mention* told wrote posted_that shows showed lists listed
        quoted came_up seen saw noted going_around floating_around circulating reads displays
        whoever regarding you_mentioned""",
    "source": """per according_to thanks thank_you thx hi hey hello cc dear cheers ping contact
        check_with reach_out_to confirmed_by approved_by decided_by announced_by posted_by via try
        as_of ask""",
    "offer": """want need_anything need_the anything_else would_you_like help helps helpful shall
        let_me_know make_sense questions feel_free shout your_question that_answer this_answer
        any_other anything_more clear_things_up work_for_you sound_good happy_to useful handy send
        forward reach_out ping_me pleased glad delighted""",
    "total": """total* totalled totalling sum* combined together altogether overall all_in in_all
        all_told adds_up add_up aggregate =""",
    "result": """makes making gives giving come_to comes_to comes_out made_up_of consists_of
        consisting_of works_out amounts_to brings bringing come comes came_to""",
    "part": "subtotal sub_total partial alone so_far one_part just_for only_for",
    "including": """including includes incl of_which of_them of_those of_these out_of across
        made_up_of consisting_of consists_of comprising split breakdown""",
    "excluding": """excluding excludes excl not_counting not_including before_adding without minus
        not_counted leaving_out apart_from aside_from""",
    "before": "before prior_to",
    "cap": "cap capped limit allowance spend ceiling",
    "figure": """figure number amount value one info information message reply total_figure budget
        cost price owner date day vendor source_figure pick choice""",
    # Phrases that hold a cue's word without its meaning.
    "": """earlier_today earlier_this sorry_for sorry_about sorry_to apologies_for the_wait
        asked_about question_about asking_about as_requested you_requested as_expected
        as_mentioned_earlier as_i_said_earlier mentioned_earlier approved_earlier posted_earlier
        if_you if_anything if_anyone if_needed if_that_helps if_it_helps if_there if_useful
        might_want may_want do_not_forget do_not_hesitate not_only no_doubt without_a_doubt
        without_doubt believe_it_or_not no_more_no_less no_more_,_no_less not_a_penny_more
        not_a_cent_more not_a_dollar_more up_to_date follow_up once_again in_may of_may your_request
        this_time_around double_checked not_wait you_may you_might may_have_seen might_have_seen
        you_could no_idea_why other_questions any_other among_other each_other rounding_up
        were_wondering you_wondering if_something let_you_know so_you_know""",
    "value": VALUE,
    "item": ITEM,
}


def _forms(entry: str) -> list[str]:
    if not entry.endswith("*"):
        return [entry]
    stem = entry[:-1]
    return [stem + ending for ending in ("", "e", "s", "es", "ed", "ing", "ly", "led")]


def _index() -> tuple[dict[str, str], dict[tuple[str, ...], str]]:
    words, phrases = {"\n": "stop"}, {}
    for cue, entries in _CLASSES.items():
        for entry in entries.split():
            if "_" in entry:
                phrases[tuple(entry.split("_"))] = cue
            else:
                words.update(dict.fromkeys(_forms(entry), cue))
    return words, phrases


CUES, PHRASES = _index()
CITING = frozenset(
    """confirmed announced posted said wrote sent approved updated post message note email thread
    update announcement comment memo""".split()
)
"""Before "on", "of" or "from", these make a day the date of a source."""
CONTENT = frozenset({"", "truth", "role", "harmless", "settles", "figure"})
"""Classes whose words can describe what a number counts: "9 new hires"."""
PHRASE_OPENINGS = {phrase[:2] for phrase in PHRASES}
LONGEST_PHRASE = max(map(len, PHRASES))
