#version 300 es
// The mediump values here are exact in 11 bits, and all else is highp in one way or another.
#ifdef GL_FRAGMENT_PRECISION_HIGH
precision highp float;
#else
precision mediump float;
#endif

uniform vec2 origin;
uniform float spacing;
uniform highp uint max_iter;

out highp uint count;

const float LIMIT = 4.0;

vec2 square(vec2 v)
{
    mediump float two = 2.0;
    return vec2(v.x * v.x - v.y * v.y, two * v.x * v.y);
}

float size2(vec2 v) { return dot(v, v); }

void main()
{
    float third = 0.33333334, x = 0.0, y = 0.0;
    vec2 c = origin + floor(gl_FragCoord.xy) * spacing * (third * 3.0);
    highp uint n = 0u;
    for (; n < max_iter; n++) {
        lowp float inside = step(size2(vec2(x, y)), LIMIT);
        if (inside == 0.0)
            break;
        vec2 z = square(vec2(x, y));
        z += c;
        x = z.x, y = z.y;
    }
    count = n;
}
