/* Turns a column of ISO 8601 times into milliseconds since 1970. A text that is no such time gives LONG_MIN. */
constant short days_before_month[12] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334};

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* Leaves the place at the first character that is no digit. */
static int read_number(global const char *text, int *place, int end)
{
    int value = 0;
    while (*place < end && is_digit(text[*place]))
        value = 10 * value + (text[(*place)++] - '0');
    return value;
}

static int leap_days_through(int year)
{
    return year / 4 - year / 100 + year / 400;
}

kernel void parse_timestamps(global long *times, global const char *text, global const int *starts, int count)
{
    const int id = get_global_id(0);
    if (id >= count)
        return;

    int place = starts[id];
    const int end = starts[id + 1];
    int fields[6];
    for (int i = 0; i < 6; i++) {
        fields[i] = read_number(text, &place, end);
        if (i < 5)
            place++;
    }
    const int year = fields[0], month = fields[1], day = fields[2];
    if (place > end || month < 1 || month > 12 || day < 1 || day > 31) {
        times[id] = LONG_MIN;
        return;
    }

    int milliseconds = 0;
    if (place < end && text[place] == '.')
        for (int worth = 100; ++place < end && is_digit(text[place]); worth /= 10)
            milliseconds += worth * (text[place] - '0');

    int zone_minutes = 0;
    if (place < end && text[place] != 'Z') {
        const int direction = text[place++] == '-' ? -1 : 1;
        const int hours = read_number(text, &place, end);
        place++;
        zone_minutes = direction * (60 * hours + read_number(text, &place, end));
    }

    const int leap_days = leap_days_through(month > 2 ? year : year - 1) - leap_days_through(1969);
    const long days = 365 * (year - 1970) + leap_days + days_before_month[month - 1] + day - 1;
    const long minutes = (days * 24 + fields[3]) * 60 + fields[4] - zone_minutes;
    times[id] = (minutes * 60 + fields[5]) * 1000 + milliseconds;
}
