from bisect import bisect_right
from pathlib import Path

import pytest

from finnum.documents.boilerplate import remove_boilerplate
from finnum.documents.schema import Turn
from finnum.documents.turns import complete_turns, find_turns, is_operator

CASES_DIRECTORY = Path(__file__).parents[1] / "inputs" / "cases"
RULE = "-" * 40
SCRIPT = [
    ("Operator", "Welcome to the call."),
    ("executive", "Good morning. We expect revenue of $5 billion."),
    ("Operator", "Our first question comes from Tom Hale."),
    ("analyst", "We expect a margin of 45%. Is that fair?"),
    ("executive", "We expect a margin of 48%."),
]
CFO = "Chief Financial Officer"
#: The templates of the operator's, the executive's and the analyst's headings.
LAYOUTS = {
    "motley fool": ("Operator\n\n", f"Ann Reed -- {CFO}\n\n", "Tom Hale -- Birch -- Analyst\n\n"),
    "unspaced dash": ("Operator\n\n", f"Ann Reed--{CFO}\n\n", "Tom Hale--Analyst\n\n"),
    "empty company": ("Operator\n\n", f"Ann Reed—{CFO}\n\n", "Tom Hale -- -- Analyst\n\n"),
    "company only": ("Operator\n\n", f"Ann Reed – {CFO}\n\n", "Tom Hale -- Birch\n\n"),
    "refinitiv": (
        "Operator\n",
        f"Ann Reed - Norvik Corp - {CFO}\n",
        "Tom Hale - Birch, Research Division - MD\n",
    ),
    "factset": (
        "Operator: ",
        f"{'.' * 30}\nAnn Reed\n{CFO}, Norvik, Inc. A\n",
        f"{'.' * 30}\nTom Hale\nBirch Markets, Inc. Q\n",
    ),
    "streetevents": (
        f"{RULE}\nOperator    [1]\n{RULE}\n",
        f"{RULE}\nAnn Reed,  Norvik Corp - {CFO}    [2]\n{RULE}\n",
        f"{RULE}\nTom Hale,  Birch - Analyst    [3]\n{RULE}\n",
    ),
    "parentheses": ("Kim (Operator): ", f"Ann Reed ({CFO}): ", "Tom Hale (Birch Partners): "),
    "role first": ("Host:", f"Ann Reed, {CFO}:", "Analyst (Tom Hale):"),
    "honorific": ("Moderator: ", f"Ms. Ann Reed - {CFO}: ", "Dr. Tom Hale: "),
    "timestamp": ("[00:01] Operator: ", f"[00:12] Ann Reed ({CFO}): ", "Tom Hale (12:30): "),
    "question prefix": ("Operator\n", f"A - Ann Reed - {CFO}\n", "Q - Tom Hale\n"),
}
TRANSFORMS = {
    "unchanged": str,
    "lower": str.lower,
    "upper": str.upper,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
}


def render_call(layout):
    headings = dict(zip(("Operator", "executive", "analyst"), LAYOUTS[layout], strict=True))
    return "".join(f"{headings[speaker]}{speech}\n\n" for speaker, speech in SCRIPT)


def get_turn(source, phrase):
    """Return the turn that contains the first occurrence of `phrase`."""
    text = remove_boilerplate(source).text
    turns = find_turns(text)
    return turns[bisect_right([turn.start for turn in turns], text.index(phrase)) - 1]


def get_speaker_turns(source):
    turns = find_turns(remove_boilerplate(source).text)
    return [turn for turn in turns if turn.speaker and not is_operator(turn)]


def assert_script_turns(source):
    turns = get_speaker_turns(source)
    assert [(turn.speaker.title(), turn.section, turn.for_company) for turn in turns] == [
        ("Ann Reed", "remarks", True),
        ("Tom Hale", "qa", False),
        ("Ann Reed", "qa", True),
    ]
    assert turns[0].role.title() == turns[2].role.title() == CFO


@pytest.mark.parametrize("transform", TRANSFORMS.values(), ids=TRANSFORMS)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_layout_gives_speakers_roles_and_sections(layout, transform):
    assert_script_turns(transform(render_call(layout)))


@pytest.mark.parametrize("transform", [str, str.lower, str.upper])
@pytest.mark.parametrize(
    "layout",
    ["motley fool", "unspaced dash", "refinitiv", "streetevents", "parentheses", "honorific"],
)
def test_single_line_gives_the_same_turns(layout, transform):
    assert_script_turns(transform(" ".join(render_call(layout).split())))


