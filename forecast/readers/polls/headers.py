"""The usual names of a poll file's columns, as `header_key` spells them, best first."""

import re

from forecast.readers.cells.headers import fields

FIELDS = fields(
    *("pollster", "start_date", "end_date", "published", "election_date", "year", "month", "day", "cycle"),
    *("sample_size", "population", "office", "race_id", "subject", "state", "district", "special"),
    *("seat_name", "round", "party", "dem_candidate", "rep_candidate", "other_candidate"),
    subpopulation="subpopulation subgroup",
    rated_name="pollsterratingname",
    dates="dates datesadministered dateadministered fielddates fieldwork fieldworkdate fieldworkdates "
    "fieldperiod datesconducted dateconducted surveydates date polldate",
    date="date polldate dates fieldworkdate fulldate",  # a second such column may have the year
    partisan="partisanaffiliation sponsorparty",
    topic="polltype",
    stage="stage electiontype election type",
    survey="pollid surveyid",
    question="questionid",
    reallocated="rankedchoicereallocated",
    candidate="candidatename candidate answer choice option name",
    percent="pct percent percentage share voteshare support value",
    dem="democrat democrats democratic d dem% dempct demshare democrat% democratpct d%",
    rep="republican republicans gop r rep% reppct repshare republican% republicanpct r%",
    other="ind independent third other% otherpct oth",
)
# A column headed `question` or `survey` has words, which are no id.
FIELDS |= {name: FIELDS[name][1:] for name in ("survey", "question", "topic")}
# A candidate may be called Day, and a party the Other Party. So these are sought only where they are needed.
EXACT = (
    *("month", "day", "subject", "topic", "survey", "question", "rated_name", "seat_name", "dates", "date"),
    *("candidate", "party", "percent", "dem", "rep", "other", "round", "reallocated"),
)

# Columns that may hold numbers, and never a candidate's share.
NO_SHARE = re.compile(
    r"|#|nr|num|number|row|index|rank|key|code|unnamed\d*|total|sum|net(approv.*|fav.*)?|diff|difference|week|wave|"
    r"serial|days.*|.*(year|date|actual|won|result|grade|score|rating|weight|special.*|size|error|margin.*)|"
    r"moe.*|spread|.*lead|leading(by)?%?|"
    r"ids?|(poll|survey|record|ref|row|question|race|sponsor|pollster|candidate|uu)(ids?|no|number|#)"
)
OF_A_VERSION = re.compile(r"(?i)note|comment|question|version|wording|lean|method|mode|url|link|source|sponsor|ids?$")
# Ids in some files, and in others a referendum's answer or a party.
ID_OR_OPTION = ("no", "ref")
# The same, by the last word of a header, where `David` must not pass for an id.
ID_WORD = re.compile(r"(?i:[\W_]ids?)$|[a-z]I[dD]$")
# Answers that are no vote for any candidate or party.
NO_VOTE = re.compile(
    r".*(undecided|unsure|notsure|dontknow|notvote|wontvote|refused|noopinion|noanswer).*|neither.*|none.*|noparty|"
    r"depends|doesnotmatter|dk|und|abstain"
)
SOMEONE_ELSE = re.compile(
    r"(oth|oths|othr|(all)?others|rest|misc|someoneelse|writeins?|(other|minor|third)part(y|ies))(%|pct|share)?|.*othercandidates?|"
    r"genericcandidate|sonstige|andere|autres|otros|outros|altri|andre|[oø]vrig[ae]|muut|inne|overige?"
)
AVERAGE = re.compile(
    r"(?i)\b(average|avg|aggregate|mean|final results?|election results?|actual results?)\b|^(rcp|real ?clear ?pol\w+|"
    r"270 ?to ?win|race to the wh.*|decision desk hq|silver bulletin|results?)$"
)
