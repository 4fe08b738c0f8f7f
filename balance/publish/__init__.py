"""Results for people: charts, replays, reports and widgets."""