@pytest.mark.parametrize(
    ("file_name", "phrase", "speaker", "for_company"),
    [
        ("read-honorific-management-list.txt", "$620", "Owen Pryce", True),
        ("read-host-label.txt", "$620", "Meera Kolhe", True),
        ("read-host-label.txt", "44%", "Dev Ranade", False),
        ("read-name-and-title.txt", "$300", "Lee Wong", True),
        ("read-participants-list.txt", "$5", "Ann Reed", True),
        ("read-participants-list.txt", "45%", "Tom Hale", False),
        ("read-single-line.txt", "$5", "Jane Doe", True),
        ("read-single-line.txt", "10%", "John Roe", False),
        ("read-speaker-colon.txt", "Projected", None, False),
        ("read-speaker-colon.txt", "$1.5", "Ida Renn", False),
        ("read-speaker-double-hyphen.txt", "$310", "Ansel Quill", True),
        ("read-streetevents.txt", "45%", "Tom Hale", False),
        ("read-streetevents.txt", "48%", "Ann B. Reed", True),
        ("read-text-before-participants.txt", "$5", None, True),
    ],
)
def test_regression_file(file_name, phrase, speaker, for_company):
    turn = get_turn((CASES_DIRECTORY / file_name).read_text("utf-8"), phrase)
    assert (turn.speaker, turn.for_company) == (speaker, for_company)


@pytest.mark.parametrize(
    "participants",
    [
        f"Executives\nAnn Reed - {CFO}\nAnalysts\nTom Hale - Birch",
        f"Company Participants\n* Ann B. Reed\n  {CFO}\nOther Participants\n* Tom Hale\n  Birch",
        f"MANAGEMENT: MS. ANN REED – {CFO}\nANALYSTS: MR. TOM HALE – BIRCH",
        f"Call participants\n{CFO} — Ann Reed\nAnalyst — Tom Hale",
        f"C O R P O R A T E  P A R T I C I P A N T S\nAnn Reed, {CFO}\nAnalysts\nTom Hale, Birch",
    ],
)
def test_participant_list_gives_roles_and_sides(participants):
    speeches = "Ann Reed\nWe expect $5.\nTom Hale\nWe model 45%.\nAnn Reed\nWe expect 48%."
    assert_script_turns(f"{participants}\nPresentation\n{speeches}")


def test_company_is_removed_from_names_that_share_it():
    source = "Ann Reed Norvik Group, Inc. - CFO\nHi.\nLee Wong Norvik Group, Inc. - CEO\nHi."
    assert [turn.speaker for turn in get_speaker_turns(source)] == ["Ann Reed", "Lee Wong"]


@pytest.mark.parametrize(
    ("source", "for_company"),
    [
        ("Ann Reed: We did well.\nTom Hale: We model 45%. Do you agree?\nAnn Reed: No.", False),
        ("Q: We model 45%. Is that fair?\nA: We expect more.", False),
        ("Speaker 0: Our first question is from Tom.\nSpeaker 1: Hi. We model 45%.", False),
        ("Ann Reed -- CFO\nHello.\nQ&A\nOperator\nTom Hale.\nTom Hale\nWe model 45%.", False),
        ("Ann Reed: Hello.\nOperator: Lee Wong is next.\nLee Wong: We expect 45%.", True),
        (
            "Operator\nThe next question is from Tom Hale.\nTom Hale -- CEO\nIs 45% your goal?",
            False,
        ),
        (
            "Ann Reed: Hello.\nOperator: That concludes the questions.\nLee Wong: We see 45%.",
            True,
        ),
        ("Lee Wong -- Analyst, Investor Relations\nHello. We expect 45%.", True),
        ("Lee Wong -- Analyst\nHello. " + "We grew our sales. " * 5 + "We expect 45%.", True),
    ],
    ids=[
        "no operator",
        "question label",
        "numbered speaker",
        "name-only introduction",
        "next presenter",
        "founder of a research firm",
        "closing remarks",
        "investor relations",
        "mislabeled executive",
    ],
)
def test_side_is_inferred_from_context(source, for_company):
    assert get_turn(source, "45%").for_company is for_company


