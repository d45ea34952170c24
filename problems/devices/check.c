/* Does the student's code find, describe and choose devices, on real and scripted platforms? */
#include "judge/own_checks.h"

#include "common/files.h"
#include "common/kit.h"
#include "devices/listing.h"

#include <stdio.h>
#include <string.h>

enum { NO_FALLBACK, NO_GPU, NO_FP64 }; /* as in flopkit/lesson/devices.h */

static const char LONG_NAME[] =
    "A server's CPU whose name is as long as the lesson allows because its driver has put in the "
    "model and the instruction set and the clock";

struct fact {
    const char *name;
    bool gpu, fp64;
    int units, lanes; /* 0 lanes: the judge doesn't know */
    bool accelerator; /* neither a CPU nor a GPU */
};

struct setting {
    const char *title;
    const char *script; /* NULL for the real platforms; "" for none at all */
    struct fact devices[MOST_LISTED];
    int count;
};

/* What a device gives as its native vector width. Radeons are among the few GPUs with more than 1.
 */
static int native_width(struct fact fact)
{
    return !fact.gpu ? fact.lanes : strstr(fact.name, "Radeon") ? 4 : 1;
}

static void add(struct setting *setting, const char *separator, struct fact fact)
{
    setting->devices[setting->count++] = fact;
    setting->script =
        format("%s%s%s,%s,%d,%d,%d", setting->script ? setting->script : "", separator, fact.name,
               fact.gpu           ? "gpu"
               : fact.accelerator ? "accelerator"
                                  : "cpu",
               fact.units, native_width(fact), fact.fp64);
}

static struct words environment_for(const struct setting *setting)
{
    struct words settings = {0};
    if (!setting->script)
        return settings;
    const char *vendors =
        join_path(view_build(0).folder, *setting->script ? "scripted" : "no-vendors");
    const char *library = format("%s\n", kit_path("lib/flopkit/scripted-icd.so"));
    if (!is_folder(vendors) &&
        (!make_folders(vendors) ||
         (*setting->script && !write_text(join_path(vendors, "a.icd"), library))))
        die("can't write in %s", vendors);
    words_add(&settings, format("OCL_ICD_VENDORS=%s/", vendors));
    words_add(&settings, "OCL_ICD_FILENAMES=");
    words_add(&settings, "OCL_ICD_PLATFORM_SORT=none");
    words_add(&settings, format("FLOPKIT_PLATFORMS=%s", setting->script));
    return settings;
}

static void expect_described(const struct setting *setting, struct device_listing *listing)
{
    for (int k = 0; k < listing->count; k++)
        listing->devices[k].name[sizeof listing->devices[k].name - 1] = '\0';
    for (int i = 0; i < setting->count; i++) {
        const struct fact *fact = &setting->devices[i];
        int k = 0;
        while (k < listing->count && !equal(listing->devices[k].name, fact->name))
            k++;
        expect(k < listing->count, STATUS_WRONG, "With %s, no device in your list is named '%s'.",
               setting->title, fact->name);
        const struct {
            const char *field, *source;
            int got, right;
        } fields[] = {
            {"gpu",
             "it has to be set for every device, and CL_DEVICE_TYPE is a cl_device_type, a set of "
             "bits",
             listing->devices[k].gpu, fact->gpu},
            {"fp64",
             "it has to be set for every device, and CL_DEVICE_DOUBLE_FP_CONFIG is a "
             "cl_device_fp_config, and 0 without doubles",
             listing->devices[k].fp64, fact->fp64},
            {"compute_units", "CL_DEVICE_MAX_COMPUTE_UNITS is a cl_uint",
             listing->devices[k].compute_units, fact->units},
            {"processing_elements",
             "that is compute units times the lanes in each, from gpu_lanes for a GPU and from "
             "CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT for any other",
             fact->lanes ? listing->devices[k].processing_elements : 0, fact->units * fact->lanes},
        };
        for (size_t f = 0; f < COUNT_OF(fields); f++)
            expect(fields[f].got == fields[f].right, STATUS_WRONG,
                   "With %s, %s of '%s' is %d and should be %d: %s.", setting->title,
                   fields[f].field, fact->name, fields[f].got, fields[f].right, fields[f].source);
    }
}

