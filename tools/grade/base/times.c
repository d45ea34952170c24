#include "grade/base/times.h"

#include "common/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>

static bool zone_is_stated; /* it belongs to the process, like the zone itself */

/* Reads the first of the formats that fits. Returns the rest of the text, or NULL. */
static const char *read_one_of(const char *formats, const char *text, struct tm *parts)
{
    const struct words each = split(formats, '|');
    for (size_t i = 0; i < each.count; i++) {
        struct tm tried = *parts;
        const char *rest = strptime(text, each.items[i], &tried);
        if (rest && tried.tm_year >= 70) {
            *parts = tried;
            return rest;
        }
    }
    return NULL;
}

static const char *read_date(const char *text, struct tm *parts)
{
    struct tm month_first = *parts;
    const char *rest = read_one_of("%d/%m/%Y", text, parts);
    const char *other = read_one_of("%m/%d/%Y", text, &month_first);
    if (rest && other)
        return parts->tm_mon == month_first.tm_mon ? rest : NULL;
    if (other)
        *parts = month_first;
    return rest    ? rest
           : other ? other
                   : read_one_of("%Y-%m-%d|%Y/%m/%d|%d.%m.%Y|%d %b %Y|%d-%b-%Y|%b %d %Y|"
                                 "%a %d %b %Y|%a %b %d %Y",
                                 text, parts);
}

struct moment parse_time(const char *text)
{
    enum { LONGEST = 80 };
    struct tm parts = {.tm_hour = 23, .tm_min = 59, .tm_sec = 59}, zone = {0};
    text = replace_all(replace_all(trimmed(text), ",", " "), "Sept ", "Sep ");
    const char *rest = strlen(text) > LONGEST ? NULL : read_date(text, &parts);
    if (!rest)
        return NO_MOMENT;
    rest += strspn(rest, " T");
    if (isdigit((unsigned char)*rest))
        rest = read_one_of("%I:%M:%S %p|%I:%M %p|%H:%M:%S|%H:%M", rest, &parts);
    if (!rest)
        return NO_MOMENT;
    rest = trimmed(rest + (*rest == '.' ? strspn(rest, ".0123456789") : 0));
    const char *end = !*rest || strcasecmp(rest, "UTC") == 0 || equal(rest, "Z")
                          ? ""
                          : strptime(rest, "%z", &zone);
    const struct tm given = parts;
    const struct moment moment = {(double)timegm(&parts), *rest ? (double)zone.tm_gmtoff : NAN};
    const bool exists = parts.tm_mday == given.tm_mday && parts.tm_mon == given.tm_mon;
    return end && !*end && exists ? moment : NO_MOMENT;
}

struct moment time_with_zone(const char *text, struct moment plain, bool *is_bound)
{
    static const char names[] = "UTC GMT CET CEST EST EDT MST MDT PDT";
    static const double hours[] = {0, 0, 1, 2, -5, -4, -7, -6, -7}, last_zone = -12;
    const char *zone = strrchr(text, ' ');
    if (!zone++ || isdigit((unsigned char)*zone) || has_word("am pm", lower_case(zone))) {
        const struct moment own = parse_time(text);
        *is_bound |= fabs(own.wall - plain.wall) > 60;
        return own.wall > plain.wall + 60 ? own : plain;
    }
    struct moment moment = parse_time(format("%.*s", (int)(zone - text), text));
    moment = isnan(moment.wall) ? plain : moment;
    struct tm parts;
    const double seconds = seconds_since_1970(moment);
    if (isnan(seconds) ||
        (localtime_r(&(time_t){(time_t)seconds}, &parts) && equal(parts.tm_zone, zone)))
        return moment;
    const int known = word_index(names, zone);
    *is_bound |= known < 0;
    return (struct moment){moment.wall, 3600 * (known < 0 ? last_zone : hours[known])};
}

const char *time_text(struct moment moment)
{
    char text[40] = "";
    struct tm parts;
    const bool zoned = !isnan(moment.offset);
    if (!isnan(moment.wall) &&
        gmtime_r(&(time_t){(time_t)(moment.wall - (zoned ? moment.offset : 0))}, &parts))
        strftime(text, sizeof text, zoned ? "%Y-%m-%d %H:%M:%S UTC" : "%Y-%m-%d %H:%M:%S", &parts);
    return format("%s", text);
}

void zone_use(const char *name, bool stated)
{
    if (*name)
        setenv("TZ", name, 1);
    else
        unsetenv("TZ");
    tzset();
    zone_is_stated = stated;
}

struct moment local_time(struct moment moment)
{
    struct tm parts;
    const double utc = moment.wall - moment.offset;
    if (isnan(utc) || !localtime_r(&(time_t){(time_t)utc}, &parts))
        return moment;
    return (struct moment){utc + (double)parts.tm_gmtoff, NAN};
}

double seconds_since_1970(struct moment moment)
{
    struct tm parts;
    if (!isnan(moment.offset) || isnan(moment.wall) ||
        !gmtime_r(&(time_t){(time_t)moment.wall}, &parts))
        return moment.wall - moment.offset;
    parts.tm_isdst = -1;
    return (double)mktime(&parts);
}

bool is_shown_twice(struct moment moment)
{
    const double wall = local_time(moment).wall, before = wall - DAY_SECONDS,
                 after = wall + DAY_SECONDS;
    const double old_lead = local_time(IN_UTC(before)).wall - before,
                 new_lead = local_time(IN_UTC(after)).wall - after;
    return old_lead > new_lead && local_time(IN_UTC(wall - old_lead)).wall == wall &&
           local_time(IN_UTC(wall - new_lead)).wall == wall;
}

struct span time_after(struct moment moment, struct moment mark)
{
    enum { FARTHEST_ZONE = 14 * 3600 };
    const bool alike = isnan(moment.offset) == isnan(mark.offset);
    /* A due date that ends in +0200 confirms a zone that has that offset on the day. */
    const bool confirmed = !alike && !isnan(mark.offset) && local_time(mark).wall == mark.wall;
    if (zone_is_stated || confirmed) {
        const double seconds = local_time(moment).wall - local_time(mark).wall;
        return (struct span){seconds, seconds};
    }
    const double seconds = moment.wall - (isnan(moment.offset) ? 0 : moment.offset) - mark.wall +
                           (isnan(mark.offset) ? 0 : mark.offset);
    const double slack = alike ? 0 : FARTHEST_ZONE;
    return (struct span){seconds - slack, seconds + slack};
}
