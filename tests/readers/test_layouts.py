"""One short meeting in layouts that the samples lack. The general readers have to manage each."""

import json

import pytest

from hier_summ.readers import parse_transcript

# Oskar speaks once, and Priya's last words hold a colon.
TURNS = [
    ("Priya Nair", 3, "Let's look at the launch date."),
    ("Jon Weiss", 12, "The build is late, so I'd wait."),
    ("Priya Nair", 25, "How late is it?"),
    ("Oskar Holm", 41, "About two weeks."),
    ("Jon Weiss", 62, "Then we ship in May."),
    ("Priya Nair", 75, "One thing: tell Sales by 9:30."),
]


def fields(name, start, text):
    def clock(seconds, hour=0):
        return f"{hour:02}:{seconds // 60:02}:{seconds % 60:02}"

    short = f"{start // 60}:{start % 60:02}"
    return {
        **{"name": name, "text": text, "s": start, "ms": start * 1000, "short": short, "mmss": short.zfill(5)},
        **{"hms": clock(start), "end": clock(start + 4), "day": clock(start, 14), "e": start + 4},
    }


def said(text):
    return [(u.speaker, u.start, u.text) for u in parse_transcript(text).utterances]


def laid_out(template, head="", foot="", turns=TURNS):
    return head + "".join(template.format(**fields(*turn)) for turn in turns) + foot


TIMED = {
    "time first": "{hms} {name}: {text}\n",
    "time in brackets": "[{mmss}] {name}: {text}\n",
    "time and dash": "{hms} - {name}: {text}\n",
    "time after name": "{name} [{mmss}]\n{text}\n\n",
    "time after name, one line": "{name} [{mmss}]: {text}\n",
    "time after name, no colon": "{name} ({short}) {text}\n",
    "time after one space": "{name} {short}\n{text}\n\n",
    "slack huddle": "@{name} [{short}]: {text}\n",
    "fireflies": "{name} - {mmss}\n{text}\n\n",
    "fireflies, name above time": "{name}\n{mmss}\n{text}\n\n",
    "fireflies, time after colon": "{name}: {mmss}\n{text}\n\n",
    "copied from teams": "{name}\n{s} seconds{short}\n{name} {s} seconds\n{text}\n",
    "fathom": "{short} - {name}\n  {text}\n\n",
    "gong": "{short} | {name}\n{text}\n\n",
    "descript": "[{hms}] **{name}:** {text}\n\n",
    "sonix": "{name}: [{hms}] {text}\n\n",
    "temi": "{name}:\t{mmss}\t{text}\n",
    "rev, one line": "{name}  {hms}  {text}\n",
    "word's transcribe": "{hms} {name}\n{text}\n",
    "premiere": "{hms}:00 - {end}:00\n{name}\n{text}\n\n",
    "happy scribe": "[{hms}.000] - {name}\n{text}\n\n",
    "noscribe": "{hms} --> {end} [{name}]\n{text}\n\n",
    "whisperx console": "[{hms}.000 --> {end}.000] [{name}]: {text}\n",
    "seconds": "[{s}.00s -> {e}.00s] {name}: {text}\n",
    "markdown with time": "**{name}** *({short})*\n\n{text}\n\n",
    "markdown heading": "### {name} ({mmss})\n{text}\n\n",
    "audacity labels": "{s}.000000\t{e}.000000\t{name}: {text}\n",
    "headerless tsv": "{hms}\t{name}\t{text}\n",
    "headerless csv": '{s},{e},{name},"{text}"\n',
    "srt with brackets": "1\n{hms},000 --> {end},000\n[{name}]: {text}\n\n",
    "srt with chevrons": "1\n{hms},000 --> {end},000\n>> {name}: {text}\n\n",
    "srt with styles": '1\n{hms},000 --> {end},000\n{{\\an8}}<font color="red"><i>{name}: {text}</i></font>\n\n',
    "srt, double spaced": "1\n\n{hms},000 --> {end},000\n\n{name}: {text}\n\n\n",
    "srt, no blank lines": "1\n{hms},000 --> {end},000\n{name}: {text}\n",
    "srt, name above": "1\n{hms},000 --> {end},000\n{name}:\n{text}\n\n",
    "vtt with classes": "{hms}.000 --> {end}.000 line:0\n<v.loud {name}>{text}\n\n",
    "json lines": '{{"speaker": "{name}", "start": {s}, "end": {e}, "text": "{text}"}}\n',
}
CLOCK = {
    "zoom chat": "{day} From {name} to Everyone:\n\t{text}\n",
    "zoom chat, older": "{day}\t From  {name} : {text}\n",
    "zoom chat with dates": "2025-03-04 {day} From {name} To Everyone: {text}\n",
    "messenger": "[04/03/2025, {day}] {name}: {text}\n",
    "irc": "[{day}] <{name}> {text}\n",
}
UNTIMED = {
    "parentheses": "({name}) {text}\n",
    "brackets": "[{name}] {text}\n",
    "brackets above": "[{name}]\n{text}\n\n",
    "one line": "{name}: {text} ",
    "no space": "{name}:{text}\n",
    "french spacing": "{name} : {text}\n",
    "tab after colon": "{name}:\t{text}\n",
    "tab": "{name}\t{text}\n",
    "dash": "{name} – {text}\n",
    "name above": "{name}\n{text}\n\n",
    "bullets": "- {name}: {text}\n",
    "quoted": "> **{name}**: {text}\n>\n",
    "bold": "**{name}** {text}\n\n",
    "italic": "*{name}:* {text}\n\n",
    "headings": "## {name}\n\n{text}\n\n",
}
HEADERS = [
    "Launch review\n4 March 2025, 10:15\n\n",
    "Project: Apollo\nChair: Priya Nair\nDate: 2025-03-04\nAttendees: Priya Nair, Jon Weiss\n\n",
    "Launch review\n\nAgenda:\n1. Launch date: May or June?\n2. Any other business.\n\n",
    "Agenda\n- Budget: review it\n- Hiring: two roles\n\n",
    "Attendees:\nPriya Nair\nJon Weiss\n\nAgenda:\n10:00 Welcome\n10:15 Launch\n\n",
    "Summary\nThe team moved the launch.\nJon Weiss: Will tell Sales.\n\nTranscript\n",
    "---\ntitle: Launch review\ntags: work\n---\n\n",
]


