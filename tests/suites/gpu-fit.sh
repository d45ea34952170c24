#!/bin/bash
# What a CPU device judges in place of speed, in lessons 36 and 37. None of it depends on time.
. tests/harness.sh
. "$root/tests/answers.sh"

fits() {
    "$flopkit" check "$1" --from "$4" --device cpu --seed "$seed" --keep kept --json verdict.json >/dev/null || :
    holds ".status == \"$2\" and (.message | test(\"$3\"))"
}
try_answer() { sometimes "lesson $1, $2" fits "$1" "$3" "$4" "$5"; }

can_run 36 || { skip "lessons 36 and 37: this machine can't run them" && exit; }

lesson 36
answer coalesced pass '100% of the bytes that it reads, and 100%' ''
answer strided-writes technique 'writes at coalesce.cl:23 .* 12.5%' \
    's/top \+ x < height && left \+ y \+ i < width/top + y + i < height \&\& left + x < width/
     s/out\[\(left.*/out[(left + x) * height + top + y + i] = tile[y + i][x];/'
answer strided-reads technique 'reads at coalesce.cl:18 .* 12.5%' \
    's/left \+ x < width && top \+ y \+ i < height/left + y + i < width \&\& top + x < height/
     s/tile\[y \+ i\]\[x\] = .*/tile[x][y + i] = in[(top + x) * width + left + y + i];/'
answer one-value-each technique 'come to 1, and the lesson needs 2' 's/(TILE|ROWS)( =)? [0-9]+/\1\2 16/g'
answer narrow-groups pass '50% of the bytes that it reads, and 50%' 's/TILE( =)? 64/TILE\1 4/; s/ROWS( =)? 4/ROWS\1 2/; s/tile\[TILE\]\[TILE \+ 1\]/tile[8][9]/'

lesson 37
answer tuned pass 'makes 64 values' ''
answer four-values-each technique 'come to 4, and the lesson needs 8' 's/TILE( =)? 128/TILE\1 32/'
