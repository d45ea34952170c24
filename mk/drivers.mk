# The child's side of each lesson: what the judge links a student's code with.

DRIVERS = serve picture formula stopwatch
LESSON_HEADERS = $(patsubst tools/drivers/%,$(BUILD)/include/flopkit/%,$(wildcard tools/drivers/lesson/*.h))
driver_objects = $(patsubst %,$(OBJ)/tools/drivers/%.o,$1)

ifdef OPENCL
DRIVERS += spy kernel_text opencl_setup renderer histogram julia devices
kit: $(addprefix $(PRIVATE)/,spy.wrap probe-opencl scripted-icd.so)
endif

kit: $(LESSON_HEADERS) $(DRIVERS:%=$(PRIVATE)/%.o)
DRIVER_DATA = $(patsubst tools/%,$(SHARE)/%,$(wildcard tools/drivers/*.ini tools/drivers/*.S))
kit: $(DRIVER_DATA)

$(call driver_objects,$(DRIVERS)): | $(LESSON_HEADERS)
$(OBJ)/tools/drivers/probe_opencl.o: $(OBJ)/embedded/probe_opencl.cl.inc

$(BUILD)/include/flopkit/lesson/%.h: tools/drivers/lesson/%.h $(OBJ)/settings
	@$(COPY)

$(PRIVATE)/%.o: $(OBJ)/tools/drivers/%.o
	@$(COPY)

$(SHARE)/drivers/%: tools/drivers/% $(OBJ)/settings
	@$(COPY)

# The linker flags that send each watched call through an object's wrappers.
$(PRIVATE)/%.wrap: $(PRIVATE)/%.o
	@$(BINUTILS_PREFIX)nm $< | sed -n 's/.* T __wrap_/-Wl,--wrap=/p' >$@

$(PRIVATE)/probe-opencl: $(call driver_objects,serve probe_opencl opencl_setup time_share) $(LIBRARY)
	$(say)$(LINK) $(call libs,OpenCL)

$(PRIVATE)/scripted-icd.so: $(call driver_objects,scripted_icd)
	$(say)$(LINK) -shared -Wl,-Bsymbolic
