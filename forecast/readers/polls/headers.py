"""The usual names of a poll file's columns, as `header_key` spells them, best first."""

import re

_FIELDS = {
    "pollster": "pollster pollstername poll pollsource pollingfirm firm pollingorganisation pollingorganization "
    "pollingcompany pollinghouse organization organisation company institute displayname source",
    "rated_name": "pollsterratingname",
    "start_date": "startdate start datestart fieldstart fieldworkstart startdt begin begindate from datefrom",
    "end_date": "enddate end dateend fieldend fieldworkend enddt finish to dateto",
    "dates": "dates datesadministered dateadministered fielddates fieldwork fieldworkdate fieldworkdates "
    "fieldperiod datesconducted dateconducted surveydates date polldate",
    "date": "date polldate dates fieldworkdate fulldate",  # a second such column may have the year
    "published": "published publishdate publisheddate publicationdate datepublished createdat released releasedate",
    "election_date": "electiondate electionday",
    "year": "year",
    "month": "month",
    "day": "day",
    "cycle": "cycle electionyear",
    "sample_size": "samplesize sample n size respondents #respondents voterspolled observations numberofobservations",
    "population": "population sampletype samplesubpopulation pop votertype voters",
    "subpopulation": "subpopulation",
    "partisan": "partisan partisanaffiliation sponsorparty",
    "office": "office officetype race racetype chamber",
    "race_id": "raceid",
    "topic": "polltype",
    "subject": "subject",
    "state": "state stateabbrev statecode statepo statename st",
    "district": "district seatnumber cd districtnumber dist",
    "special": "special specialelection isspecial",
    "seat_name": "seatname",
    "stage": "stage electiontype election type",
    "survey": "pollid surveyid",
    "question": "questionid",
    "round": "rankedchoiceround round rcvround",
    "reallocated": "rankedchoicereallocated",
    "candidate": "candidatename candidate answer choice option name",
    "party": "party candidateparty",
    "percent": "pct percent percentage share support value",
    "dem_candidate": "demcandidate democraticcandidate demname",
    "rep_candidate": "repcandidate republicancandidate repname",
    "other_candidate": "othercandidate independentcandidate indcandidate othername othname",
    "dem": "dem democrat democrats democratic d dem% dempct demshare democrat% democratpct d%",
    "rep": "rep republican republicans gop r rep% reppct repshare republican% republicanpct r%",
    "other": "other ind independent third other% otherpct oth",
}
FIELDS = {name: tuple(keys.split()) for name, keys in _FIELDS.items()}

# Columns that may hold numbers, and never a candidate's share.
NO_SHARE = re.compile(
    r"|#|nr|num|number|row|index|rank|key|code|unnamed\d*|total|sum|net|diff|difference|week|wave|serial|days.*|.*(year|date|"
    r"actual|won|result|grade|score|rating|weight|special.*|size|error|margin.*)|moe.*|spread|lead|leading(by)?%?|"
    r"ids?|(poll|survey|record|ref|row|question|race|sponsor|pollster|candidate|uu)(ids?|no|number|#)"
)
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