@pytest.mark.parametrize("layout", TIMED)
def test_timed_layouts(layout):
    assert said(laid_out(TIMED[layout])) == TURNS


@pytest.mark.parametrize("layout", CLOCK)
def test_times_of_day_count_from_the_first(layout):
    assert said(laid_out(CLOCK[layout])) == [(name, start - 3, text) for name, start, text in TURNS]


@pytest.mark.parametrize("layout", UNTIMED)
def test_untimed_layouts(layout):
    assert said(laid_out(UNTIMED[layout])) == [(name, None, text) for name, _, text in TURNS]


@pytest.mark.parametrize("layout", [*TIMED, *UNTIMED])
def test_two_turns_are_enough(layout):
    if layout not in ("dash", "name above", "headings"):  # as likely to be prose, until the names recur
        found = said(laid_out((TIMED | UNTIMED)[layout], turns=TURNS[:2]))
        assert found == [(name, start if layout in TIMED else None, text) for name, start, text in TURNS[:2]]
    else:
        assert {speaker for speaker, _, _ in said(laid_out(UNTIMED[layout], turns=TURNS[:2]))} == {None}


@pytest.mark.parametrize("head", HEADERS)
@pytest.mark.parametrize("layout", ["{name}: {text}\n", "{name}  {short}\n{text}\n\n", "[{hms}] {name}: {text}\n"])
def test_headers_and_footers_are_not_speech(layout, head):
    foot = "\nAction items:\n- Jon Weiss: tell Sales\n\nEnd of transcript\n"
    assert said(laid_out(layout, head, foot)) == said(laid_out(layout))


@pytest.mark.parametrize(
    "names",
    [
        ("priya", "jon", "oskar"),
        ("priya.nair", "jon_w", "oskar42"),
        ("田中", "佐藤", "鈴木"),
        ("Мария Иванова", "Пётр", "Оскар"),
        ("ليلى", "عمر", "سارة"),
        ("प्रिया", "जॉन", "ओस्कर"),
        ("A", "B", "C"),
        ("Speaker 1", "Speaker 2", "Speaker 10"),
        ("Nair, Priya", "Weiss, Jon (Sales)", "Holm, Oskar"),
        ("Priya (she/her)", "Jon van der Berg", "Dr. Oskar Holm Jr."),
        ("Interviewer", "Respondent", "THE CLERK"),
        ("Priya", "jon", "Oskar’s iPhone"),
        ("priya@example.org", "+44 7700 900123", "Meeting Room 2"),
    ],
)
@pytest.mark.parametrize(
    "layout", ["{name}: {text}\n", "{name}  {short}\n{text}\n\n", "{hms}.000 --> {end}.000\n{name}: {text}\n\n"]
)
def test_names_of_many_shapes(layout, names):
    renamed = dict(zip(("Priya Nair", "Jon Weiss", "Oskar Holm"), names, strict=True))
    turns = [(renamed[name], start, text) for name, start, text in TURNS]
    assert [(name, text) for name, _, text in said(laid_out(layout, turns=turns))] == [(n, t) for n, _, t in turns]