@pytest.mark.parametrize("transform", [str, str.lower, str.upper])
@pytest.mark.parametrize(
    "introduction",
    [
        "Our first question comes from Tom Hale with Birch.",
        "We'll take our next question from Tom Hale.",
        "We'll go next to Tom Hale with Birch.",
        "Tom Hale, your line is open.",
        "Our next caller is Tom Hale.",
        "The next questioner will be Tom Hale.",
        "We will next go with Tom Hale from Birch.",
    ],
)
def test_unlabeled_questions_are_not_for_company(introduction, transform):
    source = transform(
        f"We expect revenue of $5 billion. {introduction} Hi, how are you? We expect 45% growth. "
        "Is that fair? Sure. We expect 48% growth. Got it. We model capex of $7 million. "
        "Can you confirm that? Yes. We plan on $9 million."
    )
    turns = [get_turn(source, phrase) for phrase in ("$5", "45%", "48%", "$7", "$9")]
    assert [turn.for_company for turn in turns] == [True, False, True, False, True]
    assert [turn.section for turn in turns] == ["remarks", "qa", "qa", "qa", "qa"]


@pytest.mark.parametrize(
    "lead_in",
    [
        "To your first question, from a margin perspective we are fine.",
        "That was the last question from the investor day.",
        "Let me move next to our outlook for the year.",
    ],
)
def test_reference_to_a_question_is_no_introduction(lead_in):
    assert find_turns(f"{lead_in} We expect 45%. Why is that so?") == [Turn(0)]


def test_answer_inside_the_operator_turn_is_for_company():
    answer = "Sure. " + "We invest in our stores. " * 50 + "We expect 48%."
    source = f"Ann Reed -- CFO\nHello.\nQ&A\nOperator\nTom Hale, Birch. Is 45% fair? {answer}"
    assert not get_turn(source, "45%").for_company
    assert get_turn(source, "48%").for_company


@pytest.mark.parametrize(
    ("preamble", "for_company"),
    [
        ("REFINITIV STREETEVENTS\nOVERVIEW:\nCo. expects $7b.\nPRESENTATION", False),
        ('TAKEAWAYS\nRevenue -- $7 billion.\nRISKS\nReed said, "we see risks."', False),
        ("Revenue: We see $7 billion.\nFull Conference Call Transcript", False),
        ("Call participants\nCFO — Ann Reed\nSummary\nManagement expects $7 billion.", False),
        ("Overview\nWe expect $7 billion.\nCall participants\nAnn Reed\nPresentation", True),
        ("Norvik expects $7 billion.\nCall participants\nAnn Reed\nPresentation", True),
    ],
)
def test_only_a_vendor_summary_is_excluded(preamble, for_company):
    source = f"{preamble}\n{render_call('motley fool')}"
    assert get_turn(source, "$7").for_company is for_company
    assert get_turn(source, "$5").for_company


@pytest.mark.parametrize(
    "ending",
    [
        "Business Update\n\nNet sales: up 5%.\nKey Items: none.",
        "Summary\n\nNorvik expects $5 billion.",
        "Ann Reed, Vice President, Investor Relations\n(555) 010-0100\n\nWe sell valves.",
        'Ann Reed, Chief Executive Officer:\n"We had a good quarter."',
        "Sincerely,\nAnn Reed\nChief Executive Officer\n\nWe use non-GAAP measures.",
        "Cloud Platform: We grew.\n\nCloud Platform: We expect more.",
    ],
)
def test_press_release_has_no_speakers(ending):
    body = "Norvik today reported its results for the quarter. " * 8
    assert find_turns(f"Norvik Reports Results\n\n{body}\n\n{ending}") == [Turn(0)]


@pytest.mark.parametrize("transcript", ["\nHello. We see $5.", " Ann Reed, CFO: Hello. We see $5."])
def test_summary_above_an_unlabeled_or_single_line_transcript_is_excluded(transcript):
    source = f"Takeaways: Sales of $7 are expected. Full Conference Call Transcript{transcript}"
    assert not get_turn(source, "$7").for_company
    assert get_turn(source, "$5").for_company


def test_repeated_section_title_is_no_speaker():
    assert find_turns("Current Report\n\nWe sell valves.\n\nCurrent Report\n\nWe grew.") == [
        Turn(0)
    ]


def test_heading_on_the_first_line_needs_no_first_person():
    assert get_turn("Ann Reed -- CFO\n\nSales will be $5.", "$5").speaker == "Ann Reed"


def test_complete_turns_fills_in_sections_roles_and_sides():
    text = "We did well. Do you see 45%? We see 48%."
    turns = [Turn(0, "Ann Reed", "CFO"), Turn(13, "Tom Hale", "Analyst"), Turn(29, "Ann Reed")]
    assert complete_turns(text, turns)[1:] == [
        Turn(0, "Ann Reed", "CFO", "remarks"),
        Turn(13, "Tom Hale", "Analyst", "qa", for_company=False),
        Turn(29, "Ann Reed", "CFO", "qa"),
    ]
