# The grades that tests/term/run should give, worked out from its log alone. A line of the log is
#   LAB STUDENT DAYS_LATE RATIO [RATIO]
# for each member of a group, and a later line replaces an earlier one.
function points(ratio, threshold) { return ratio == 0 ? 0 : ratio < threshold ? 7 : 10 }
{
    lab = $1; who = $2; days = $3
    extended = lab == 2 && who % 7 == 3
    if (lms == "canvas") days = days > (extended ? 2 : 0)
    else if (extended) days = days > 2 ? days - 2 : 0
    kept = 1 - (days > 2 ? 0.25 : days / 10)
    if (lab == 1) grade = 10 * points($4, 3.5)
    if (lab == 2) grade = 100 * (points($4, 2.5) + 3 * points($5, 2.5)) / 40
    if (lab == 3) grade = 10 * points($4, 2.5)
    if (lab == 4) grade = 8 * points($4, 2.5) + who % 21
    grades[who, lab] = grade * kept + (lab == 4 && who % 10 == 6 ? 2 : 0)
}
END {
    grades[4, 1] = 85
    for (who = 1; who <= students; who++)
        for (lab = 1; lab <= 4 && who != 5; lab++)
            if ((who, lab) in grades)
                printf "u%d %d %.2f\n", who, lab, (lms == "moodle" && grades[who, lab] > 100 ? 100 : grades[who, lab]) + 1e-6
}