@pytest.mark.parametrize(
    ("head", "row"),
    [
        ("Speaker;Start Time;Transcript\n", "{name};{s},0;{text}\n"),
        ("sep=;\nTEXT;NAME;START_MS\n", "{text};{name};{ms}\n"),
        ("Launch review,,\n,,\nTime,Who,Text\n", '{short},{name},"{text}"\n,,\n'),
        ("speaker,start,text\n", "{name},{s},{text}\n"),
        ("speaker;start (s);text\n", "{name};{s}.000;{text}\n"),
        ("Sprecher;Zeit;Beitrag\n", "{name};{hms};{text}\n"),
        (",speaker,start (s),duration,text\n", '0,{name},{s},4,"{text}"\n'),
        ("Timestamp\tSpeaker\tText\n", "{mmss} - {end}\t{name}\t{text}\n"),
        ("| Time | Speaker | Text |\n|---|---|---|\n", "| {mmss} | **{name}** | {text} |\n"),
    ],
)
def test_tables(head, row):
    assert said(laid_out(row, head)) == TURNS


def timed_words(start, text):
    return [(word, start + index / 2, start + index / 2 + 0.5) for index, word in enumerate(text.split())]


def google():
    def words(speaker, start, text):
        return [
            {"word": w, "startTime": f"{a}s", "endTime": f"{b}s", **speaker} for w, a, b in timed_words(start, text)
        ]

    results = [{"alternatives": [{"transcript": text, "words": words({}, start, text)}]} for _, start, text in TURNS]
    tagged = [word for name, start, text in TURNS for word in words({"speakerTag": name}, start, text)]
    return {"results": [*results, {"alternatives": [{"words": tagged}]}]}


def speechmatics():
    return {
        "results": [
            {"type": kind, "start_time": a, "end_time": b, "alternatives": [{"content": part, "speaker": name}]}
            for name, start, text in TURNS
            for word, a, b in timed_words(start, text)
            for kind, part in (("word", word.rstrip(".?")), ("punctuation", word[len(word.rstrip(".?")) :]))
            if part
        ]
    }


def elevenlabs():
    words = [
        {"text": part, "type": kind, "start": a, "end": b, "speaker_id": name}
        for name, start, text in TURNS
        for word, a, b in timed_words(start, text)
        for kind, part in (("word", word), ("spacing", " "))
    ]
    return {"text": " ".join(text for _, _, text in TURNS), "words": words}


RECOGNISERS = {
    "google": google(),
    "speechmatics": speechmatics(),
    "elevenlabs": elevenlabs(),
    "azure batch": {
        "duration": "PT1M20S",
        "combinedRecognizedPhrases": [{"display": "All of it."}],
        "recognizedPhrases": [
            {"speaker": n, "offset": f"PT{s}S", "offsetInTicks": s * 1e7, "nBest": [{"display": t}, {"display": "No"}]}
            for n, s, t in TURNS
        ],
    },
    "azure fast": {
        "phrases": [
            {"speaker": n, "offsetMilliseconds": s * 1000, "durationMilliseconds": 900, "text": t} for n, s, t in TURNS
        ]
    },
    "fireflies": {
        "data": {"transcript": {"sentences": [{"speaker_name": n, "start_time": s, "text": t} for n, s, t in TURNS]}}
    },
    "recall": [
        {
            "participant": {"id": 1, "name": n},
            "words": [{"text": w, "start_timestamp": {"relative": a}} for w, a, _ in timed_words(s, t)],
        }
        for n, s, t in TURNS
    ],
    "typed by hand": {"Utterances": [{"Speaker": n, "Time": f"0:{s // 60}:{s % 60}", "Text": t} for n, s, t in TURNS]},
    "unknown wrapper": {"name": "Launch", "rows": [{"speaker": n, "start": s, "text": t} for n, s, t in TURNS]},
}


@pytest.mark.parametrize("shape", RECOGNISERS)
def test_recognisers(shape):
    assert said(json.dumps(RECOGNISERS[shape])) == TURNS


@pytest.mark.parametrize(
    "text",
    [
        laid_out("{short}\n{text}\n"),
        laid_out("({mmss}) {text}\n"),
        laid_out("[{hms}] {text} "),
        json.dumps([{"text": t, "start": s, "duration": 2.5} for _, s, t in TURNS]),
        json.dumps(
            {"events": [{"tStartMs": s * 1000, "segs": [{"utf8": t[:3]}, {"utf8": t[3:]}]} for _, s, t in TURNS]}
        ),
        "".join(
            json.dumps({"RecognitionStatus": "Success", "Offset": s * 10**7, "Duration": 10**7, "DisplayText": t})
            for _, s, t in TURNS
        ),
    ],
)
def test_layouts_that_name_nobody(text):
    assert said(text) == [(None, start, words) for _, start, words in TURNS]


