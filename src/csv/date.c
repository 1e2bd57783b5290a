#include "csv/date.h"

#include "base/number.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <time.h>

enum { TEXT_LIMIT = 64, DAY_SECONDS = 86400 };

const char *const date_order_names[] = {"any", "day-first", "month-first", "year-first", NULL};

/* English, German, French and Spanish. Any three or more first letters name a month or a day. */
static const char *const months[] = {"january januar janvier enero",
                                     "february februar f\xc3\xa9vrier febrero",
                                     "march m\xc3\xa4rz mrz mars marzo",
                                     "april avril abril",
                                     "may mai mayo",
                                     "june juni juin junio",
                                     "july juli juillet julio",
                                     "august ao\xc3\xbbt agosto",
                                     "september septembre septiembre",
                                     "october oktober octobre octubre",
                                     "november novembre noviembre",
                                     "december dezember d\xc3\xa9\x63\x65mbre diciembre"};
static const char weekdays[] = "monday tuesday wednesday thursday friday saturday sunday";
/* The last are the Chinese, Japanese and Korean signs for year, month and day. */
static const char *const idle_words[] = {"t",
                                         "st",
                                         "nd",
                                         "rd",
                                         "th",
                                         "of",
                                         "de",
                                         "at",
                                         "uhr",
                                         "\xe5\xb9\xb4",
                                         "\xe6\x9c\x88",
                                         "\xe6\x97\xa5",
                                         "\xeb\x85\x84",
                                         "\xec\x9b\x94",
                                         "\xec\x9d\xbc",
                                         NULL};
static const char *const universal[] = {"z", "utc", "gmt", NULL};

/* The parts of a date as they were written. */
typedef struct {
    Digits numbers[3];
    int count;
    int month, quarter, week; /* if named, from 1 */
    bool timed, dashed, number_first;
    double seconds;
} Parts;

static Field take_word(const char **at)
{
    const char *start = *at;
    while (is_letter(**at))
        ++*at;
    return (Field){start, (uint32_t)(*at - start), 0};
}

static bool starts_one_of(Field word, const char *names)
{
    for (; word.size >= 3 && names; names = strchr(names + 1, ' '))
        if (strncasecmp(names + (*names == ' '), word.text, word.size) == 0)
            return true;
    return false;
}

/* Take a mark and two digits under 60, or 60 itself for a leap second. */
static bool take_sixtieths(const char **at, char mark, double *value)
{
    Digits digits = {0};
    if (**at != mark)
        return false;
    const char *end = digits_scan(*at + 1, &digits);
    *value = (double)digits.value;
    *at = digits.count == 2 && digits.value <= 60 ? end : *at;
    return *at == end;
}

static const char *take_half_day(const char *at, double *hours)
{
    if (!*at)
        return at;
    const char *word = at + strspn(at, " ");
    word += strncmp(word, "\xe2\x80\xaf", 3) == 0 ? 3 : 0;
    bool after = (*word | ' ') == 'p';
    if ((!after && (*word | ' ') != 'a') || (word[1 + (word[1] == '.')] | ' ') != 'm' ||
        *hours > 12)
        return at;
    *hours = fmod(*hours, 12) + 12 * after;
    return word + 2 + (word[1] == '.');
}

