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
    "but": "but however though although whereas while whilst except_that despite",
    "and": "and &",
    "so": "so therefore thus hence",
    "because": "because since after with without following once_the as_it as_the now_that",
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
    "anaphor": "that this it which those these she he they above",
    "person": "i we",
    "you": "you",
    "is": "is be been being 's equals remains stays stands sits",
    "verb": "are am has have do does will can did get gets got go goes",
    "was": "was were had",
    "preposition": "at on in for as",
    "of": "of",
    "to": "to",
    "from": "from",
    "by": "by",
    "or": "or nor / alternatively",
    "plus": "+ plus",
    "over": "over",
    "wh": "why who when where how what",
    "adverb": """just really even quite entirely completely totally very also all too ever yet
        definitely certainly exactly fully able able_to way_of way_to going_to please honestly
        simply clearly absolutely personally independently unfortunately sadly there here""",
    # Stance.
    "not": "not never no none nothing nobody neither unable nowhere hardly impossible no_way",
    "hedge": """maybe perhaps possibly probably likely presumably apparently supposedly allegedly
        reportedly arguably might may could should_be would_be ought_to must_be seem* appear*
        think thinking believe suppose reckon suspect assum* imagine hope_it hopefully either
        i_would_say would_say bet betting lean* toss_up chance chances odds possible possibility
        possibilities potentially tentative* provisional* pending depend* looks_like sounds_like
        feel_like feels_like something_like pretty_sure fairly_sure almost_certainly afaik iirc
        imo recall memory as_far_as rumor* rumour* heard hearsay word_is someone somebody claim*
        some_say some_people candidate* option options contender* shortlist* expect* hypothetical*
        for_example for_instance pretend* let_'s_say in_theory prob subject_to awaiting tbc tbd
        fairly_certain pretty_certain fairly_confident pretty_confident might_have would_have""",
    "doubt": """guess* guesstimate unsure uncertain unclear unconfirmed unverified doubt* dunno idk
        hunch gut speculat* who_knows coin_flip flip_a_coin stab shot_in_the_dark grain_of_salt
        pinch_of_salt could_be_wrong might_be_wrong may_be_wrong top_of_my_head from_memory
        conflicting take_your_pick hard_to_say hard_to_tell no_comment making_that_up made_that_up
        made_it_up decline_to refuse_to rather_not correct_me""",
    "if": "if whether unless assuming provided_that supposing",
    "bound": """more_than less_than fewer_than greater_than higher_than lower_than larger_than
        smaller_than bigger_than at_least at_most under below beyond exceed* upwards_of
        north_of south_of in_excess_of shy_of short_of between about around roughly approx
        approximately circa ca nearly almost near close_to ballpark somewhere ~ < > ± minimum
        min no_more_than no_less_than not_more_than not_less_than no_later_than as_much_as as_many_as
        as_high_as as_low_as as_little_as starting_at starts_at in_the_region_of order_of within
        neighborhood neighbourhood half twice double triple times later_than earlier_than""",
    "up_to": "up_to",
    "loose": """or_so or_more or_less or_higher or_lower or_above or_below or_fewer or_later
        or_earlier or_thereabouts or_something give_or_take ish and_up and_change and_counting
        more_or_less range ranges ranging at_the_least at_the_very_least at_the_most at_minimum
        at_the_latest at_the_earliest at_best at_worst tops upper_bound lower_bound +_/_-""",
    "difference": "more less fewer higher lower extra cheaper difference saving savings",
    "draft": """draft* old older original initial previous prior former earlier early outdated stale
        obsolete legacy preliminary proposal* propos* suggest* estimat* forecast* placeholder
        request requested requesting ask asked_for asking_for wanted pitched floated first_pass
        first_plan first_choice first_pick first_version first_figure first_number prev ex
        out_of_date runner_up second_choice backup fallback alternative considered historical
        projection projected opening_offer wishlist unapproved""",
    "former": """previously originally initially formerly used_to last_year last_quarter last_time
        at_first at_one_point back_then once until as_before in_the_past started_at started_as
        started_out began_at a_year_ago last_cycle last_fiscal_year thought""",
    "wrong": """wrong incorrect false untrue inaccurate invalid mistake* error erroneous typo bogus
        nonsense myth lie misprint reject* declin* denied deny vetoed overruled cancel* scrap*
        scrapped dropped ditched abandon* withdrawn withdrew rescind* revok* retract* void*
        supersed* replaced overridden overturned reversed expired deprecated retired ruled_out
        turned_down shot_down struck off_the_table fell_through no_longer anymore any_more ignor*
        disregard* forget discard* lost loses pulled_out backed_out stepped_down stepped_back
        handed_off eliminated axed killed nixed shelved dead gone anything_but anyone_but except
        other_than far_from excluded refused misread misspoke mistyped mixed_up fake scratch""",
    "retract": """scratch_that strike_that take_that_back take_it_back taking_that_back never_mind
        nevermind nvm just_kidding kidding jk joking belay_that cancel_that forget_that forget_it
        ignore_that ignore_this ignore_me disregard_that spoke_too_soon on_second_thought
        on_second_thoughts i_retract i_withdraw stand_corrected forget_i forget_what or_not psych
        yeah_right as_if delete_that undo_that""",
    "slip": "oops whoops my_bad my_mistake my_error wait hold_on hang_on nope nah",
    "correction": """sorry apologies actually correction edit update i_mean i_meant make_that rather
        er err erm in_fact turns_out correcting rechecked rechecking on_reflection""",
    "change": """chang* mov* revis* cut raised lowered reduc* increas* decreas* bump* trimmed switch*
        shift* push* reschedul* updated amend* adjust* corrected went grew rose fell hand* passed
        transferred reassigned upgraded downgraded escalated revert* negotiated renegotiated
        then later back down up relocated migrated slipped postponed brought swapped budged""",
    "now": """now currently nowadays today finally ultimately eventually in_the_end ended_up
        instead took_over takes_over taken_over settled landed went_with going_with""",
    "truth": """right correct true accurate valid approved final current official confirmed latest
        actual real agreed signed_off the_case answer chosen picked selected decided applies apply
        in_force hold holds stand locked finalized finalised authorized authorised new""",
    "know": """sure certain confident know knowing confirm verify verified tell say check checked
        remember idea clue vouch promise guarantee quote_me hold_me trust rely determine swear
        commit comment answer_this answer_that share disclose give provide state double_check""",
    "find": "find found locate see evidence record source support proof access",
    "harmless": """worries worry problem problems trouble bother secret surprise surprises
        rush need needs catch news objection* objected complaints issues paid closed resolved
        answered assigned triaged includ* cover* strings question_about_it pinned
        announced posted spent touched forget_to mystery sweat biggie stress drama""",
    "steady": "unchanged still same",
    "said": """says say_it said saying mention* told wrote posted_that shows showed lists listed
        quoted came_up seen saw thinks noted""",
    "source": """per according_to thanks thank_you thx hi hey hello cc dear cheers ping contact
        check_with reach_out_to confirmed_by approved_by decided_by announced_by posted_by via""",
    "offer": """want need_anything need_the anything_else would_you_like help helps helpful shall
        let_me_know make_sense questions feel_free shout""",
    "total": """total* totalled totalling sum* combined together altogether overall all_in in_all
        all_told adds_up add_up aggregate =""",
    "result": "makes making gives giving come_to comes_to comes_out",
    "part": "subtotal sub_total partial alone so_far one_part just_for only_for",
    "including": "including includes incl of_which of_them of_those of_these out_of across",
    "excluding": "excluding excludes excl not_counting not_including before_adding",
    "before": "before",
    "cap": "cap capped limit allowance spend ceiling",
    "figure": "figure number amount value count one info information message reply",
    # Phrases that hold a cue's word without its meaning.
    "": """earlier_today earlier_this sorry_for sorry_about sorry_to apologies_for the_wait
        asked_about question_about asking_about as_requested you_requested as_expected
        as_mentioned_earlier as_i_said_earlier mentioned_earlier approved_earlier posted_earlier
        if_you if_anything if_anyone if_needed if_that_helps if_it_helps if_there if_useful
        might_want may_want do_not_forget do_not_hesitate not_only no_doubt without_a_doubt
        without_doubt believe_it_or_not no_more_no_less no_more_,_no_less not_a_penny_more
        not_a_cent_more not_a_dollar_more up_to_date follow_up once_again in_may of_may
        your_request this_time_around double_checked""",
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
PHRASE_OPENINGS = {phrase[:2] for phrase in PHRASES}
LONGEST_PHRASE = max(map(len, PHRASES))