def test_deposition():
    lines = ["BY MR. WEISS:", "Q.  Where were you", "on Monday?", "A.  At home.", "MS. NAIR:  Objection.", "Q.  Alone?"]
    found = said("".join(f"{number:2}   {line}\n" for number, line in enumerate(lines, 1)))
    assert [(speaker, text) for speaker, _, text in found] == [
        ("Q", "Where were you on Monday?"),
        ("A", "At home."),
        ("MS. NAIR", "Objection."),
        ("Q", "Alone?"),
    ]


@pytest.mark.parametrize(
    "speech",
    [
        "One problem: the hall is booked.",
        "Note: the hall is booked.",
        "Here is what I think: we should wait.",
        "Second option: we wait.",
        "https://example.org/hall has the dates.",
        "10:30 suits me better.",
        "Budget update: we are fine.",
        "Jon said: we should wait.",
        "(I checked that twice.)",
        "5 minutes is enough.",
        "[12, 13] are the items.",
        "[inaudible] is what he said.",
        "-5 degrees is too cold.",
    ],
)
def test_a_colon_in_speech_names_nobody(speech):
    expected = [(name, text) for name, _, text in TURNS]
    expected.insert(2, ("Jon Weiss", speech))
    text = laid_out("{name}: {text}\n", turns=TURNS[:2]) + speech + "\n" + laid_out("{name}: {text}\n", turns=TURNS[2:])
    assert [(name, words) for name, _, words in said(text)] == expected
    for bare in (f"{speech}\nWe can wait.\n", f"We can wait.\n{speech}\nIt is fine.\n"):
        assert [(name, words) for name, _, words in said(bare)] == [(None, line) for line in bare.splitlines()]


def test_a_proper_noun_before_a_colon_in_unnamed_captions_is_speech():
    turns = [*TURNS[:3], ("", 30, "Kubernetes: that is the holdup."), *TURNS[3:]]
    assert said(laid_out("{hms}.000 --> {end}.000\n{text}\n\n", turns=turns)) == [(None, s, t) for _, s, t in turns]


def test_speech_before_the_first_name_is_kept():
    assert said(laid_out("{name}: {text}\n", "Can you all hear me?\n"))[0] == (None, None, "Can you all hear me?")


def test_numbered_turns_keep_their_wrapped_lines():
    text = "1. Ann: Hello.\n2. Bob: It costs\n180 pounds.\n3. Ann: Fine.\n4. Bob: Good.\n5. Ann: So.\n6. Bob: Well.\n"
    found = said(text + "7. Ann: Then we\nare done.\n")
    assert (found[1], found[-1]) == (("Bob", None, "It costs 180 pounds."), ("Ann", None, "Then we are done."))


@pytest.mark.parametrize(
    ("text", "speakers"),
    [
        ("Ann: Morning all\nBob: Hi\nCy: We ship.\nDan: Good.", "Ann Bob Cy Dan"),
        ("Ann: My list:\n- Budget: done\n- Bob: late\nBob: Thanks.\nAnn: Sure.", "Ann Ann Ann Bob Ann"),
        ("Ann: Look.\nDocker: it is slow.\nBob: Yes.\nAnn: Right.", "Ann Ann Bob Ann"),
        ("Question: Why?\nAnswer: So.\nQuestion: And?\nAnswer: Yes.", "Question Answer Question Answer"),
        ("Ann (laughing): Hi.\nBob: When?\nANN: 10:30\n\n© 2025 Acme. All rights reserved.", "Ann Bob Ann"),
        ("[Music] Welcome.\n[Laughter] Well.\n[Music] Bye.", "None None None"),
        ("Yes, okay\nNo, thanks", "None None"),
        ("text\nHello.", "None"),
    ],
)
def test_near_misses(text, speakers):
    assert [str(speaker) for speaker, _, _ in said(text)] == speakers.split()


def test_a_slow_chat_is_not_in_milliseconds():
    table = "time,name,text\n0:10:00,Ann,ok\n0:25:00,Bob,yes\n0:50:00,Ann,done\n"
    assert [start for _, start, _ in said(table)] == [600, 1500, 3000]


def test_a_table_of_actions_below_a_dialogue_is_not_the_transcript():
    foot = "\n## Action items\n\n| Who | Comment |\n|---|---|\n| Jon | Tell Sales. |\n"
    assert said(laid_out("[{hms}] {name}: {text}\n", foot=foot)) == TURNS