/* Take a zone such as Z, +01:00 or GMT-0500. A name such as CET or Europe/Oslo is passed over. */
static const char *take_zone(const char *at, double *seconds)
{
    const char *after = at + strspn(at, " ");
    size_t capitals = strspn(after, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    Field name = take_word(&after);
    if (capitals > 0 && *after == '/' && is_letter(after[1]))
        return after + strcspn(after, " ");
    if (field_is_among(name, universal) || (capitals >= 3 && after[-1] == 'T'))
        at = after;
    const char *sign = at + strspn(at, " ");
    Digits digits = {0};
    if (*sign != '+' && *sign != '-')
        return at;
    after = digits_scan(sign + 1, &digits);
    digits.count += digits.count == 1;
    if (digits.count == 2 && *after == ':')
        after = digits_scan(after + 1, &digits);
    int offset = (int)(digits.value % 10000) * (digits.count == 2 ? 100 : 1);
    if ((digits.count != 2 && digits.count != 4) || offset > 1400)
        return at;
    int minutes = offset / 100 * 60 + offset % 100;
    *seconds -= (*sign == '-' ? -60 : 60) * minutes;
    return after;
}

/* Take the rest of a time whose hours have been read. Returns its end, or NULL. */
static const char *take_time(const char *at, Digits digits, Parts *parts)
{
    double hours = (double)digits.value, minutes = 0, seconds = 0, fraction = 0;
    char mark = (char)(*at && strchr(".-_h", *at) ? *at : ':');
    if (parts->timed || (*at == mark ? !take_sixtieths(&at, mark, &minutes) : hours > 24))
        return NULL;
    bool precise = take_sixtieths(&at, mark, &seconds);
    /* Only seconds have a fraction, so 45:12.3 has no hours. */
    bool short_time = !precise && mark == ':' && parts->count == 0;
    bool has_fraction = (precise || short_time) && (*at == '.' || *at == ',') && is_digit(at[1]);
    if (has_fraction)
        at = decimal_scan(at, *at, &fraction);
    if (!at)
        return NULL;
    at = take_half_day(at, &hours);
    parts->timed = true;
    parts->seconds +=
        (hours * 60 + minutes) * (short_time && has_fraction ? 1 : 60) + seconds + fraction;
    /* Alone, 10:00-12:00 is a range and has no zone. */
    return *at && (parts->count > 0 || precise) ? take_zone(at, &parts->seconds) : at;
}

static const char *take_name(const char *at, Parts *parts)
{
    Field word = take_word(&at);
    /* Statistical offices write a month as 2024M01. */
    if (field_is_among(word, idle_words) ||
        (word.size == 1 && (*word.text | ' ') == 'm' && parts->count == 1))
        return parts->count > 0 ? at : NULL;
    if (word.size == 1 && *word.text == 'Q' && *at >= '1' && *at <= '4' && !is_digit(at[1])) {
        parts->quarter = *at - '0';
        return at + 1;
    }
    if (word.size == 1 && *word.text == 'W' && is_digit(at[0]) && is_digit(at[1])) {
        parts->week = 10 * (at[0] - '0') + at[1] - '0';
        return parts->week <= 53 ? at + 2 : NULL;
    }
    for (int m = 0; m < LENGTH(months) && !parts->month; m++)
        if (starts_one_of(word, months[m])) {
            parts->month = m + 1;
            return at;
        }
    return starts_one_of(word, weekdays) ? at : NULL;
}

/* Read a number such as 93000 as 09:30:00. */
static bool packed_time(int digits, double *seconds)
{
    int hours = digits / 10000, minutes = digits / 100 % 100;
    *seconds = 3600 * hours + 60 * minutes + digits % 100;
    return hours < 24 && minutes < 60 && digits % 100 < 60;
}

static bool has_day(const Parts *parts)
{
    return parts->count + (parts->month > 0) == 3;
}

static bool year_leads(const Parts *parts)
{
    return parts->count > 0 && parts->numbers[0].value >= 1900 && parts->numbers[0].value < 2100;
}

/* ISO 8601 also runs the digits together, as in 20240131T0930. */
static const char *take_number(const char *at, Parts *parts)
{
    Digits digits = {0};
    at = digits_scan(at, &digits);
    uint64_t value = digits.value;
    /* After a day, an hour may stand alone, as in 9 PM; but 10/12/14/16 is no date. */
    bool hour = has_day(parts) && digits.count < 3 && strchr(" T_", at[-digits.count - 1]);
    bool dashed = has_day(parts) && *at && strchr(".-", *at);
    if (digits.count < 4 &&
        (hour || dashed || (*at == ':' && !(year_leads(parts) && parts->count == 1))))
        return take_time(at, digits, parts);
    if (digits.count == 8 && parts->count == 0) {
        parts->numbers[parts->count++] = (Digits){value / 10000, 4};
        parts->numbers[parts->count++] = (Digits){value / 100 % 100, 2};
        parts->numbers[parts->count++] = (Digits){value % 100, 2};
        return at;
    }
    if (has_day(parts) && !parts->timed && (digits.count == 4 || digits.count == 6)) {
        parts->timed = packed_time((int)value * (digits.count == 4 ? 100 : 1), &parts->seconds);
        return parts->timed ? take_zone(at, &parts->seconds) : NULL;
    }
    if (parts->count == 3 || digits.count == 3 || digits.count > 4)
        return NULL;
    parts->numbers[parts->count++] = digits;
    return at;
}

/* Between the parts of a day, _ and : count only in 2024_01_31: 2001_1_2 may name a subject. */
static bool separates(const char *at, const Parts *parts)
{
    if (*at == '_' || *at == ':')
        return has_day(parts) || (year_leads(parts) && is_digit(at[1]) && is_digit(at[2]));
    return strchr(" -/.,'", *at) != NULL;
}

/* A duration may start with days, as pandas writes 3 days 04:05:06 and -1 days +23:00:00. */
static const char *take_days(const char *text, Parts *parts)
{
    Digits days = {0};
    const char *end = digits_scan(text + (*text == '-'), &days);
    if (*end != ' ' || days.count == 0 || days.count > 6 || strncmp(end, " day", 4) != 0)
        return *text == '-' ? NULL : text;
    parts->seconds = (*text == '-' ? -1.0 : 1.0) * DAY_SECONDS * (double)days.value;
    return end + 4 + strspn(end + 4, "s, +");
}

static bool take_apart(Field field, Parts *parts)
{
    char text[TEXT_LIMIT + 2] = {0};
    if (field.size < 4 || field.size >= TEXT_LIMIT)
        return false;
    memcpy(text, field.text, field.size);
    *parts =
        (Parts){.dashed = strchr(text, '-') || strchr(text, '\''), .number_first = is_digit(*text)};
    const char *at = take_days(text, parts);
    while (at && *at) {
        if (is_digit(*at))
            at = take_number(at, parts);
        else if (is_letter(*at))
            at = take_name(at, parts);
        else
            at = separates(at, parts) ? at + 1 : NULL;
    }
    /* 2023.01 is a number, and 2023_01 an identifier. */
    return at && (parts->count != 2 || parts->month || !strpbrk(text, ".,' _:"));
}

static bool civil_days(int year, int month, int day, double *days)
{
    static const int lengths[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    bool leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    if (year < 1 || month < 1 || month > 12 || day < 1 ||
        day > lengths[month - 1] + (leap && month == 2))
        return false;
    /* Years that start in March end with their leap day. */
    year -= month <= 2;
    int count =
        365 * year + year / 4 - year / 100 + year / 400 + (153 * ((month + 9) % 12) + 2) / 5;
    *days = count + day - 719469;
    return true;
}

/* Two digits are a year from 1940 to 2039, as tables look back. 0 for any but two or four. */
static int year_of(Digits digits)
{
    int year = (int)digits.value;
    return digits.count == 4 ? year : digits.count != 2 ? 0 : year + (year < 40 ? 2000 : 1900);
}

/* Two numbers alone, as in 1001-12, are more likely a code unless the year is near our own. */
static bool month_of_year(Digits year, Digits month, double *days)
{
    return year.count == 4 && year.value >= 1800 && year.value < 2200 &&
           civil_days(year_of(year), (int)month.value, 1, days);
}

static bool needs_order(const Parts *parts)
{
    return parts->count == 3 && parts->numbers[0].count <= 2;
}

static bool named_days(const Parts *parts, double *days)
{
    const Digits *n = parts->numbers;
    int month = parts->month ? parts->month : 3 * parts->quarter - 2;
    /* Jan-24 is a month, as spreadsheets write one; 24-Jan lacks its year. */
    if (parts->count == 1 && (n[0].count == 4 || (parts->dashed && !parts->number_first)))
        return civil_days(year_of(n[0]), month, 1, days);
    int year = n[0].count == 4 ? 0 : 1;
    return parts->count == 2 && parts->month &&
           civil_days(year_of(n[year]), month, (int)n[1 - year].value, days);
}

static bool whole_days(const Parts *parts, DateOrder order, double *days)
{
    /* The places of the year, the month and the day. */
    static const int places[ORDERS][3] = {
        [DAY_FIRST] = {2, 1, 0}, [MONTH_FIRST] = {2, 0, 1}, [YEAR_FIRST] = {0, 1, 2}};
    const Digits *n = parts->numbers;
    *days = 0;
    if (parts->week) {
        /* Its Monday. The first week has January 4, and day 4 was a Monday. */
        bool valid = parts->count == 1 && n[0].count == 4 && civil_days(year_of(n[0]), 1, 4, days);
        *days = 7 * (floor((*days - 4) / 7) + parts->week - 1) + 4;
        return valid;
    }
    if (parts->month || parts->quarter)
        return named_days(parts, days);
    if (parts->count == 2)
        return (n[1].count == 2 && month_of_year(n[0], n[1], days)) ||
               month_of_year(n[1], n[0], days);
    if (parts->count < 3)
        return parts->count == 0 && parts->timed;
    const int *place = places[needs_order(parts) ? order : YEAR_FIRST];
    return civil_days(year_of(n[place[0]]), (int)n[place[1]].value, (int)n[place[2]].value, days);
}

static bool parts_days(const Parts *parts, DateOrder order, double *days)
{
    bool valid = whole_days(parts, order, days);
    *days += parts->seconds / DAY_SECONDS;
    return valid;
}

/* The number in two digits, or one too great for any part of a date. */
static int two_digits(const char *text)
{
    return is_digit(text[0]) && is_digit(text[1]) ? 10 * (text[0] - '0') + text[1] - '0' : 1000;
}

bool date_read_iso(Field field, double *days)
{
    const char *text = field.text;
    if (field.size < 10 || text[4] != '-' || text[7] != '-' ||
        MAX(two_digits(text), two_digits(text + 2)) > 99 ||
        !civil_days(100 * two_digits(text) + two_digits(text + 2), two_digits(text + 5),
                    two_digits(text + 8), days))
        return false;
    if (field.size == 10)
        return true;
    if (field.size != 19 || (text[10] != ' ' && text[10] != 'T') || text[13] != ':' ||
        text[16] != ':')
        return date_read(field, YEAR_FIRST, days);
    int hours = two_digits(text + 11), minutes = two_digits(text + 14),
        seconds = two_digits(text + 17);
    *days += (3600.0 * hours + 60 * minutes + seconds) / DAY_SECONDS;
    return hours < 24 && minutes < 60 && seconds < 60;
}

bool date_read(Field field, DateOrder order, double *days)
{
    Parts parts;
    if (!take_apart(field, &parts))
        return false;
    if (order || !needs_order(&parts))
        return parts_days(&parts, order, days);
    double swapped;
    bool day_first = parts_days(&parts, DAY_FIRST, days);
    if (!parts_days(&parts, MONTH_FIRST, &swapped))
        return day_first;
    *days = day_first ? *days : swapped;
    return *days == swapped;
}

bool date_of_number(double number, double *days)
{
    double date = number < 1e8 ? number : floor(number / 1e6), seconds = 0;
    if (!(date >= 19000101 && date <= 21001231) || number != trunc(number))
        return false;
    int digits = (int)date;
    if ((date < number && !packed_time((int)(number - date * 1e6), &seconds)) ||
        !civil_days(digits / 10000, digits / 100 % 100, digits % 100, days))
        return false;
    *days += seconds / DAY_SECONDS;
    return true;
}

void date_format(char text[DATE_SIZE], double days)
{
    time_t seconds = (time_t)llround(CLAMP(days, -719162, 2932896) * DAY_SECONDS);
    struct tm parts;
    gmtime_r(&seconds, &parts);
    size_t size = strftime(text, DATE_SIZE, "%Y-%m-%d", &parts);
    if (seconds % DAY_SECONDS != 0)
        strftime(text + size, DATE_SIZE - size, " %H:%M:%S", &parts);
}

bool date_survey(DateSurvey *survey, Field field)
{
    Parts parts;
    double days;
    if (!take_apart(field, &parts))
        return false;
    if (!needs_order(&parts))
        return parts_days(&parts, ORDER_UNKNOWN, &days);
    bool valid = false;
    for (DateOrder order = DAY_FIRST; order < ORDERS; order++) {
        if (!parts_days(&parts, order, &days))
            continue;
        bool first = survey->valid[order]++ == 0;
        survey->least[order] = first ? days : MIN(days, survey->least[order]);
        survey->greatest[order] = first ? days : MAX(days, survey->greatest[order]);
        valid = true;
    }
    survey->ordered += valid;
    survey->dashed |= parts.dashed;
    return valid;
}

static double span(const DateSurvey *survey, DateOrder order)
{
    return survey->greatest[order] - survey->least[order];
}

DateOrder date_order(const DateSurvey *survey)
{
    const int *valid = survey->valid;
    DateOrder order = valid[DAY_FIRST] > valid[MONTH_FIRST] ? DAY_FIRST : MONTH_FIRST;
    if (valid[YEAR_FIRST] > valid[order])
        return YEAR_FIRST;
    if (valid[DAY_FIRST] == valid[MONTH_FIRST])
        return ORDER_UNKNOWN;
    /* In 23-01-15, days that are read as years scatter the dates over decades. */
    bool closer = (survey->dashed || span(survey, order) > 20 * 365) &&
                  valid[YEAR_FIRST] == valid[order] && valid[order] > 12 &&
                  2 * span(survey, YEAR_FIRST) < span(survey, order);
    return closer ? YEAR_FIRST : order;
}

void date_orders_share(DateOrder *orders, int columns)
{
    bool shown[ORDERS] = {false};
    for (int c = 0; c < columns; c++)
        shown[orders[c]] = true;
    for (int c = 0; c < columns && shown[DAY_FIRST] != shown[MONTH_FIRST]; c++)
        orders[c] = orders[c] ? orders[c] : shown[DAY_FIRST] ? DAY_FIRST : MONTH_FIRST;
}
