# The child's side of each lesson: what the judge links a student's code with. Each device API has a
# folder in tools/drivers/, and a problem may have one of the same name.

driver_objects = $(patsubst %,$(OBJ)/tools/drivers/%.o,$1)
LESSON_HEADER_SOURCES = $(call sources,tools/drivers/lesson/*.h problems/*/lesson/*.h)
LESSON_HEADERS = $(addprefix $(BUILD)/include/flopkit/lesson/,$(notdir $(LESSON_HEADER_SOURCES)))
EMBEDDED = $(patsubst %,$(OBJ)/embedded/%.inc,$(call sources,tools/drivers/*/*.cl problems/*/*/*.cl problems/*/*/*.vert))

# The problem that a path in problems/ belongs to, and a slash. It is empty for any other path.
problem_of = $(if $(filter problems/%,$1),$(word 2,$(subst /, ,$1))/)

# $(call install_as,FILE,PATH) makes PATH a copy of FILE, and a part of the kit.
define install_rule
kit: $2
INSTALLED += $2
$2: $1 $(OBJ)/settings
	@$$(COPY)
endef
install_as = $(eval $(call install_rule,$1,$2))

# $(call add_drivers,SOURCES) builds those files, for the judge to link with students' code.
add_drivers = $(foreach source,$1,$(eval $(OBJ)/$(source:.c=.o): | $(LESSON_HEADERS) $(EMBEDDED)) \
    $(call install_as,$(OBJ)/$(source:.c=.o),$(PRIVATE)/$(call problem_of,$(source))$(notdir $(source:.c=.o))))
api_sources = $(filter-out %/probe.c %/probe_copy.c %/scripted_icd.c,$(call sources,tools/drivers/$1/*.c problems/*/$1/*.c))

$(call add_drivers,$(filter-out %/probe_listed.c %/time_share.c,$(call sources,tools/drivers/*.c)) \
    $(call sources,problems/*/call.c) $(call api_sources,cpu))
kit: $(PRIVATE)/thread_order.wrap $(PRIVATE)/task_spy.wrap
$(call driver_objects,thread_order task_spy): OWN_FLAGS = -O2 -fno-sanitize=all
$(foreach header,$(LESSON_HEADER_SOURCES),$(call install_as,$(header),$(BUILD)/include/flopkit/lesson/$(notdir $(header))))
$(foreach data,$(call sources,tools/drivers/*.S tools/drivers/control/* tools/drivers/foreign/* tools/drivers/lean/* tools/drivers/*.ini tools/drivers/*/*.ini), \
    $(call install_as,$(data),$(SHARE)/drivers/$(notdir $(data))))

# The linker flags that send each watched call through an object's wrappers.
$(PRIVATE)/%.wrap: $(PRIVATE)/%.o
	@$(BINUTILS_PREFIX)nm $< | sed -n 's/.* T __wrap_/-Wl,--wrap=/p' >$@

ifdef OPENCL
$(call add_drivers,$(call api_sources,opencl))
kit: $(addprefix $(PRIVATE)/,spy.wrap probe-opencl scripted-icd.so)

# A driver's file names the spy as one object.
SPY_PARTS = $(call objects,tools/drivers/opencl/spy/*.c)
$(SPY_PARTS): | $(EMBEDDED)
$(OBJ)/spy.o: $(SPY_PARTS) $(call list_of,spy,$(SPY_PARTS))
	$(say)$(CC) $(CFLAGS) -r -nostdlib $(SPY_PARTS) -o $@
$(call install_as,$(OBJ)/spy.o,$(PRIVATE)/spy.o)

OPENCL_PROBE = $(call objects,tools/drivers/opencl/probe*.c problems/*/opencl/probe.c)
$(OPENCL_PROBE): | $(LESSON_HEADERS) $(EMBEDDED)
$(PRIVATE)/probe-opencl: $(OPENCL_PROBE) $(call list_of,probe,$(OPENCL_PROBE)) \
    $(call driver_objects,serve opencl/opencl_setup time_share) $(LIBRARY)
	$(say)$(LINK) $(call libs,OpenCL)

$(PRIVATE)/scripted-icd.so: $(call objects,problems/devices/opencl/scripted_icd.c)
	$(say)$(LINK) -shared -Wl,-Bsymbolic
endif