static void expect_choice(const char *title, const struct device_listing *listing, int need_fp64)
{
    static const char *const reasons[] = {"FALLBACK_NONE", "FALLBACK_NO_GPU", "FALLBACK_NO_FP64"};
    int best = -1, fallback = NO_GPU;
    int64_t scores[MOST_LISTED];
    for (int i = 0; i < listing->count; i++) {
        const bool gpu = listing->devices[i].gpu, fit = listing->devices[i].fp64 || !need_fp64;
        scores[i] =
            fit ? ((int64_t)gpu << 40) + listing->devices[i].processing_elements : INT64_MIN;
        if (gpu && fallback != NO_FALLBACK)
            fallback = fit ? NO_FALLBACK : NO_FP64;
        if (fit && (best < 0 || scores[i] > scores[best]))
            best = i;
    }
    const int index = listing->choices[need_fp64].index;
    const bool listed = index >= 0 && index < listing->count;
    const char *where =
        format("With %s and %s", title, need_fp64 ? "fp64 needed" : "no need for fp64");
    expect(best < 0 ? index == -1 : listed && scores[index] == scores[best], STATUS_WRONG,
           "%s, you chose %s, and should choose %s: the GPU with the most processing elements that "
           "meets the need, else the best other device.",
           where, listed ? listing->devices[index].name : format("index %d", index),
           best < 0 ? "index -1" : listing->devices[best].name);
    expect(listing->choices[need_fp64].fallback == fallback, STATUS_WRONG,
           "%s, your choice must say %s. A fallback that nobody hears of is how programs get slow "
           "without a word.",
           where, reasons[fallback]);
}

static void expect_setting(const struct setting *setting)
{
    const struct words settings = environment_for(setting);
    /* Real drivers don't all bear the sanitizers, but the scripted one does. */
    if (!setting->script ||
        !program_start((struct program_choice){.sanitized = true, .settings = settings}))
        program_start((struct program_choice){.settings = settings});
    struct device_listing *listing = program_payload();
    const int rooms[] = {1, 3, MOST_LISTED};
    for (size_t i = 0; i < COUNT_OF(rooms); i++) {
        const int count = setting->count < rooms[i] ? setting->count : rooms[i];
        program_call("list_devices", (double[]){rooms[i]}, 1);
        expect(!listing->overran, STATUS_CRASH,
               "With %s, list_devices wrote more devices than the %d that it had room for.",
               setting->title, rooms[i]);
        const int returned = listing->count;
        if (returned == count)
            continue;
        program_start((struct program_choice){.settings = settings});
        program_call("list_devices", (double[]){rooms[i]}, 1);
        listing = program_payload();
        check_fails(
            STATUS_WRONG, "With %s and room for %d, list_devices returned %d instead of %d. %s",
            setting->title, rooms[i], returned, count,
            listing->count == count ? "It is right as the first call of a new process, so "
                                      "something is kept from an earlier call, which had less room."
                                    : "Does it walk every platform, and go on past one that has no "
                                      "devices? Does it ask for every kind of device?");
    }
    expect_described(setting, listing);
    expect_choice(setting->title, listing, false);
    expect_choice(setting->title, listing, true);
    program_close();
}

/* Gives choose_device every list of up to three devices, each a GPU or not, with fp64 or not, and
 * large or small. */
static void expect_choices_in_short_lists(void)
{
    enum { KINDS = 8, LONGEST = 3 };
    if (!program_start((struct program_choice){.sanitized = true}))
        program_start((struct program_choice){0});
    struct device_listing *listing = program_payload();
    for (int count = 1, lists = KINDS; count <= LONGEST; count++, lists *= KINDS) {
        for (int list = 0; list < lists; list++) {
            struct device_listing given = {.count = count};
            const char *title = "the list";
            for (int i = 0, kinds = list; i < count; i++, kinds /= KINDS) {
                given.devices[i].gpu = kinds & 1;
                given.devices[i].fp64 = kinds >> 1 & 1;
                given.devices[i].compute_units = kinds & 4 ? 2 : 5;
                given.devices[i].processing_elements = kinds & 4 ? 320 : 40;
                snprintf(given.devices[i].name, sizeof given.devices[i].name, "device %d", i);
                title = format("%s [%d: a %s %s fp64, %d processing elements]", title, i,
                               kinds & 1 ? "GPU" : "CPU", kinds & 2 ? "with" : "without",
                               given.devices[i].processing_elements);
            }
            *listing = given;
            program_call("choose_device", NULL, 0);
            memcpy(given.choices, listing->choices, sizeof given.choices);
            expect_choice(title, &given, false);
            expect_choice(title, &given, true);
        }
    }
    program_close();
}

