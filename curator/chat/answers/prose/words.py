"""The reader's vocabulary. Each word or phrase has one tag, and the rules speak only of tags.

An underscore joins a phrase, and `stem*` stands for the stem's regular forms.
"""

TAGS = {
    # What parts one clause from the next.
    "STOP": ". ! ;",
    "ASK": "?",
    "COMMA": ", )",
    "COLON": ": |",
    "DASH": "— - (",
    "BUT": "but however though although whereas despite",
    "AND": "and &",
    "SO": "so therefore thus hence",
    "BECAUSE": "because since after following while now_that once_the as_it as_the",
    "INSTEAD": """instead_of rather_than as_opposed_to in_place_of replaces replacing supersedes
        superseding overrides overriding vs versus compared_to compared_with unlike beat beats
        beating won_over took_over_from takes_over_from taking_over_from succeeds succeeded ahead_of
        against over_from reversing undoing overturning""",
    "NEXT": """replaced_by replaced_with superseded_by overridden_by lost_to lost_out_to became ->
        in_favor_of in_favour_of gave_way_to succeeded_by swapped_for handed_over_to""",
    # Grammar.
    "THE": "the our your their my his her its a an some any 's",
    "IT": "that this it which those these she he they the_above",
    "ME": "i we you",
    "IS": "is are am be been being remains stays equals would_be_the that_would_be",
    "WAS": "was were had",
    "DO": "has have do does will can did get gets got go goes should must",
    "AT": "at on in for as of with",
    "BY": "by",
    "TO": "to",
    "FROM": "from",
    "OR": "or nor / alternatively",
    "PLUS": "+ plus",
    "OVER": "over",
    "WHO": "why who when where how what",
    "ONLY": "only just merely",
    "ALSO": "also too as_well",
    "UNTIL": "until till before prior_to",
    # Stating.
    "STATE": """allocat* budgeted earmarked grant* award* fund* priced billed invoiced charg* fixed
        recorded logged counted tallied calculated add* reach* receiv* collected gained register*
        sign* renew* order* hir* filled ship* deliver* open opened filed track* rated classified
        marked host* located held based deploy* planned slated secur* adopt* appointed named voted
        us* sit* sitting hold* work* meet* going coming pay* getting spend* stick* staying keep*
        kept launch* start* happen* land* cost* manag* handl* set finish* allow* limited report*
        issued sold owe* need* make* made count* liv* belong* bought put capped own* lead* run*
        running driv* won wins take* took taking book* reserv* schedul* responsible in_charge
        looks_after looking_after provid* maintain* clos* paid assigned cover* found leav* left_with
        means brought_in came_in comes_in volunteered committed accept* allot allotted creat* hit
        scored affected inherited set_up established organis* organiz* arranged quoted_us totaling
        earned raising provisioned comprised contained drew complet* submitted resolved processed
        enrolled recruited onboard* purchased contracted retained adopted elected preferred okayed
        cleared tagged labelled labeled released posted_as""",
    "TRUE": """right correct true accurate valid approv* final current official confirmed latest
        actual real signed_off answer pick* select* decided applies apply in_force stand* locked
        finalized finalised authorized authorised new chose chosen choose newest go_with effective
        in_effect winner winning still unchanged agre* greenlit finalise definitive""",
    "NOW": """now currently nowadays today finally ultimately eventually in_the_end ended_up instead
        took_over takes_over taken_over settled went_with going_with these_days this_year
        this_quarter this_time going_forward opted_for""",
    "CHANGE": """chang* mov* revis* cut cutting rais* lowered reduc* increas* decreas* bump* trimmed
        switch* shift* push* reschedul* updated amend* adjust* corrected grew rose fell hand* passed
        transferred reassigned upgraded downgraded escalated revert* negotiated renegotiated went
        gone relocated migrated slipped postponed brought extend* knocked climbed jumped scaled
        lifted expand* topped_up upped boosted slashed modifi* alter* shrank swapped_to promoted""",
    "SAID": """says said saying mention* told wrote show* lists listed quot* came_up seen saw noted
        going_around floating_around circulating reads showing""",
    "SOURCE": """per according_to ping contact ask try check_with reach_out_to confirmed_by
        approved_by decided_by posted_by via as_of regarding you_may_see you_might_see may_have_seen
        might_have_seen you_may_have_seen you_might_have_seen you_mentioned you_quoted you_wrote""",
    "GREET": "thanks thank_you hi hey hello cc dear cheers",
    "POST": "post message note email announcement comment",
    "OFFER": """if_you if_anything if_anyone if_needed if_that_helps if_it_helps if_there if_useful
        if_something let_me_know feel_free hope_this hope_that""",
    "FIGURE": "figure* number* amount* value* one info information budget price",
    # Sums.
    "TOTAL": """total* totalled totalling sum* combined together altogether overall all_in in_all
        adds_up add_up = come_to comes_to came_to comes_out works_out amounts_to makes gives""",
    "PART": """subtotal partial alone so_far aside by_itself on_its_own excluding excludes
        not_counting before_adding leaving_out of_the_total without 's_share share_is part_of
        one_part is_extra not_including on_top only_for just_for""",
    "AMONG": "including includes out_of across made_up_of split consisting_of",
    "SHARE": "of_which of_them of_those of_these of_that of_it",
    "DELTA": """more less fewer higher lower extra cheaper difference saving* bigger larger
        smaller short""",
    # Dismissing.
    "NOT": "not never no none nothing nobody neither unable nowhere hardly",
    "WRONG": """wrong incorrect false untrue inaccurate invalid mistake* mistaken error typo bogus
        nonsense reject* declin* denied vetoed overruled cancel* scrap* scrapped dropped ditched
        abandon* withdrawn withdrew rescind* revok* void* supersed* replaced overridden overturned
        reversed expired deprecated retired ruled_out turned_down turned_it_down shot_down struck
        off_the_table fell_through no_longer anymore ignor* disregard* forget discard* lost
        pulled_out backed_out stepped_down handed_off handed_over eliminated axed shelved fired
        anything_but anyone_but except other_than far_from excluded refus* misread misspoke mistyped
        mixed_up miscounted miscalculated confused quit resigned passed_on passed_over said_no
        decided_against voted_against voted_down is_off was_off way_off is_out has_left left_the
        came_second predat* moved_off moved_on away_from too_expensive too_high too_low unlikely
        would_have failed stopped ceased avoid* swapped made_up withheld handed_it_off anywhere_but
        got_the_axe knocked_back unsuccessful withdraw misreading mixed_it_up 's_out moved_it_off
        passed_it_on dismiss* lapsed terminated is_history loser left_behind having_left has_ended
        too_many too_few too_much too_small too_big any_day_but everything_but pushed_back_on
        erroneous misprint myth fake discontinued called_off dropped_out walked_away stepped_back
        stepped_away gave_up departed killed overstat* understat* not_the_case misquoted
        misremembered moved_away ruling_out undid undone""",
    "OLD": """draft* old older original initial previous prior former earlier early outdated stale
        obsolete legacy preliminary proposal* propos* suggest* estimat* forecast* placeholder
        request* asked_for asking_for wanted pitched floated first out_of_date runner_up backup
        fallback second_choice alternative considered historical projection projected unapproved
        shortlisted unofficial discussed hoped predecessor interim the_ask our_ask previously
        originally initially formerly used_to last_year last_quarter last_time at_one_point
        back_then in_the_past started_at started_as started_out thought at_the_time had_been
        started_with years_ago back_when 's_predecessor ancient pencilled penciled frontrunner
        suggestion* began_at was_going were_going was_meant was_planned earliest oldest prev ex
        opening_offer last_cycle briefly temporarily""",
    "AGO": "last_week last_month yesterday ago last_sprint last_night back_in",
    "RETRACT": """scratch_that strike_that take_that_back take_it_back taking_that_back take_back
        never_mind nevermind nvm kidding jk joking cancel_that forget_that forget_it forget_i
        forget_what ignore_that ignore_this ignore_me ignore_my disregard_that disregard_my
        spoke_too_soon second_thought* retract* i_withdraw stand_corrected or_not yeah_right as_if
        scrap_that changed_my_mind i_lied belay_that take_this_back took_that_back disregard_this
        ignore_what change_my_answer false_alarm delete_that""",
    "SLIP": "oops whoops my_bad my_mistake my_error wait hold_on hang_on nope nah excuse_me",
    "REDO": """actually correction i_mean i_meant make_that rather in_fact turns_out recheck*
        on_reflection on_closer second_look let_me_correct let_me_check checked_again checking_again
        looking_again recount* should_have_said upon_closer further_review just_realised
        just_realized try_again try_that_again edit_: update_: edit_- update_-""",
    "SORRY": "sorry apologies oh ah hmm hm argh er",
    # Leaving open.
    "MAYBE": """maybe perhaps possibly possible probably likely presumably apparently supposedly
        allegedly reportedly might may could would should_be ought_to must_be seem* appear* think*
        believ* suppos* reckon suspect assum* imagine hopefully either bet leaning chance odds
        potentially tentative* provisional* depend* looks_like sounds_like something_like afaik iirc
        pretty_sure fairly_sure almost_certainly recall memory as_far_as rumor* rumour* heard
        option* hypothetical* for_example let_'s_say in_theory subject_to awaiting pending tbc tbd
        someone somebody people_say you_said was_told my_understanding undecided expected_to claim*
        one_of wants_to plans_to yet_to waiting_on waiting_for under_review candidate* money_'s_on
        possibility assumption feeling want_to_say almost_sure people_keep according_to_some
        impression i_gather last_i signs_point let_'s_go_with arguably feel_like feels_like
        fairly_certain pretty_certain fairly_confident lean* kind_of sort_of best_guess
        to_my_knowledge i_expect expecting pretend* for_instance some_say for_approval
        needs_approval
        under_discussion under_consideration aiming hoping on_the_table in_the_running recommend*
        reviewing starting_point""",
    "IF": "if whether unless assuming provided_that",
    "DOUBT": """guess* unsure uncertain unclear unconfirmed unverified doubt* dunno idk hunch gut
        speculat* who_knows stab shot_in_the_dark grain_of_salt top_of_my_head conflicting disputed
        take_your_pick hard_to_say hard_to_tell making_that_up made_that_up made_it_up rather_not
        correct_me i_forget need_to_check need_to_verify need_to_confirm please_verify debated
        please_confirm to_be_confirmed still_checking up_in_the_air disagree* contradict* shrug
        thinking_face wonder* double_check worth_checking no_guarantees punt not_quote_me
        says_otherwise hold_off from_memory no_information thin_air double-check not_answer
        not_have_access misremembering no_telling questionable ambiguous refuse_to_say decline_to
        pinch_of_salt coin_flip at_random guesstimate should_check should_verify needs_checking
        still_looking may_have_changed might_have_changed""",
    "KNOW": """sure certain confident know knowing confirm verify verified tell say check checked
        remember idea clue vouch promise guarantee quote_me hold_me trust rely determine swear
        establish stand_behind count_on looked state comment_on""",
    "FIND": "find locate evidence record source proof access see",
    "OTHER": "other others another different separate unrelated rest else newer later recent",
    "BOUND": """more_than less_than fewer_than greater_than higher_than lower_than at_least at_most
        below above beyond exceed* upwards_of north_of south_of in_excess_of shy_of short_of between
        about around roughly approx approximately circa nearly almost near close_to ballpark
        somewhere anywhere ~ < > ± ≤ ≥ minimum no_more_than no_less_than as_much_as as_many_as
        as_high_as as_low_as starting_at starts_at within just_over max maximum approaching
        fraction_of in_the_region ballpark_of closer_to under or_equal_to larger_than smaller_than
        bigger_than later_than earlier_than no_later_than surpass* topped upper minus""",
    "LOOSE": """or_so or_more or_less or_higher or_lower or_above or_below or_fewer or_later ish
        or_earlier or_thereabouts or_something give_or_take and_up and_upwards and_change range*
        and_counting more_or_less at_minimum at_the_latest at_the_earliest at_best tops low_end
        high_end plus_or_minus rough approximate at_the_very_least at_a_minimum at_the_least
        at_the_most or_over or_under or_after or_before at_the_outside lower_limit upper_limit
        and_above and_over and_beyond onwards thereabouts rounded in_the_area""",
    "SCALE": """times × ÷ ^ doubl* tripl* twice half halved squared in_thousands in_millions
        in_billions in_hundreds in_cents thousands millions billions multiply multiplied divid*""",
    # Dropped before the rules run: adverbs, and set phrases that do not mean what their words do.
    "": """really even quite entirely completely totally very all ever yet definitely certainly
        exactly fully able_to please honestly simply clearly absolutely unfortunately there here
        already then earlier_today earlier_this sorry_for sorry_about sorry_to apologies_for
        the_wait asked_about asking_about question_about as_requested you_requested as_expected
        might_want may_want not_forget not_hesitate not_only no_doubt without_a_doubt no_problem
        no_worries believe_it_or_not up_to_date in_may of_may double_checked may_have might_have
        you_may you_might would_you would_like were_wondering you_asked_for as_discussed not_wait
        as_of_now should_be_able not_a_secret no_secret first_quarter first_half first_floor
        your_request under_the need_to_wait""",
}
_ENDINGS = ("", "e", "s", "es", "ed", "ing", "ly", "led")


def _index() -> dict[str, str]:
    entries = [(entry, tag) for tag, words in TAGS.items() for entry in words.split()]
    stems = [(entry[:-1], tag) for entry, tag in entries if entry.endswith("*")]
    return {stem + ending: tag for stem, tag in stems for ending in _ENDINGS} | dict(entries)


_TAG_OF = _index()
_OPENINGS = {tuple(entry.split("_")[:2]) for entry in _TAG_OF if "_" in entry}
_LONGEST = 1 + max(entry.count("_") for entry in _TAG_OF)


def tag_at(words: list[str], start: int) -> tuple[str, int]:
    """The tag of the longest phrase at `start`, and its length. An unknown word stays as it is."""
    if tuple(words[start : start + 2]) in _OPENINGS:
        for length in range(_LONGEST, 1, -1):
            if (phrase := "_".join(words[start : start + length])) in _TAG_OF:
                return _TAG_OF[phrase], length
    return _TAG_OF.get(words[start], words[start]), 1
