/* Works out how a GPU's warps would coalesce a kernel's accesses to global memory, from a log in
 * which Oclgrind has listed each of them. */
#ifndef EVIDENCE_WARPS_H
#define EVIDENCE_WARPS_H

enum { WARP_ITEMS = 32, PIECE_BYTES = 32 };

enum access_kind { ACCESS_READ, ACCESS_WRITE, ACCESS_KIND_COUNT };

struct coalescing {
    double wanted_bytes;
    double moved_bytes; /* of all the pieces that a warp's load or store touches */
    int worst_line;     /* the one that wastes most; 0 if the log gives none */
};

struct coalescing coalescing_in(const char *log, enum access_kind kind);

#endif