/* The GPUs of the published table, in an order that the seed chooses. */
static int published_gpus(fk_random *random, struct fact *gpus)
{
    json_t *rows = kit_dataset("hardware.csv"), *row;
    size_t i;
    int count = 0;
    json_array_foreach(rows, i, row) {
        if (!equal(text_at(row, "kind"), "gpu") || count == MOST_ON_A_PLATFORM)
            continue;
        const int place = fk_random_int(random, 0, count);
        gpus[count++] = gpus[place];
        gpus[place] =
            (struct fact){text_at(row, "device"), true, false, (int)number_at(row, "compute_units"),
                          .lanes = (int)number_at(row, "lanes_per_unit")};
    }
    json_decref(rows);
    return count;
}

START_TEST(devices)
{
    fk_random random = check_random("devices");
    struct fact gpus[MOST_LISTED] = {{0}};
    const int gpu_count = published_gpus(&random, gpus);
    const struct fact cpu = {"Scripted CPU", false, true, fk_random_int(&random, 2, 64),
                             .lanes = 16};

    struct setting settings[] = {{.title = "only a CPU"},
                                 {.title = "no platform", .script = ""},
                                 {.title = "an empty first platform"},
                                 {.title = "two GPUs and a CPU"},
                                 {.title = "GPUs that lack fp64"},
                                 {.title = "no device with fp64"},
                                 {.title = "a huge CPU, an accelerator and a small GPU"},
                                 {.title = "eight platforms, and a GPU of an unknown kind"},
                                 {.title = "this machine's platforms"}};
    add(&settings[0], "", cpu);
    add(&settings[2], "/", gpus[0]);
    add(&settings[2], "//", cpu);
    /* Any GPU beats any CPU, however small the one is, and however large the other. */
    add(&settings[6], "",
        (struct fact){format("%.127s", LONG_NAME), false, true, 4096, .lanes = 16});
    add(&settings[6], ";", (struct fact){"An FPGA", false, true, 60, 16, true});
    add(&settings[6], "/", (struct fact){"GeForce GTX 280", true, true, 1, .lanes = 8});
    add(&settings[3], "", cpu);
    add(&settings[3], "/", (struct fact){"GeForce GTX 280", true, true, 30, .lanes = 8});
    add(&settings[3], ";", (struct fact){"Radeon HD 5770", true, false, 10, .lanes = 80});
    for (int i = 0; i < gpu_count; i++)
        add(&settings[4], i == 0 ? "" : i == 2 ? "/" : ";", gpus[i]);
    add(&settings[4], "/", cpu);
    add(&settings[5], "", gpus[1]);
    /* The limits: every platform is full, and the last device of all is the one to choose. */
    for (int i = 0; i < MOST_LISTED - 1; i++)
        add(&settings[7],
            i == 0                        ? ""
            : i % MOST_ON_A_PLATFORM == 0 ? "/"
                                          : ";",
            (struct fact){format("CPU %d", i + 1), false, true, i + 1, .lanes = 8});
    add(&settings[7], ";", (struct fact){"A new GPU", true, true, 40, .lanes = 0});

    struct setting *real = &settings[8];
    struct device_facts found[MAX_DEVICES];
    const int found_count = list_all_devices(found);
    for (const struct device_facts *facts = found; facts < found + found_count; facts++) {
        real->devices[real->count++] =
            (struct fact){facts->name, facts->kind == DEVICE_GPU, facts->fp64,
                          (int)facts->compute_units, .lanes = 0};
    }
    /* The probe's list stops at MAX_DEVICES, so a fuller machine can't be compared with it. */
    const size_t count = COUNT_OF(settings) - (real->count == MAX_DEVICES);
    for (size_t i = 0; i < count; i++)
        expect_setting(&settings[i]);
    expect_choices_in_short_lists();
    check_passes("Your list and your choices are right on %zu scripted machines and on this one, "
                 "which has %d device%s.",
                 COUNT_OF(settings) - 1, real->count, real->count == 1 ? "" : "s");
}
END_TEST
PUBLISH(devices, .needs_device = true, .function = "list_devices");

/* It has no cases, since its check only calls functions. */
FK_PROBLEM(.small_case = NULL);
