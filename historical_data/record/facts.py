"""Political facts that no source holds. They are model-labelled."""

# (year, office, state, Senate class): senators who changed caucus between their elections.
SWITCHES = {(2001, "senate", "VT", 1): "DEM"}  # Jeffords

# Sitting members whom the results files do not show winning their seat: they were appointed, succeeded to
# the office, or won a House special election between 2023 and the summer of 2024.
UNELECTED = {
    race: party
    for party, races in {
        "DEM": """2000-senate-GA-special 2002-senate-MO-special 2004-governor-IN 2006-senate-NJ 2010-senate-CO
            2010-senate-NY-special 2010-governor-IL 2011-governor-WV-special 2014-senate-HI-special
            2016-governor-OR-special 2018-senate-MN-special 2022-senate-CA 2022-governor-NY 2022-governor-RI
            2024-house-NY-3 2024-house-NY-26 2024-house-RI-1""",
        "REP": """1998-governor-AR 1998-governor-AZ 1998-governor-MA 2000-senate-RI 2002-governor-TX
            2002-governor-WI 2004-senate-AK 2006-governor-CT 2006-governor-NE 2008-senate-MS-special
            2008-senate-WY-special 2010-governor-AK 2010-governor-AZ 2010-governor-UT-special 2012-senate-NV
            2012-governor-ND 2014-senate-SC-special 2018-senate-MS-special 2018-governor-AL 2018-governor-IA
            2018-governor-SC 2020-senate-AZ-special 2020-senate-GA-special 2020-governor-MO
            2024-senate-NE-special 2024-house-CA-20 2024-house-OH-6 2024-house-UT-2""",
    }.items()
    for race in races.split()
}

# The first race of each nominee whose name could be taken for that of a retired winner, most often their father.
NAMESAKES = {
    "1998-governor-MN": "Hubert Humphrey III",
    "2000-house-MO-1": "William Lacy Clay",
    "2004-house-FL-14": "Connie Mack",
    "2004-house-LA-3": "William Tauzin",
    "2004-house-OK-2": "David Daniel Boren",
    "2006-house-FL-9": "Gus Michael Bilirakis",
    "2008-house-CA-52": "Duncan Hunter",
    "2012-house-MI-5": "Daniel T. Kildee",
    "2012-house-NJ-10": "Donald M. Payne Jr.",
    "2018-governor-NV": "Adam Paul Laxalt",
    "2022-house-GA-10": "Mike Collins",
    "2022-house-NJ-8": "Robert J. Menendez",
    "2022-house-PA-12": "Mike Doyle",
}

# Experience that a name and a state do not show.
EXPERIENCE = {
    "1998-house-GA-5": {"rep_experience": 0},  # another John Lewis
    "2014-senate-NH": {"rep_experience": 2},  # Scott Brown had won in Massachusetts
    "2018-senate-UT": {"rep_experience": 2},  # and so had Mitt Romney
}

# The governors' results start in 1996. In these states alone the sitting governor did not run in 1998 or 1999.
OPEN_BEFORE_THE_RECORD = {
    (1998, "governor"): {"CA", "CO", "FL", "GA", "ID", "IL", "IA", "MN", "NE", "NV", "OH"},
    (1999, "governor"): {"MS"},
}

# States that voted on new district lines in a year other than the one after the census.
REDRAWN = {
    2004: {"TX"},
    2006: {"GA", "TX"},
    2016: {"FL", "NC", "VA"},
    2018: {"PA"},
    2020: {"NC"},
    2024: {"AL", "GA", "LA", "NC", "NY"},
    2026: {"AL", "CA", "FL", "LA", "NC", "OH", "TN", "TX", "UT"},
}
