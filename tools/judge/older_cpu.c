#include "judge/older_cpu.h"

#include "common/files.h"
#include "judge/solving.h"

#include <elf.h>
#include <string.h>
#include <sys/stat.h>

enum { MOST_PROGRAM_BYTES = 64 << 20 };

/* Writes x86's `ud2` over the start of the instruction at that address, in a program's bytes. */
static void make_illegal(char *file, size_t size, uint64_t address)
{
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)file;
    if (size < sizeof *header || header->e_phoff + header->e_phnum * sizeof(Elf64_Phdr) > size)
        return;
    const Elf64_Phdr *parts = (const Elf64_Phdr *)(file + header->e_phoff);
    for (const Elf64_Phdr *part = parts; part < parts + header->e_phnum; part++) {
        const uint64_t inside = address - part->p_vaddr, at = part->p_offset + inside;
        if (part->p_type == PT_LOAD && inside < part->p_filesz && at + 2 <= size) {
            file[at] = 0x0f;
            file[at + 1] = 0x0b;
        }
    }
}

const fk_case *crash_on_older_cpu(struct trial *trial, const struct entry *entry)
{
    const struct variant *variant = entry->variant;
    size_t size = 0;
    char *file = *variant->isa && !trial->emulated
                     ? read_file(entry->fast.path, MOST_PROGRAM_BYTES, &size)
                     : NULL;
    if (!file)
        return NULL;
    const struct disassembly *code = &entry->timing->evidence.code;
    for (const struct instruction *at = code->instructions; at < code->instructions + code->count;
         at++)
        if (!runs_on(at->text, variant->isa, has_word(variant->defines, "WITH_FMA")))
            make_illegal(file, size, at->address);
    struct program *older = memcpy(allocate(1, sizeof *older), &entry->fast, sizeof *older);
    older->path = format("%s-older-%d", entry->fast.path, (int)(entry - trial->entries));
    if (!write_file(older->path, file, size) || chmod(older->path, 0755) != 0)
        die("can't write %s", older->path);
    const struct fault fault =
        student_first_failure(trial, older, "", series_new(trial, variant, FK_SMALL, "small"));
    session_end(&trial->session);
    return fault.status == STATUS_CRASH ? fault.on_case : NULL;
}
