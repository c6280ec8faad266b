WEEK = 7


def changes(forecast, contested):
    return []
