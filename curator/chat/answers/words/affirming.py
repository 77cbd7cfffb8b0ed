"""Words that state a value, and those that may stand beside it without harm."""

CLASSES = {
    # A verb that is missing here does not assert its value.
    "settles": """allocated allotted budgeted earmarked granted awarded funded priced billed
        invoiced charged fixed recorded logged counted tallied calculated computed added reached
        received collected gained attracted registered signed renewed contracted purchased ordered
        hired filled shipped delivered opened filed tracked rated classified marked tagged labelled
        labeled graded hosted located held based deployed planned slated pegged secured cleared
        okayed greenlit ratified adopted appointed named elected opted voted preferred used using
        sitting standing holding showing working meeting going coming paying getting spending
        signing sticking staying keeping launching starting happening landing totaling costing
        managed handled determined established finished netted averaged allowed permitted limited
        reported stated documented issued reissued valued sold owed needed looking_at use told_me
        earned make count counts got_it pay paid_out charge charges quoted_us classed meet meets
        lives belongs belong heading headed equal leaving leaves means given choose set_aside
        put_aside secure book allocate approve pick select agree sign receive reach hit hits land
        keep kept put puts bought took_on brought_in came_in comes_in come_in came_out owe owes ship
        launch deploy host start begin kick_off stick stay prefer finalize renew order hire add
        tally calculate track sit stands_at made met gave_us gave_it gives_us approves allows allow
        permits leave left_with have_got achieved attained accrued accumulated bagged scored
        sanctioned accepted endorsed appropriated apportioned provisioned committed designated
        nominated engaged onboarded retained standardised standardized categorised categorized
        declared assessed take bring store close offer deliver fund finish end celebrate gather
        present publish release live operate employ doing building build moving_forward_with
        proceeding proceed relying partnering partnered gathering flying travelling traveling
        convening renewing buying ordering onboarding adopting choosing picking taking_on
        rolling_out shipping deploying tracking carrying ended_with treating treat calling pulled_in
        charging billing budgeting allocating funding seeing averaging welcomed enrolled recruited
        drew generated produced yielded returned contained comprised numbered measured featured
        processed completed submitted raising released provided offered supplied guaranteed arranged
        organised organized inked sealed clinched nailed_down rubber_stamped voted_for specified
        indicated revealed identified""",
    "role": """own owns owned lead leads leading run runs running handles handling manages managing
        drives driving heads hosts hosting won wins takes took taking works suits looks_after
        looking_after in_charge responsible booked reserved scheduled owning tracks provides
        supplies maintains ours yours winner fine good set on_it volunteered open project
        responsibility job turn baby""",
    "truth": """right correct true accurate valid approved final current official confirmed latest
        actual real agreed signed_off the_case answer picked selected decided applies apply in_force
        hold holds stand locked finalized finalised authorized authorised new chose definitive
        newest effective in_effect signed_it_off locked_in go_with winning chosen""",
    "now": """now currently nowadays today finally ultimately eventually in_the_end ended_up instead
        took_over takes_over taken_over settled landed went_with going_with as_of_now these_days
        since_then at_present presently went_for opted_for settled_on ended_at end_up wound_up
        going_forward from_now this_year this_quarter this_time end_up_with ended_up_with
        gone_with""",
    "steady": "unchanged still same",
    # After "not", these deny nothing that matters.
    "harmless": """worries worry problem problems trouble bother secret surprise surprises rush need
        catch news objection* objected complaints issues paid closed resolved answered assigned
        triaged includ* cover* strings pinned announced posted spent touched forget_to mystery sweat
        biggie stress drama fear panic hassle hurry ambiguity question dispute argument debate fuss
        big_deal late delay* roll_over expire* shared sent published public wiki forgotten needs""",
    # Other people, and courtesy.
    "said": """says say_it said saying mention* told wrote posted_that shows showed lists listed
        quoted came_up seen saw noted going_around floating_around circulating reads displays
        regarding you_mentioned""",
    "source": """per according_to thanks thank_you thx hi hey hello cc dear cheers ping contact
        check_with reach_out_to confirmed_by approved_by decided_by announced_by posted_by via try
        as_of ask""",
    "offer": """want need_anything need_the anything_else would_you_like help helps helpful shall
        let_me_know make_sense questions feel_free shout your_question that_answer this_answer
        any_other anything_more clear_things_up work_for_you sound_good happy_to useful handy send
        forward reach_out ping_me pleased glad delighted makes_sense""",
    # Sums.
    "total": """total* totalled totalling sum* combined together altogether overall all_in in_all
        all_told adds_up add_up aggregate =""",
    "result": """makes making gives giving come_to comes_to comes_out works_out amounts_to brings
        bringing come comes came_to gets_you gets_us you_get""",
    "part": """subtotal sub_total partial alone so_far one_part just_for only_for by_itself
        on_its_own aside to_start_with running_total of_the_total share_is on_their_own
        by_themselves""",
    "including": """including includes incl of_which of_them of_those of_these out_of across
        made_up_of consisting_of consists_of comprising split breakdown""",
    "excluding": """excluding excludes excl not_counting not_including before_adding without minus
        not_counted leaving_out apart_from aside_from""",
    # What a value is called.
    "cap": "cap capped limit allowance spend ceiling",
    "figure": """figure number amount value one info information message reply budget cost price
        owner date day vendor choice""",
}
