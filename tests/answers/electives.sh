# shellcheck shell=bash
# Typical mistakes in lessons 18 to 20.

lesson 18
answer pixel-centre wrong 'half a pixel' 's/floor\(gl_FragCoord.xy\)/gl_FragCoord.xy/'
answer integer-constant build_error 'shader.frag:1[0-9]' 's/uint n = 0u/uint n = 0.0/'
answer mediump-uniform wrong 'mediump or lowp' 's/uniform float/uniform mediump float/'
answer mediump-variable wrong 'mediump or lowp' 's/vec2 c =/mediump &/'
answer discards wrong 'unwritten' 's/^    count = n;/    if (n == max_iter) discard;\n    count = n;/'

lesson 19
answer host-function build_error 'cuda.cu' 's/static __device__ bool/static bool/'
answer no-wait wrong 'unwritten|Nothing|waiting' 's/return cudaMemcpy\(.*/return cudaSuccess;/'
answer large-block crash '1024 threads' 's/block\(8, 16\)/block(64, 64)/'
answer grid-rounds-down wrong 'is unwritten' 's/\(pixels \+ side - 1\) \/ side/pixels > side ? pixels \/ side : 1/'
! has compute-sanitizer ||
    answer no-bounds crash 'compute-sanitizer found a fault at cuda.cu:[0-9]+.*bounds check' 's/ \|\| row >= height//'
answer plain slow 'Port the tuned kernel' '' ../bench/plain

lesson 20
answer no-bounds crash 'bounds check' 's/if \(pixel.x >= width .*/if (false)/'
answer typo build_error 'compute.hlsl.*2[0-9]' 's/n\+\+;/m++;/'
answer large-group 'crash|build_error' 'numthreads|too large' 's/numthreads\(8, 8, 1\)/numthreads(64, 64, 1)/'
answer transposed wrong 'transposed' 's/pixel.y \* width \+ pixel.x/pixel.x * height + pixel.y/'
